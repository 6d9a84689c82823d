import type { Plan, Step } from '../plan/plan-types';

/** What an apply tells its caller as it goes. */
export type ApplyEvent =
  | { readonly type: 'lease-held'; readonly holder: string }
  | { readonly type: 'reconnecting' }
  | { readonly type: 'planned'; readonly plan: Plan }
  | { readonly type: 'started' | 'finished'; readonly step: Step }
  | { readonly type: 'waiting'; readonly step: Step; readonly progress: string }
  | { readonly type: 'retrying'; readonly step: Step; readonly reason: string };

export interface RunOptions {
  readonly onEvent?: (event: ApplyEvent) => void;
  /** Stops between statements, and during a wait. */
  readonly signal?: AbortSignal;
  /** How long one wait may last: for the lease, or for snapshots and hydration. By default, as long as it takes. */
  readonly timeoutSeconds?: number;
  /** With this, a wait also asks for a healthy replica, and for a lag no greater. */
  readonly maxLagSeconds?: number;
  /** Has the last word on each attempt at a transaction: if it throws, the transaction is rolled back. */
  readonly beforeCommit?: () => Promise<void>;
}
