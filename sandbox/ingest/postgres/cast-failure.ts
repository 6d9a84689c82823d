import { SqlError } from '../../catalog/sql-error';
import type { ExportState, Source } from '../source';

/** The engine's words for a value that its type cannot hold, such as `\u0000` in JSON or an upstream `regclass`. */
const BAD_VALUE = /^invalid input|^unsupported Unicode|out of range|overflow|^\w+ ".*" does not exist/;

export function isCastFailure(error: unknown): error is SqlError {
  return error instanceof SqlError && BAD_VALUE.test(error.message);
}

/** Trying such a value again would never help, and would hold up the source's other exports. */
export async function breakingOnBadValue(
  source: Source,
  state: ExportState,
  write: () => Promise<void>,
): Promise<void> {
  try {
    await write();
  } catch (error) {
    if (!isCastFailure(error)) throw error;
    await source.breakExport(state, `failed to cast raw column: ${error.message}`);
  }
}
