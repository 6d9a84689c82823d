/** A failure that the user can act on. Its message names the place and the next step, so no stack is shown. */
export class HeadwaterError extends Error {
  override name = 'HeadwaterError';
}

/** Everything that is wrong with a project, reported together. */
export class ProjectError extends HeadwaterError {
  override name = 'ProjectError';

  constructor(readonly problems: readonly string[]) {
    super(problems.join('\n'));
  }
}

/** A plan that was not started: it lacks consent or privileges, or is stale. No DDL was sent. */
export class RefusedError extends HeadwaterError {
  override name = 'RefusedError';
}

export function messageOf(error: unknown): string {
  return typeof error === 'object' && error !== null && 'message' in error
    ? String(error.message)
    : String(error);
}

/** A signal ended the work early. It is no fault of the project's or the server's. */
export class StoppedError extends HeadwaterError {
  override name = 'StoppedError';

  constructor() {
    super('Stopped before the end. Run the command again to finish the job.');
  }
}
