import type { Node } from '../project/nodes';

export type Status = 'success' | 'error' | 'skipped' | 'pass' | 'warn' | 'fail';

export interface Outcome {
  readonly status: Status;
  readonly message?: string;
  /** For a test: how many rows broke it. */
  readonly failures?: number;
}

export interface NodeResult extends Outcome {
  readonly node: Node;
  readonly startedAt: Date;
  readonly endedAt: Date;
}

export function isFailure({ status }: Outcome): boolean {
  return status === 'error' || status === 'fail';
}
