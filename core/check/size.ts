import type { Step } from '../plan/plan-types';

/** The server refuses a longer statement before it parses it. */
export const MAX_STATEMENT_BYTES = 1_000_000;

/** By the name of the step's object, why the server would refuse a statement for its length. */
export function findOversized(steps: readonly Step[]): Map<string, string> {
  const found = new Map<string, string>();
  for (const { name, sql, unredacted } of steps) {
    for (const statement of unredacted?.map((text) => text.reveal()) ?? sql) {
      const bytes = Buffer.byteLength(statement);
      if (bytes <= MAX_STATEMENT_BYTES) continue;
      const [size, limit] = [bytes, MAX_STATEMENT_BYTES].map((count) => count.toLocaleString('en'));
      found.set(
        name,
        `its statement has ${size} bytes, and the server takes at most ${limit}. Split it, or move its data into a table.`,
      );
    }
  }
  return found;
}
