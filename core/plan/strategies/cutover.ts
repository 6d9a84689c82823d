import type { Catalog } from '../../catalog/catalog';
import type { LiveObject, Readable } from '../../catalog/live';
import { reachable } from '../../collections';
import { formatName, type Name, retarget, sameName } from '../../model';
import { didYouMean } from '../../suggest';
import { Context, type Declaration, type Desired } from '../context';
import { isLossy } from '../dependents/leftovers';
import { planAligned } from '../plan';
import type { Plan, Scope } from '../plan-types';
import { asItStands } from '../dependents/readers';
import { renameSql } from '../kinds/renaming';
import { baseName, isScratch, scratchName, scratchRole } from '../scratch';
import { step, Transactions } from '../steps/step';
import { CUTOVER, CUTOVER_FINISH, EDIT, type Strategy } from './strategy';

/** `start` makes the tables and holds what they replace. `finish` drops that, and `abort` goes back to it. */
export type CutoverPhase = 'start' | 'finish' | 'abort';

const STRATEGIES: Readonly<Record<CutoverPhase, Strategy>> = {
  // These names hold other rows from the swap on, though nothing is dropped yet.
  start: { ...CUTOVER, hazardsOf: (live) => (isLossy(live) ? ['drops-data'] : []) },
  finish: CUTOVER_FINISH,
  abort: EDIT,
};

/**
 * Turns the exports of live sources into real tables, through the one replacement routine.
 * With no source named, it takes every one that can do so without losing rows, or that has a cutover to end.
 */
export function planCutover(
  phase: CutoverPhase,
  sources: readonly Name[],
  catalog: Catalog,
  scope: Scope = {},
): Plan {
  const context = new Context(catalog, { ...scope, select: () => true }, STRATEGIES[phase]);
  const members = chooseMembers(phase, sources, context);
  context.check();
  if (phase === 'abort') return planAbort(members, context);

  const successors = phase === 'start' ? members.flatMap((live) => tableForms(live, context)) : [];
  context.check();
  return planAligned({ declarations: declare(successors, members), renames: [], obsolete: [] }, context);
}

/** The objects that hold data, of the sources in question. */
function chooseMembers(phase: CutoverPhase, sources: readonly Name[], context: Context): Readable[] {
  const { catalog } = context;
  const holders = [...catalog.named()].filter(
    (live): live is Readable =>
      !isScratch(live.name) &&
      (live.kind === 'export' || live.kind === 'webhook' || live.primary !== undefined),
  );
  const belongsTo = (live: Readable, source: Name): boolean =>
    sameName(live.name, source) || (live.kind === 'export' && sameName(live.source, source));
  if (sources.length > 0) {
    const known = [...catalog.named()]
      .filter((live) => live.kind === 'source' || live.kind === 'webhook')
      .map(({ name }) => formatName(name));
    for (const name of sources.filter(
      (source) => catalog.item(source)?.kind !== 'source' && !holders.some((live) => belongsTo(live, source)),
    )) {
      context.problem(
        {},
        `There is no source ${formatName(name)}.${didYouMean(formatName(name), known) || ' Check the name.'}`,
      );
    }
    return holders.filter((live) => sources.some((source) => belongsTo(live, source)));
  }
  for (const live of phase === 'start' ? holders.filter(isLossy) : []) {
    context.note('cutover', live.name, `${lossMessage(live)} So it is left out, unless it is named.`);
  }
  return holders.filter((live) => phase !== 'start' || !isLossy(live));
}

function lossMessage(live: LiveObject): string {
  return live.kind === 'webhook'
    ? 'A webhook table starts empty: a cutover loses every request that this source has received.'
    : 'This source holds its data itself. A table can take its name only on a new source, which loses what the upstream no longer retains, and is stored twice until --finish.';
}

/** What stands in the place of one old-syntax object after the cutover. */
function tableForms(live: Readable, context: Context): Desired[] {
  const object = asItStands(live);
  if (isLossy(live)) context.note('cutover', live.name, lossMessage(live));
  if (object.kind === 'export' || object.kind === 'webhook')
    return object.form === 'table' ? [] : [{ ...object, form: 'table' }];
  if (object.kind !== 'source' || !object.primary || !object.progress) return [];
  if (context.catalog.exportsOf(object.name).length > 1) {
    context.problem(
      {},
      `Source ${formatName(object.name)} has tables besides its own data. Point its readers at one of those instead.`,
    );
  }
  // The same names as the server's migration gives.
  const { primary, progress, comment, ...source } = object;
  return [
    { ...source, name: progress, syntax: 'tables' },
    { ...primary, form: 'table', source: progress },
  ];
}

/** Members that are not rebuilt are declared as they stand, so that what a killed run left of them is finished. */
function declare(successors: readonly Desired[], members: readonly Readable[]): Declaration[] {
  const rebuilt = new Set(successors.map(({ name }) => formatName(name)));
  return [
    ...successors.map((resource) => ({
      resource: { ...resource, owner: undefined, comment: undefined },
      selected: true,
      forced: true,
    })),
    ...members
      .filter(({ name }) => !rebuilt.has(formatName(name)))
      .map((live) => ({ resource: asItStands(live), selected: true })),
  ];
}

/** Going back is a replacement too, whose successors are already built: the held objects, under staging names. */
function planAbort(members: readonly Readable[], context: Context): Plan {
  const heldRoots = members.flatMap(({ name }) => context.catalog.item(scratchName(name, 'kept')) ?? []);
  const held = [
    ...reachable(heldRoots, ({ name }) =>
      context.catalog.readersOf(name).filter((reader) => scratchRole(reader.name) === 'kept'),
    ),
  ];
  const moves = held.map((live) => ({ live, to: scratchName(baseName(live.name), 'next') }));
  const renames = new Transactions().together(
    moves.map(({ live, to }) => step('swap', { ...live, name: baseName(live.name) }, [renameSql(live, to)])),
  );
  context.catalog = context.catalog.afterRenames(moves);

  const { catalog } = context;
  const successors = members.flatMap(({ name, ...member }) => {
    const staged = catalog.item(scratchName(name, 'next'));
    const isOldForm =
      staged !== undefined && (isLossy(staged) || (staged.kind === 'export' && staged.form === 'subsource'));
    const isTable = 'form' in member && member.form === 'table';
    if (!isOldForm || !isTable) return [];
    const progress = catalog.readersOf(staged.name).filter(({ kind }) => kind === 'progress');
    return [staged, ...progress].flatMap((live) => (live.kind === 'unreadable' ? [] : underBaseName(live)));
  });
  return planAligned({ declarations: declare(successors, members), renames, obsolete: [] }, context);
}

function underBaseName(staged: Readable): Desired {
  const name = baseName(staged.name);
  const object: Desired = { ...retarget(asItStands(staged), baseName), name };
  if (object.kind !== 'source') return object;
  const primary = object.primary && {
    ...object.primary,
    name,
    source: name,
    owner: undefined,
    comment: undefined,
  };
  return { ...object, primary, progress: object.progress && baseName(object.progress) };
}
