import type { RunOptions } from '../apply/events';
import type { Catalog } from '../catalog/catalog';
import type { Session } from '../client/session';
import { formatName, isObject, keyOf, type Name, type Project } from '../model';
import type { ColumnChange, Findings, Note, Plan, Scope } from '../plan/plan-types';
import { findAffected } from './affected';
import { CheckError, type CheckFailure } from './check-error';
import { describeAll } from './describe-all';
import { explainAll } from './explain-all';
import { describeNarrowedExports } from './narrowed-exports';
import { PlannedRelations } from './outlook';
import { columnChangesOf, failuresOf, notesOf } from './report';
import { findOversized } from './size';

export interface CheckOptions extends Pick<RunOptions, 'onEvent'> {
  /** With `false`, the server is asked nothing about queries or rows: for a caller that only lists what differs. */
  readonly check?: boolean;
  /** Tells of the readers that this plan leaves on their old inputs, so that one which would break is only a note. */
  readonly staysBehind?: (name: Name) => boolean;
  /** The catalog as the server has it, where the one that is planned against anticipates renames. */
  readonly onServer?: Catalog;
}

export interface Checked {
  readonly replacements: Findings['replacements'];
  readonly columnChanges: readonly ColumnChange[];
  readonly notes: readonly Note[];
}

/**
 * Asks the server about each query that a plan builds, and about each reader of one, against its inputs as they will
 * be. It sends no DDL and reads no rows, and throws a `CheckError` with all that the server would refuse.
 */
export async function checkQueries(
  session: Session,
  planned: {
    readonly project: Project;
    readonly catalog: Catalog;
    readonly scope: Scope;
    readonly plan: Plan;
  },
  options: CheckOptions = {},
): Promise<Checked> {
  const { project, scope, plan } = planned;
  if (plan.steps.length === 0) return { replacements: new Map(), columnChanges: [], notes: [] };
  const { affected, catalog } = findAffected(project, planned.catalog, scope, plan, options.staysBehind);
  const outlook = new PlannedRelations(affected, catalog, options.onServer ?? planned.catalog);
  const oversized = findOversized(plan.steps);
  for (const entry of affected)
    if (oversized.has(formatName(entry.object.name))) outlook.record(entry, { type: 'unknown' });

  const report = (done: number, total: number, stage: 'columns' | 'plans'): void => {
    options.onEvent?.({ type: 'checking', stage, done, total });
  };
  if (!scope.newColumns) await describeNarrowedExports(session, outlook);
  await describeAll(session, outlook, plan.steps, (done) => report(done, affected.length, 'columns'));
  const fits = await explainAll(session, outlook, (done, total) => report(done, total, 'plans'));

  const failures = [...sizeFailures(oversized, project), ...failuresOf(outlook, scope)];
  if (failures.length > 0) throw new CheckError(failures);
  const replacements = affected.flatMap((entry) => {
    const outcome = outlook.outcomeOf(entry);
    if (entry.live?.kind !== 'materialized-view' || outcome?.type !== 'described') return [];
    const fit = outcome.difference ?? fits.get(entry);
    return [[keyOf(entry.object), fit === undefined ? 'unknown' : fit === 'fits' ? fit : 'differs'] as const];
  });
  return {
    replacements: new Map(replacements),
    columnChanges: columnChangesOf(outlook, fits),
    notes: notesOf(outlook),
  };
}

function sizeFailures(oversized: ReadonlyMap<string, string>, { resources }: Project): CheckFailure[] {
  return [...oversized].map(([text, reason]) => {
    const object = resources.filter(isObject).find(({ name }) => formatName(name) === text);
    const name = object?.name ?? [text];
    const place = object?.origin === undefined ? '' : `${object.origin}: `;
    return { name, causes: [name], message: `${place}${text}: ${reason}` };
  });
}
