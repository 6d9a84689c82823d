import { existsSync, readFileSync } from 'node:fs';
import type { Values } from '../schema';

/** Names the file that the provider records into. See recorder.ts. */
export const RECORD_VARIABLE = 'HEADWATER_RECORD_TO';

/** Starts the planned `id` of a recorded resource, which ties its record to its address in the plan. */
export const RECORD_MARK = 'headwater-record:';

export interface Recorded {
  readonly id: string;
  /** The id of the record of its provider block. */
  readonly session: string;
  readonly values: Values;
  /** The attributes that Terraform will know only at apply. */
  readonly unknown: readonly string[];
}

export function readRecords(file: string): Map<string, Recorded> {
  const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n').filter(Boolean) : [];
  return new Map(lines.map((line) => JSON.parse(line) as Recorded).map((record) => [record.id, record]));
}
