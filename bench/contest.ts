import type { Scratch } from '../scripts/scratch';
import type { Server } from './server';

export interface Arena {
  readonly scratch: Scratch;
  readonly server: Server;
  readonly count: number;
  readonly rounds: number;
  /** Whether peers run too. */
  readonly peers: boolean;
  /** The official provider's binary. */
  readonly official?: string;
}

/** A row of the table. Times are in seconds. */
export interface Result {
  readonly work: string;
  /** With nothing kept from an earlier run. */
  readonly cold?: number;
  readonly ours?: number;
  readonly peer?: string;
  readonly theirs?: number;
  /** How often the whole catalog was read. */
  readonly reads?: number;
  readonly megabytes?: number;
  readonly remark?: string;
}

export type Contest = (arena: Arena) => AsyncGenerator<Result>;
