import { z } from 'zod';
import type { Session } from '../core/client/session';
import { HeadwaterError } from '../core/errors';
import { readHealthOf } from '../core/health/rows';
import type { HealthRow } from '../core/health/rows';
import { formatName, sameName } from '../core/model';
import { splitStatements } from '../core/sql';
import { compileSql } from './builtins';
import type { Compiler } from './compile/compiler';
import { Relation } from './context/relation';
import { readOnly } from './database/database';
import type { Database } from './database/database';
import { atPlace, isMistake } from './problems';
import { isRecord } from './project/config';
import type { Config } from './project/config';
import { catalogName } from './project/nodes';
import type { Node, SourceTable } from './project/nodes';
import { check, optional } from './project/yaml-file';
import { buildConfigOf, clusterFor } from './resources/model-config';
import { clusterStatement } from './run/data-test';

const SECONDS = { minute: 60, hour: 3600, day: 86_400 };

const threshold = optional(
  z.object({ count: optional(z.int(), null), period: optional(z.enum(['minute', 'hour', 'day']), null) }),
  null,
);
const criteriaSchema = z.object({
  warn_after: threshold,
  error_after: threshold,
  filter: optional(z.string(), null),
});

type Criteria = z.infer<typeof criteriaSchema>;

interface Measure {
  /** The time of the newest row. Absent if there is none. */
  readonly loadedAt: Date | undefined;
  /** By the server's clock. */
  readonly now: Date;
}

export type Freshness = { readonly node: SourceTable; readonly startedAt: Date; readonly endedAt: Date } & (
  | ({
      readonly status: 'pass' | 'warn' | 'error';
      readonly criteria: Criteria;
      readonly ageSeconds: number;
    } & Measure)
  | { readonly status: 'runtime error'; readonly message: string }
);

/** dbt's time for a source without rows, which is older than any threshold. */
const NEVER = new Date('0001-01-01T00:00:00Z');

export function hasFreshness(node: Node): node is SourceTable {
  const { freshness } = node.config;
  const isSet = (limit: unknown): boolean => isRecord(limit) && (limit.count ?? null) !== null;
  return (
    node.resourceType === 'source' &&
    isRecord(freshness) &&
    [freshness.warn_after, freshness.error_after].some(isSet)
  );
}

/** A source that says when its rows were loaded is asked that. Any other is as fresh as the server has ingested it. */
export async function* checkFreshness(
  compiler: Compiler,
  database: Database,
  session: Session,
  sources: readonly SourceTable[],
): AsyncGenerator<Freshness> {
  const isQueried = ({ config }: SourceTable): boolean =>
    Boolean(config.loaded_at_field ?? config.loaded_at_query);
  const names = sources.filter((source) => !isQueried(source)).map(({ relation }) => catalogName(relation));
  const health = names.length > 0 ? await readHealthOf(session, names) : [];
  for (const node of sources) {
    const startedAt = new Date();
    try {
      const criteria = check(
        criteriaSchema,
        { value: node.config.freshness, placeOf: () => node.place },
        'freshness',
      );
      const measure = isQueried(node)
        ? await newestRow(compiler, database, session, node, criteria)
        : atPlace(node.place, '', () => frontierOf(node, health));
      const ageSeconds = (measure.now.getTime() - (measure.loadedAt ?? NEVER).getTime()) / 1000;
      const exceeds = (limit: Criteria['warn_after']): boolean =>
        Boolean(limit?.period && limit.count !== null && ageSeconds > limit.count * SECONDS[limit.period]);
      const status = exceeds(criteria.error_after) ? 'error' : exceeds(criteria.warn_after) ? 'warn' : 'pass';
      yield { node, status, criteria, ageSeconds, ...measure, startedAt, endedAt: new Date() };
    } catch (error) {
      if (!isMistake(error)) throw error;
      yield { node, status: 'runtime error', message: error.message, startedAt, endedAt: new Date() };
    }
  }
}

async function newestRow(
  compiler: Compiler,
  database: Database,
  session: Session,
  source: SourceTable,
  { filter }: Criteria,
): Promise<Measure> {
  const { loaded_at_field: field, loaded_at_query: template } = source.config;
  const relation = Relation.of(source.relation);
  const context = compiler.contextOf(undefined, readOnly(database), { members: { this: () => relation } });
  const [query = ''] =
    typeof template === 'string'
      ? splitStatements(compileSql(template, source.place).render(context))
      : [`SELECT max(${String(field)}) FROM ${relation.toString()}${filter ? ` WHERE ${filter}` : ''}`];
  await session.query(clusterStatement(clusterFor(compiler.project, buildConfigOf(source).cluster)));
  const milliseconds = (time: string): string => `(extract(epoch FROM ${time}) * 1000)::text`;
  const [row] = await session.query<{ loaded: string | null; now: string }>(
    `SELECT ${milliseconds(`(\n${query}\n)::timestamptz`)} AS loaded, ${milliseconds('now()')} AS now`,
  );
  return {
    loadedAt: row?.loaded ? new Date(Number(row.loaded)) : undefined,
    now: new Date(Number(row?.now)),
  };
}

function frontierOf({ relation }: SourceTable, health: readonly HealthRow[]): Measure {
  const name = catalogName(relation);
  const row = health.find((candidate) =>
    sameName([candidate.database, candidate.schema, candidate.name], name),
  );
  if (!row) throw new HeadwaterError(`the server has no ${formatName(name)}`);
  if (row.type === 'view')
    throw new HeadwaterError(
      `${formatName(name)} is a view, which has no progress of its own. Set loaded_at_field`,
    );
  const [frontier, now] = [Number(row.write_frontier), Number(row.now)];
  return { loadedAt: frontier > 0 ? new Date(Math.min(frontier, now)) : undefined, now: new Date(now) };
}

/** An entry of sources.json. */
export function freshnessData(result: Freshness): Config {
  const { node, status, startedAt, endedAt } = result;
  if (result.status === 'runtime error') return { unique_id: node.id, status, error: result.message };
  return {
    unique_id: node.id,
    status,
    criteria: result.criteria,
    max_loaded_at: result.loadedAt ?? NEVER,
    snapshotted_at: result.now,
    max_loaded_at_time_ago_in_s: result.ageSeconds,
    adapter_response: {},
    timing: [{ name: 'execute', started_at: startedAt, completed_at: endedAt }],
    thread_id: 'main',
    execution_time: (endedAt.getTime() - startedAt.getTime()) / 1000,
  };
}
