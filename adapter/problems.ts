import { HeadwaterError, ProjectError } from '../core/errors';
import { formatPlace } from './jinja';
import type { Place } from './jinja';

export { errorAt } from './files';

export function startOf(file: string): Place {
  return { file, line: 1, column: 1 };
}

/** Gathers what is wrong with a project, so that one run reports all of it. */
export class Problems {
  readonly #errors = new Set<string>();
  readonly #warnings = new Set<string>();

  get errors(): readonly string[] {
    return [...this.#errors].sort(new Intl.Collator('en', { numeric: true }).compare);
  }

  get warnings(): readonly string[] {
    return [...this.#warnings];
  }

  add(place: Place, message: string): void {
    this.#errors.add(`${formatPlace(place)}: ${message}`);
  }

  warn(place: Place, message: string): void {
    this.#warnings.add(`${formatPlace(place)}: ${message}`);
  }

  addWarnings(warnings: readonly string[]): void {
    for (const warning of warnings) this.#warnings.add(warning);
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
      if (!(error instanceof HeadwaterError)) throw error;
      this.record(error);
      return undefined;
    }
  }

  throwIfAny(): void {
    if (this.#errors.size > 0) throw new ProjectError(this.errors);
  }
}
