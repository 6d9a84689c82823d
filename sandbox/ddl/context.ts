import type { Catalog } from '../catalog/catalog';
import type { Update } from '../catalog/entries';
import type { Scope } from '../catalog/names';
import type { Notice } from '../catalog/sql-error';
import type { Engine } from '../engine/engine';
import type { Upstreams } from '../upstream';

export interface DdlContext {
  /** The committed catalog, or a DDL transaction's fork of it. It is not changed. */
  readonly catalog: Catalog;
  readonly scope: Scope;
  /** The version that the sandbox reports, as `mz_version_num()` gives it. */
  readonly version: number;
  readonly upstreams: Upstreams;
  readonly engine: Pick<Engine, 'describeQuery' | 'evaluate'>;
  readonly isSessionVariable: (name: string) => boolean;
}

export interface DdlPlan {
  /** To commit as one transaction. None when `IF [NOT] EXISTS` leaves nothing to do. */
  readonly updates: readonly Update[];
  readonly notices: readonly Notice[];
  readonly tag: string;
}

/** One statement being planned. Its `catalog` is a fork, which planning edits. */
export interface Draft extends DdlContext {
  readonly notices: Notice[];
}

/** The first version with each behaviour. */
export const SINCE = {
  sourceRenameReachesTables: 2_602_500,
  dropsMayDependOnEachOther: 2_602_800,
  threePartSqlServerReferences: 2_603_000,
  replayableShowCreateTable: 2_603_000,
  alterCommitInterval: 2_603_400,
  autoScaling: 2_603_400,
  backgroundResizes: 2_603_500,
  createClusterIfNotExists: 2_603_700,
  arrangementCompression: 2_603_800,
  completeColumnLists: 2_603_900,
  tableNeedsSelectOnSource: 2_604_000,
  /** An assumption: v26.39 is known to refuse, and a later release to accept. */
  alterEveryConnection: 2_604_000,
  excludeConstraints: 2_604_200,
};
