import type { RowEngine } from '../engine/row-engine';
import type { CatalogStore } from '../log/store';
import type { Mutex } from '../mutex';
import type { Upstreams } from '../upstream';
import type { Session } from './session';
import type { StatementLog } from './statement-log';

/** What all sessions share. */
export interface Environment {
  readonly store: CatalogStore;
  readonly engine: RowEngine;
  readonly upstreams: Upstreams;
  /** Held from planning a change to the catalog until it is committed. */
  readonly ddl: Mutex;
  readonly sessions: Set<Session>;
  readonly nextConnectionId: () => number;
  /** Such as `v26.43.0`. */
  readonly version: string;
  readonly startedAt: Date;
  readonly statementLog?: StatementLog;
}
