import { ServerError } from '../client/session';
import { backOff } from './poll';

const MAX_ATTEMPTS = 12;

/** The server is a follower, as during an upgrade, and may be about to be promoted. */
export function isReadOnly(error: unknown): boolean {
  return (
    error instanceof ServerError &&
    error.sqlState === '25006' &&
    error.message.includes('cannot write in read-only mode')
  );
}

/** Sends again after a refusal that passes by itself. Both kinds say that the statement did not run. */
export async function withRetries(
  send: () => Promise<unknown>,
  onRetry?: (reason: string) => void,
): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      await send();
      return;
    } catch (error) {
      const passes = error instanceof ServerError && (error.sqlState === '40001' || isReadOnly(error));
      if (!passes || attempt === MAX_ATTEMPTS) throw error;
      onRetry?.(error.message);
      await backOff(attempt);
    }
  }
}
