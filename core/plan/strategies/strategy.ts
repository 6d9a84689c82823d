import type { LiveObject } from '../../catalog/live';
import type { Address, Name } from '../../model';
import type { HazardType, Phase, Scope, Step } from '../plan-types';
import { scratchName } from '../scratch';
import { deployStrategy } from './deploy/sides';

/**
 * An edit, a cutover and a deploy all replace objects by one routine. A strategy is all that differs between them,
 * so the rest of the planner never asks which it is serving.
 */
export interface Strategy {
  /** The phases that its plans have. */
  readonly phases: readonly Phase[];
  /** A successor's name until the swap. */
  stagedName(address: Address): Name;
  /** A predecessor's name after the swap. */
  retiredName(address: Address, isTaken: (name: Name) => boolean): Name;
  /** Whether an item changes names with its schema, and so needs no rename of its own. */
  movesWithSchema(address: Address): boolean;
  /** The predecessors stay after the swap, so that it can be undone. */
  readonly holdsPredecessors: boolean;
  /** The predecessors that an earlier plan held are dropped. */
  readonly releasesPredecessors: boolean;
  /** It may use or discard what a cutover has staged. Other plans leave that alone, since it can take hours to build. */
  readonly continuesCutover: boolean;
  /** Each export is compared with its successor before the swap. */
  readonly verifies: boolean;
  /** The keys of what is staged, whether it differs or not. A schema or cluster among them is swapped whole. */
  readonly members: ReadonlySet<string>;
  /** The keys of what is dropped and created again, even where a rename would pass. */
  readonly recreated: ReadonlySet<string>;
  /** What the strategy's own record says that it has staged. What no longer fits is dropped. */
  readonly staged: readonly LiveObject[];
  /** The keys of the seeds whose staged copies are known to have all their rows. */
  readonly filled: ReadonlySet<string>;
  /** The schema that holds the strategy's own record, if it keeps one. Memos go there too. */
  readonly home?: Name;
  /** Set where views are rebuilt only so that they stop blocking renames: the names that this is done for. */
  readonly freesNames?: readonly Name[];
  /** More steps for the swap's transaction. */
  readonly withSwap: readonly Step[];
  /** What it costs, beyond the usual, that a live object gives up its name or is dropped. */
  hazardsOf(live: LiveObject, action: 'swap' | 'drop'): HazardType[];
}

/** Replaces what differs, and drops the predecessors at once. */
export const EDIT: Strategy = {
  phases: ['prepare', 'stage', 'await', 'swap', 'repoint', 'retire'],
  stagedName: ({ name }) => scratchName(name, 'next'),
  retiredName: ({ name }, isTaken) => scratchName(name, 'old', isTaken),
  movesWithSchema: () => false,
  holdsPredecessors: false,
  releasesPredecessors: false,
  continuesCutover: false,
  verifies: false,
  members: new Set(),
  recreated: new Set(),
  staged: [],
  filled: new Set(),
  withSwap: [],
  hazardsOf: () => [],
};

/** Verifies the successors, and holds the predecessors until the cutover is finished or aborted. */
export const CUTOVER: Strategy = {
  ...EDIT,
  retiredName: ({ name }, isTaken) => scratchName(name, 'kept', isTaken),
  holdsPredecessors: true,
  continuesCutover: true,
  verifies: true,
};

export const CUTOVER_FINISH: Strategy = { ...EDIT, releasesPredecessors: true, continuesCutover: true };

/** The strategy that a scope asks for. */
export function strategyOf({ sides, predecessors }: Scope): Strategy {
  if (sides) return { ...EDIT, ...deployStrategy(sides) };
  return predecessors ? { keep: CUTOVER, retire: CUTOVER_FINISH }[predecessors] : EDIT;
}
