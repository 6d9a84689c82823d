// A view that another tool built may use the name of an input for a CTE, which keeps that input from being renamed.
// An edit drops such a view on its way. A plain rename, a cutover and a deploy need it to stay, so they begin with an
// edit of their own, which rebuilds it as it stands, only without such names.
import type { Catalog } from '../../catalog/catalog';
import { uniqueBy } from '../../collections';
import { formatName, itemKey, type Name } from '../../model';
import { type Build, Context, type Declaration, type Desired } from '../context';
import { scratchIn, withInputsMoved } from '../dependents/in-transit';
import type { LiveMemo } from '../dependents/memo';
import { asItStands } from '../dependents/readers';
import { asSent } from '../kinds/relations';
import type { Aligned } from '../plan';
import type { Plan, Step } from '../plan-types';
import { baseName } from '../scratch';
import { EDIT } from './strategy';

type Planner = (aligned: Aligned, context: Context) => Plan;

const REASON =
  'its query uses the name of an input or its own for something else, which keeps the server from renaming that';

/** The steps that rebuild the views in `context.rebuiltFirst`. What follows them is planned again. */
export function freeNames(
  declared: readonly Desired[],
  builds: readonly Build[],
  context: Context,
  planner: Planner,
): Step[] {
  const { found, rebuiltFirst, scope, strategy } = context;
  if (rebuiltFirst.size === 0) return [];
  const views = [...found.named()].filter(({ id, name }) => name.length === 3 && rebuiltFirst.has(id));
  const keys = new Set(declared.flatMap(({ name, renamedFrom = name }) => [name, renamedFrom]).map(itemKey));
  const isDeclared = (name: Name): boolean => keys.has(itemKey(name)) || scope.declared?.(name) === true;
  const causes = builds.filter(({ old, standing }) => old && !standing).map(({ object }) => object.name);
  const plan = rebuild(
    views.map(({ name }) => baseName(name)),
    strategy.holdsPredecessors ? causes : [],
    isDeclared,
    found,
    planner,
  );
  context.notes.push(
    ...plan.notes.filter(({ code }) => code === 'missing-privilege' || code === 'over-limit'),
  );
  return [...plan.steps];
}

/** The memos of such an edit for one of `ours`, if it is under way or was killed. */
export function freeingMemos(ours: ReadonlySet<string>, catalog: Catalog): LiveMemo[] {
  return scratchIn(catalog).memos.filter(
    ({ memo }) => memo.freesNames && memo.causes.some((name) => ours.has(itemKey(name))),
  );
}

/** The rest of such an edit. Its consents were given when it began. */
export function finishFreeingNames(
  ours: ReadonlySet<string>,
  { found }: Context,
  planner: Planner,
): Plan | undefined {
  const memos = freeingMemos(ours, found).map(({ memo }) => memo);
  const causes = memos[0]?.causes;
  const names = memos.flatMap((memo) => memo.names ?? []).map(baseName);
  const keys = new Set(names.map(itemKey));
  return causes && rebuild(names, causes, (name) => keys.has(itemKey(name)), found, planner);
}

function rebuild(
  names: readonly Name[],
  causes: readonly Name[],
  isDeclared: (name: Name) => boolean,
  catalog: Catalog,
  planner: Planner,
): Plan {
  const lives = uniqueBy(names, formatName).flatMap((name) => catalog.item(name) ?? []);
  const declarations = lives.flatMap((live): Declaration[] => {
    if (live.kind === 'unreadable') return [];
    const resource = asItStands(withInputsMoved(live, catalog));
    const forced = 'query' in resource && asSent(resource).query !== resource.query;
    const standing = isDeclared(live.name) ? 'declared' : 'undeclared';
    return [{ resource, selected: true, forced, rebuilt: { reason: REASON, standing } }];
  });
  const strategy = { ...EDIT, freesNames: uniqueBy([...causes, ...names], formatName) };
  const context = new Context(catalog, { select: () => true, declared: isDeclared }, strategy);
  const plan = planner({ declarations, renames: [], obsolete: [] }, context);
  const deferred: Step = {
    action: 'deferred',
    phase: 'prepare',
    kind: 'view',
    name: formatName(names[0] ?? []),
    sql: [],
    hazards: [],
    reason: 'what follows is planned again once the views above are rebuilt',
  };
  return { ...plan, steps: [...plan.steps, deferred] };
}
