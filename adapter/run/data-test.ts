import { z } from 'zod';
import type { Session } from '../../core/client/session';
import { quoteIdentifier, quoteName } from '../../core/sql';
import type { Locate } from '../database/database';
import type { LoadedProject } from '../project/load';
import { catalogName } from '../project/nodes';
import type { DataTest } from '../project/nodes';
import { check, optional, scalarText } from '../project/yaml-file';
import { storesFailures } from '../resources/declare';
import { buildConfigOf, clusterFor } from '../resources/model-config';
import { queryOf } from '../resources/views';
import { relocated } from './relocate';
import type { Outcome } from './results';

const settingsSchema = z.object({
  severity: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['warn', 'error'])),
  fail_calc: scalarText,
  warn_if: scalarText,
  error_if: scalarText,
  limit: optional(z.coerce.number().int().min(0), undefined),
  store_failures_as: optional(z.enum(['ephemeral', 'view', 'materialized_view', 'table']), undefined),
});

export function clusterStatement(cluster: string | undefined): string {
  return cluster === undefined ? 'RESET cluster' : `SET cluster = ${quoteIdentifier(cluster)}`;
}

/** A test is a query for the rows that break it. Where they are stored, their view must exist by now. */
export async function runDataTest(
  project: LoadedProject,
  session: Session,
  test: DataTest,
  sql: string,
  locate?: Locate,
): Promise<Outcome> {
  const { severity, fail_calc, warn_if, error_if, limit } = check(
    settingsSchema,
    { value: test.config, placeOf: () => test.place },
    'config',
  );
  const stored =
    !locate && storesFailures(project, test)
      ? `SELECT * FROM ${quoteName(catalogName(test.relation))}`
      : undefined;
  const rows = `${stored ?? relocated(queryOf(test, sql), project, locate)}${limit === undefined ? '' : `\nLIMIT ${limit}`}`;
  const cluster = clusterFor(project, buildConfigOf(test).cluster);
  const [staged] = cluster !== undefined && locate ? locate({ namespace: 'cluster', name: [cluster] }) : [];
  await session.query(clusterStatement(staged ?? cluster));
  const [verdict] = await session.query<{ failures: unknown; should_warn: unknown; should_error: unknown }>(
    `SELECT ${fail_calc} AS failures, ${fail_calc} ${warn_if} AS should_warn, ${fail_calc} ${error_if} AS should_error
     FROM (\n${rows}\n) AS dbt_internal_test`,
  );
  const failures = Number(verdict?.failures ?? 0);
  const explain = (rule: string): string =>
    `Got ${failures} result${failures === 1 ? '' : 's'}, configured to ${rule}${stored ? `. See them with: ${stored}` : ''}`;
  if (severity === 'error' && verdict?.should_error)
    return { status: 'fail', failures, message: explain(`fail if ${error_if}`) };
  if (verdict?.should_warn) return { status: 'warn', failures, message: explain(`warn if ${warn_if}`) };
  return { status: 'pass', failures: 0 };
}
