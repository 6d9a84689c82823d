import { HeadwaterError, messageOf, RefusedError } from '../core/errors';
import { redactUrls } from '../core/sql/redact';
import { explainSystemError } from '../core/system-errors';

export const EXIT = { done: 0, failed: 1, changesPending: 2, refused: 3 } as const;

let printFailure: (text: string) => void = console.error;

/** For a command whose log has a format of its own. */
export function printFailuresWith(print: typeof printFailure): void {
  printFailure = print;
}

/** Prints an error as a message, and sets the exit code. Only a bug has a stack worth showing. */
export function reportFailure(failure: unknown): void {
  const error = explainSystemError(failure);
  const isExpected = error instanceof HeadwaterError;
  const debugging = process.env.HEADWATER_DEBUG === '1' && error instanceof Error;
  const advice =
    isExpected || debugging ? '' : '\nThis is a bug in headwater. HEADWATER_DEBUG=1 shows where it happened.';
  // A message may quote an argument, and a server's URL may have been given in the wrong place.
  printFailure(`Error: ${redactUrls(debugging ? (error.stack ?? '') : messageOf(error))}${advice}`);
  process.exitCode = error instanceof RefusedError ? EXIT.refused : EXIT.failed;
}
