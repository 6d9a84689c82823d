import { groupBy } from '../../collections';
import { RefusedError } from '../../errors';
import { type Export, formatName, itemKey, keyOf, lastPart, type Name, type Source } from '../../model';
import { printName, printStatement } from '../../sql';
import type { Build, Context, Desired } from '../context';
import { createSql } from '../kinds';
import { addSubsources, createSource } from '../kinds/ingestion';
import type { Hazard, Step } from '../plan-types';
import { isProgressSubsource } from '../server-kind';
import { hazard, type Sql, step, type Transactions } from './step';
import { awaitedOf } from '../kinds/traits';

/** A build, with the object as its statement names it. */
export interface Placement {
  readonly build: Build;
  readonly placed: Desired;
}

/** Stays well under the server's limit on one statement. */
const MAX_INSERT_LENGTH = 200_000;

/** The step that creates one object. An old-syntax source is created together with `subsources`. */
export function createStep(
  { build, placed }: Placement,
  subsources: readonly Placement[],
  context: Context,
): Step {
  return describe(build, statementsFor(placed, subsources, context), []);
}

function statementsFor(placed: Desired, subsources: readonly Placement[], { catalog }: Context): Sql[] {
  if (placed.kind === 'source') return [printStatement(createSource(placed, exportsIn(subsources)))];
  if (placed.kind === 'table') return [createSql(placed), ...insertsOf(placed.name, placed.rows ?? [])];
  const bornWithDatabase =
    placed.kind === 'schema' &&
    placed.name[1] === 'public' &&
    !catalog.find({ namespace: 'database', name: placed.name.slice(0, 1) });
  return isProgressSubsource(placed) || bornWithDatabase ? [] : [createSql(placed)];
}

function insertsOf(table: Name, rows: readonly string[]): string[] {
  let length = 0;
  const batches = groupBy(rows, (row) => String(Math.floor((length += row.length + 2) / MAX_INSERT_LENGTH)));
  return [...batches.values()].map((batch) => `INSERT INTO ${printName(table)} VALUES ${batch.join(', ')}`);
}

/** Splits subsources into statements, since one statement may name an upstream table only once. */
export function subsourceBatches(exports: readonly Placement[]): Placement[][] {
  const seen = new Map<string, number>();
  const batches = groupBy(
    exports.filter(({ placed }) => placed.kind === 'export' && placed.form === 'subsource'),
    ({ placed }) => {
      const table = placed.kind === 'export' ? lastPart(placed.reference) : '';
      seen.set(table, (seen.get(table) ?? 0) + 1);
      return String(seen.get(table));
    },
  );
  return [...batches.values()];
}

/**
 * The steps that create the new exports of one source: all at once, because each snapshot stalls its siblings.
 * `withSource` says that the source's own statement has made the first batch of subsources.
 */
export function exportSteps(
  exports: readonly Placement[],
  source: Source | undefined,
  withSource: boolean,
  transactions: Transactions,
  context: Context,
): Step[] {
  const { catalog } = context;
  const [first] = exportsIn(exports);
  if (!first) return [];
  if (source?.syntax === 'legacy' && catalog.server.forcesTables) {
    throw new RefusedError(
      `Source ${formatName(source.name)} still has the old syntax, and force_source_table_syntax is on. The server now refuses a subsource, ` +
        `and a table on this source would stop it from booting. Have the server restarted, which migrates the source, and then add ${formatName(exports[0]?.build.object.name ?? [])}.`,
    );
  }
  const replaced = new Set(exports.map(({ build }) => keyOf(build.object)));
  const siblings = catalog.exportsOf(first.source).filter((live) => !replaced.has(keyOf(live)));
  const hazardsOf = ({ build, placed }: Placement): Hazard[] => [
    hazard('snapshot', build.object.name),
    ...(siblings.length > 0 && source ? [hazard('stalls-siblings', source.name)] : []),
    ...(source?.syntax === 'legacy' && placed.kind === 'export' && placed.form === 'table'
      ? [hazard('mixed-syntax', build.object.name)]
      : []),
  ];

  const subsources = subsourceBatches(exports).flatMap((batch, batchIndex) =>
    batch.map((placement, index) => {
      const carriesStatement = index === 0 && !(withSource && batchIndex === 0);
      return describe(
        placement.build,
        carriesStatement ? [addSubsources(first.source, exportsIn(batch))] : [],
        hazardsOf(placement),
      );
    }),
  );
  const tables = exports
    .filter(({ placed }) => placed.kind === 'export' && placed.form === 'table')
    .map((placement) => describe(placement.build, [createSql(placement.placed)], hazardsOf(placement)));
  return [...subsources, ...transactions.together(tables)];
}

function exportsIn(placements: readonly Placement[]): Export[] {
  return placements.flatMap(({ placed }) => (placed.kind === 'export' ? placed : []));
}

function describe(
  { object, old, differences, reason, standing }: Build,
  sql: readonly Sql[],
  own: readonly Hazard[],
): Step {
  const ingests = object.kind === 'source' && (object.primary ?? object.selection) !== undefined;
  const computes = awaitedOf(object) === 'hydration';
  const hazards = [
    ...own,
    ...(ingests ? [hazard('snapshot', object.name)] : []),
    ...(old && computes ? [hazard('rehydrates', object.name)] : []),
    ...(standing === 'undeclared' ? [hazard('rebuilds-undeclared', object.name)] : []),
  ];
  return step(old ? 'replace' : 'create', object, sql, {
    hazards,
    ...(differences.length > 0 && { differences }),
    ...(reason !== undefined && { reason }),
    ...(standing === 'declared' && old && { rebuilds: object.name }),
  });
}

export function sourceKeyOf({ object }: Build): string[] {
  return object.kind === 'export' ? [itemKey(object.source)] : [];
}
