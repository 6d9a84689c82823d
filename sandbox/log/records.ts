import { createHash } from 'node:crypto';
import type { Entry } from '../catalog/entries';

/** The store cannot be used. The message names the place and the next step. */
export class StoreError extends Error {
  override name = 'StoreError';
}

/** From here on `writer` is the only one whose commits count. */
export interface Opening {
  readonly type: 'open';
  readonly format: number;
  readonly writer: string;
  readonly generation: number;
}

export interface Commit {
  readonly type: 'commit';
  readonly writer: string;
  readonly position: number;
  /** An entry as it now is, or the key of one that is gone. */
  readonly changes: readonly (Entry | string)[];
}

export type LogRecord = Opening | Commit;

/**
 * The function at index n turns a commit of format n + 1 into one of the next format. Commits are
 * upgraded as they are read, so a log is never rewritten.
 */
const UPGRADES: readonly ((commit: Commit) => Commit)[] = [];

export const FORMAT = UPGRADES.length + 1;

export function upgrade(commit: Commit, format: number): Commit {
  return UPGRADES.slice(format - 1).reduce((older, next) => next(older), commit);
}

const CHECKSUM_LENGTH = 16;

function checksum(json: string): string {
  return createHash('sha256').update(json).digest('hex').slice(0, CHECKSUM_LENGTH);
}

export function encodeRecord(record: LogRecord): string {
  const json = JSON.stringify(record);
  return `${checksum(json)} ${json}\n`;
}

/** Nothing, if the line does not match its checksum. */
export function decodeRecord(line: string): LogRecord | undefined {
  const json = line.slice(CHECKSUM_LENGTH + 1);
  return line.startsWith(`${checksum(json)} `) ? (JSON.parse(json) as LogRecord) : undefined;
}
