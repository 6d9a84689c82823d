import type { Files } from './emitted';
import type { TableForm } from './table-form';

/** Gives the text of a file of the project, with `\n` for every line break. */
export type ReadFile = (path: string) => string;

/** How a project is to be rewritten. */
export interface Rewriting {
  /** The new text of each file that changes or is new. */
  readonly files: Files;
  /** For the user to put in a program, which no tool can edit safely. */
  readonly code?: string;
  readonly rewritten: readonly TableForm[];
  /** What is left for the user to do, or to know. */
  readonly notes: readonly string[];
}

/** A source that is written in such a way that only a person can rewrite it. */
export class Unrewritable extends Error {}

/** Collects the edits to a project, and the notes on them. */
export class Draft implements Rewriting {
  readonly files: Record<string, string> = {};
  readonly rewritten: TableForm[] = [];
  readonly notes: string[] = [];

  constructor(private readonly original: ReadFile) {}

  read(path: string): string {
    return this.files[path] ?? this.original(path);
  }

  update(path: string, text: string): void {
    if (text !== this.read(path)) this.files[path] = text;
  }

  note({ legacy }: TableForm, message: string): void {
    this.notes.push(`${legacy.origin ?? ''}: ${message}`);
  }

  /** For the `catch` around the work on one source. */
  skip(form: TableForm, error: unknown): void {
    if (!(error instanceof Unrewritable)) throw error;
    this.note(form, `left as it is, since ${error.message}.`);
  }
}
