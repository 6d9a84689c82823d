import type { Limits } from '../client/limits';
import type { Plan, Step } from '../plan/plan-types';

/** What an apply tells its caller as it goes. */
export type ApplyEvent =
  | { readonly type: 'lease-held'; readonly holder: string }
  | { readonly type: 'reconnecting' }
  | {
      readonly type: 'checking';
      readonly stage: 'columns' | 'plans';
      readonly done: number;
      readonly total: number;
    }
  | { readonly type: 'planned'; readonly plan: Plan }
  | { readonly type: 'started' | 'finished'; readonly step: Step }
  | { readonly type: 'waiting'; readonly step: Step; readonly progress: string }
  | { readonly type: 'retrying'; readonly step: Step; readonly reason: string };

export interface RunOptions extends Limits {
  readonly onEvent?: (event: ApplyEvent) => void;
  /** With this, a wait also asks for a healthy replica, and for a lag no greater. */
  readonly maxLagSeconds?: number;
  /** Has the last word on each attempt at a transaction: if it throws, the transaction is rolled back. */
  readonly beforeCommit?: () => Promise<void>;
}
