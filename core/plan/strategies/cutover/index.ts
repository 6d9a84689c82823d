import type { Catalog } from '../../../catalog/catalog';
import type { Readable } from '../../../catalog/live';
import { keyOf, type Name } from '../../../model';
import { Context, type Declaration, type Desired } from '../../context';
import { asItStands } from '../../dependents/readers';
import { planAligned } from '../../plan';
import type { Plan, Scope, Step } from '../../plan-types';
import { CUTOVER, CUTOVER_FINISH } from '../strategy';
import { prepareAbort } from './abort';
import { losesRows } from './costs';
import { chooseMembers } from './members';
import { successorsOf } from './successors';

/** `start` makes the tables and holds what they replace. `finish` drops that, and `abort` goes back to it. */
export type CutoverPhase = 'start' | 'finish' | 'abort';

/** How to start. The end of a cutover is the same however it began. */
export interface CutoverMethod {
  /** On by default. Without it the tables are made on the old source, which mixes the two syntaxes. */
  readonly newSource?: boolean;
  /** On by default: each table must have the rows of what it replaces. */
  readonly verify?: boolean;
}

/**
 * Turns the exports of live sources into real tables, through the one replacement routine.
 * With no source named, it takes every one that can do so without losing rows, or that has a cutover to end.
 */
export function planCutover(
  phase: CutoverPhase,
  sources: readonly Name[],
  catalog: Catalog,
  scope: Scope = {},
  { newSource = true, verify = true }: CutoverMethod = {},
): Plan {
  const whole = { ...scope, select: () => true };
  if (phase === 'start') {
    const context = new Context(catalog, whole, {
      ...CUTOVER,
      verifies: verify,
      // These names hold other rows from the swap on, though nothing is dropped yet.
      hazardsOf: (live) => (losesRows(live, newSource, catalog) ? ['drops-data'] : []),
    });
    const members = chooseMembers(sources, context, { newSource });
    return planReplacing(members, successorsOf(members, newSource, context), [], context);
  }

  const finishing = new Context(catalog, whole, CUTOVER_FINISH);
  const members = chooseMembers(sources, finishing);
  if (phase === 'finish') return planReplacing(members, [], [], finishing);
  const { successors, renames, context } = prepareAbort(members, catalog, whole);
  return planReplacing(members, successors, renames, context);
}

/** Members that are not replaced are declared as they stand, so that what a killed run left of them is finished. */
function planReplacing(
  members: readonly Readable[],
  successors: readonly Desired[],
  renames: readonly Step[],
  context: Context,
): Plan {
  context.check();
  const replaced = new Set(successors.map(keyOf));
  const declarations: Declaration[] = [
    ...successors.map((resource) => ({
      resource: { ...resource, owner: undefined, comment: undefined },
      selected: true,
      forced: true,
    })),
    ...members
      .filter((live) => !replaced.has(keyOf(live)))
      .map((live) => ({ resource: asItStands(live), selected: true })),
  ];
  return planAligned({ declarations, renames, obsolete: [] }, context);
}
