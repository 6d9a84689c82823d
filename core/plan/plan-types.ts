import type { LiveObject } from '../catalog/live';
import type { Name, Resource } from '../model';
import type { Sensitive } from '../sql';
import type { ColumnChange, Excerpt, Findings, Seed } from './findings';
import type { Sides } from './strategies/deploy/sides';

export type * from './findings';

export const PLAN_FORMAT_VERSION = 1;

export type HazardType =
  | 'drops-source'
  | 'drops-data'
  | 'drops-stray'
  | 'rebuilds-undeclared'
  | 'mixed-syntax'
  | 'sink-diverges'
  | 'interrupts'
  | 'snapshot'
  | 'stalls-siblings'
  | 'rehydrates';

export interface Hazard {
  readonly type: HazardType;
  readonly object: string;
}

export type NoteCode =
  | 'server-migrated'
  | 'still-subsource'
  | 'still-primary'
  | 'created-as-subsource'
  | 'created-as-table'
  | 'other-source-name'
  | 'on-progress'
  | 'options-need-table'
  | 'keeps-retention'
  | 'schema-not-swapped'
  | 'new-upstream-table'
  | 'unknown-upstream-table'
  | 'shape-changes'
  | 'reads-retired'
  | 'in-progress'
  | 'missing-privilege'
  | 'over-limit'
  | 'stray'
  | 'unreadable'
  | 'unknown-option'
  | 'terraform-only'
  | 'cutover'
  | 'mixed-syntax'
  | 'columns-left-out'
  | 'unchecked'
  | 'breaks-reader'
  | 'deprecated';

export interface Note {
  readonly code: NoteCode;
  readonly object: string;
  readonly message: string;
}

/** One way in which the live object is not the declared one. `undefined` is "not set". */
export interface Difference {
  readonly property: string;
  readonly live?: string;
  readonly declared?: string;
}

/**
 * `replace` builds an object's successor, `swap` moves the names, and `retire` drops the predecessor.
 * What follows a `deferred` step is planned again when the steps before it have run.
 */
export type Action =
  'create' | 'alter' | 'replace' | 'swap' | 'retire' | 'drop' | 'wait' | 'verify' | 'hook' | 'deferred';

/**
 * The parts of a plan, in order. `prepare` renames, and clears away what an earlier run left. `stage` creates and
 * alters, with each successor beside the object that it replaces. `await` waits until the successors are ready,
 * `swap` gives them the names, `repoint` moves the sinks, and `retire` drops what is no longer needed.
 */
export const PHASES = ['prepare', 'stage', 'await', 'swap', 'repoint', 'retire'] as const;

export type Phase = (typeof PHASES)[number];

export interface Step {
  readonly action: Action;
  /** Absent for the steps that keep a deploy's record. */
  readonly phase?: Phase;
  /** The server's word for it: `subsource`, `table`, `materialized-view`, `grant`. */
  readonly kind: string;
  readonly name: string;
  /** Steps with the same number commit together. */
  readonly transaction?: number;
  /** Secret values are redacted. Empty for a wait, and for an object that another step's statement makes. */
  readonly sql: readonly string[];
  readonly hazards: readonly Hazard[];
  readonly differences?: readonly Difference[];
  /** Why the step is there, where no difference says so. */
  readonly reason?: string;
  /** The item whose snapshot or hydration a wait is for. */
  readonly awaits?: Name;
  /** The export and its successor, whose columns and rows must agree. */
  readonly compares?: readonly [Name, Name];
  /** The materialized view that this step builds a replacement view for. */
  readonly amends?: Name;
  /** The reader that this step rebuilds as it stands on the server. */
  readonly rebuilds?: Name;
  /** It only gives a successor a grant, an owner or a comment that its predecessor has. */
  readonly carried?: true;
  /** The column that a comment is carried over to, if the successor still has it. */
  readonly ifColumn?: string;
  /** How many of a seed's rows this step adds and removes. */
  readonly rows?: { readonly added: number; readonly removed: number };
  /** The statements with their secret values. Serializing a plan leaves only placeholders here. */
  readonly unredacted?: readonly Sensitive[];
}

export interface Plan {
  readonly formatVersion: typeof PLAN_FORMAT_VERSION;
  /** A hash of `basis`. */
  readonly fingerprint: string;
  /** A hash of each live object that the steps touch, and of its readers. */
  readonly basis: Readonly<Record<string, string>>;
  readonly steps: readonly Step[];
  readonly notes: readonly Note[];
  /** In dependency order. Only a plan that the server has checked has them. */
  readonly columnChanges?: readonly ColumnChange[];
}

/** What a plan is to act on. By default: all that is declared, and nothing else. */
export interface Scope {
  /** Other resources are declared, but stay as they are: rebuilt as they stand when an input is replaced. */
  readonly select?: (resource: Resource) => boolean;
  /** Objects to drop and settings to take back. A source takes its exports along. */
  readonly drop?: readonly Resource[];
  /** Items to replace although they do not differ. */
  readonly force?: readonly Name[];
  /** Secrets and roles whose values are set again. */
  readonly rotate?: readonly Name[];
  /** A replaced export takes in the columns that its upstream table has gained. */
  readonly newColumns?: boolean;
  /** Drop strays. */
  readonly prune?: boolean;
  /** Tells of items that are declared out of this plan's sight. */
  readonly declared?: (name: Name) => boolean;
  /** Tells of objects that another project manages, which are therefore no strays. */
  readonly managedElsewhere?: (live: LiveObject) => boolean;
  /** What to say of an input that is missing, where this plan sees only a part of the project. */
  readonly whyMissing?: (name: Name) => string;
  /** Something else may create what the project reads before the plan runs, so its absence is no error. */
  readonly assumeInputs?: boolean;
  /** Readers that stay on a replaced object, which is then retired but not dropped. */
  readonly leave?: readonly Name[];
  /** While applying, add to `leave` each declared reader that cannot be rebuilt as it stands. */
  readonly leaveFailingReaders?: boolean;
  /** Tables to hold to these rows. The check compares them, and the planner gets the result as `findings`. */
  readonly seeds?: readonly Seed[];
  /** Shows in the project's files the place that `find` picks in the query of an item. */
  readonly excerptOf?: (name: Name, find: (query: string) => number | undefined) => Excerpt | undefined;
  readonly findings?: Findings;
  /** Materialized views to rebuild beside the old ones, although a replacement view seems to fit. */
  readonly reshaped?: readonly Name[];
  /**
   * `keep` stops a replacement before it retires anything, and holds the predecessors so that it can be undone.
   * `retire` drops those that were held.
   */
  readonly predecessors?: 'keep' | 'retire';
  /** Build again what an earlier run left under a staging name. */
  readonly discardStaged?: boolean;
  /** The names, as steps have them, of what this run has staged in full. A seed among them has all its rows. */
  readonly justBuilt?: readonly string[];
  /** The replacement is a deploy's, which may swap whole schemas and clusters. */
  readonly sides?: Sides;
}
