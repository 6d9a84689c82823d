import { ConnectionError } from '../core/client/session';
import { HeadwaterError, ProjectError, StoppedError } from '../core/errors';
import { errorAt } from './files';
import { TemplateError, formatPlace } from './jinja';
import type { Place } from './jinja';

export { errorAt };

/** An error that one node is to blame for. A lost connection, also inside a template, ends the whole command. */
export function isMistake(error: unknown): error is HeadwaterError {
  return (
    error instanceof HeadwaterError &&
    ![error, error.cause].some((it) => it instanceof ConnectionError || it instanceof StoppedError)
  );
}

export function startOf(file: string): Place {
  return { file, line: 1, column: 1 };
}

/** Gives a place to the errors of `work`, which know none. */
export function atPlace<T>(place: Place, what: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!isMistake(error) || error instanceof TemplateError) throw error;
    throw errorAt(place, [what, error.message].filter(Boolean).join(': '));
  }
}

export interface Warning {
  readonly message: string;
  /** dbt's name for it, if dbt has it too. */
  readonly name: string | undefined;
}

/** Gathers what is wrong with a project, so that one run reports all of it. */
export class Problems {
  readonly #errors = new Set<string>();
  readonly #warnings = new Map<string, Warning>();

  get hasErrors(): boolean {
    return this.#errors.size > 0;
  }

  get errors(): readonly string[] {
    // One mistake may be found twice: when a template is parsed, and with the macros that led there when it runs.
    const traced = new Set([...this.#errors].flatMap((error) => /^(.*)\n/.exec(error)?.[1] ?? []));
    return [...this.#errors]
      .filter((error) => !traced.has(error))
      .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
  }

  get warnings(): readonly Warning[] {
    return [...this.#warnings.values()];
  }

  add(place: Place, message: string): void {
    this.#errors.add(`${formatPlace(place)}: ${message}`);
  }

  warn(place: Place, message: string, name?: string): void {
    this.addWarnings([`${formatPlace(place)}: ${message}`], name);
  }

  addWarnings(messages: readonly string[], name?: string): void {
    for (const message of messages) this.#warnings.set(message, { message, name });
  }

  record(error: HeadwaterError): void {
    for (const problem of error instanceof ProjectError ? error.problems : [error.message]) {
      this.#errors.add(problem);
    }
  }

  /** The result of `work`, or nothing if it ran into a mistake of the user's, which is then recorded. */
  attempt<T>(work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      if (!isMistake(error)) throw error;
      this.record(error);
      return undefined;
    }
  }

  throwIfAny(): void {
    if (this.hasErrors) throw new ProjectError(this.errors);
  }
}
