import type { HazardType, Plan } from '../../core/plan/plan-types';
import type { OpaqueObject } from '../clone/clone';
import type { ProjectKind } from '../project/project';
import type { RelationReport } from './compare/compare';

export const REPORT_FORMAT_VERSION = 1;

/** What the server's migration will do to one environment. It is plain data, with names as plans spell them. */
export interface MigrationReport {
  readonly formatVersion: typeof REPORT_FORMAT_VERSION;
  readonly server: {
    readonly address: string;
    readonly version: string;
    readonly capturedAt: string;
    readonly forcesTables: boolean;
  };
  readonly verdict: Verdict;
  readonly findings: readonly Finding[];
  readonly limits: readonly LimitUse[];
  readonly sources: readonly SourceReport[];
  readonly project?: ProjectReport;
  readonly relations: readonly RelationReport[];
  readonly opaque: readonly OpaqueObject[];
  readonly lineage: { readonly before: readonly LineageNode[]; readonly after: readonly LineageNode[] };
}

export type Verdict = 'blocked' | 'review' | 'ready' | 'nothing-to-migrate';

export interface Finding {
  readonly severity: 'blocker' | 'warning';
  readonly code:
    | 'mixed-syntax'
    | 'cannot-boot'
    | 'not-rehearsed'
    | 'unexpected-difference'
    | 'over-limit'
    | 'name-lost'
    | 'grants-move'
    | 'loses-key'
    | 'loses-history'
    | 'reads-source'
    | 'project-changes';
  readonly object?: string;
  /** Our own words. Whatever comes from the catalog is in `object` and `detail`. */
  readonly message: string;
  readonly detail?: string;
}

export interface LimitUse {
  readonly name: 'max_sources' | 'max_tables';
  /** Absent if the server did not tell. */
  readonly limit?: number;
  readonly before: number;
  readonly after: number;
}

export interface SourceReport {
  readonly name: string;
  readonly connector: string;
  /** A `mixed` source is shown as it would migrate without the exports that block it. */
  readonly state: 'migrates' | 'mixed' | 'untouched';
  /** The name of the ingestion afterwards, which for an old Kafka or counter source is that of its progress. */
  readonly nameAfter: string;
  readonly names: readonly NameChange[];
  /** The ids that belong to another name afterwards. */
  readonly ids: readonly { readonly id: string; readonly from: string; readonly to: string }[];
  readonly moved: readonly Moved[];
  /** How many of its objects stop counting against `max_sources`, and count against `max_tables`. */
  readonly newTables: number;
  readonly cutover?: CutoverCost;
}

export interface Holder {
  readonly kind: string;
  readonly id: string;
}

export interface NameChange {
  readonly name: string;
  readonly before: Holder;
  /** Absent if nothing has the name, or if it was left out of the rehearsal. */
  readonly after?: Holder;
  readonly leftOut?: true;
}

/** Something that stays with an id, and so is no longer on the name that it was given to. */
export interface Moved {
  readonly what: 'grant' | 'comment' | 'column comment' | 'owner';
  readonly value: string;
  readonly from: string;
  readonly to: string;
  /** Gives it to `from` again, after the migration. */
  readonly restore: string;
}

export type CutoverCost =
  | { readonly refused: string }
  | {
      readonly statements: number;
      /** The size of what would be read again, where the server has measured it. */
      readonly records?: number;
      readonly bytes?: number;
      readonly hazards: Readonly<Partial<Record<HazardType, readonly string[]>>>;
    };

export type PlanOutcome = Pick<Plan, 'steps' | 'notes'> | { readonly error: string };

export interface ProjectReport {
  readonly kind: ProjectKind;
  readonly before: PlanOutcome;
  /** Absent unless the whole catalog could be migrated. */
  readonly after?: PlanOutcome;
}

export interface LineageNode extends Holder {
  readonly name: string;
  readonly reads: readonly string[];
}
