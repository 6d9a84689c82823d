import { ProjectError } from '../errors';
import type { Name } from '../model';
import type { Excerpt } from '../plan/plan-types';

export interface CheckFailure {
  /** The object that the server would refuse. */
  readonly name: Name;
  /** The edited objects that lead to it. It is one of them if it is edited itself. */
  readonly causes: readonly Name[];
  readonly message: string;
}

/** The server would refuse these statements. None has been sent. */
export class CheckError extends ProjectError {
  constructor(readonly failures: readonly CheckFailure[]) {
    super(failures.map(({ message }) => message));
  }
}

export function excerptAt(text: string, offset: number): Omit<Excerpt, 'file'> {
  const before = text.slice(0, offset).split('\n');
  const line = before.length;
  return { line, column: (before.at(-1) ?? '').length + 1, text: text.split('\n')[line - 1] ?? '' };
}

/** Of a longer line, this much is shown on each side of the caret. */
const CONTEXT = 60;

export function renderExcerpt({ line, column, text }: Omit<Excerpt, 'file'>): string {
  const [start, end] = [Math.max(0, column - 1 - CONTEXT), column - 1 + CONTEXT];
  const head = (start > 0 ? '…' : '') + text.slice(start, column - 1);
  const tail = text.slice(column - 1, end) + (end < text.length ? '…' : '');
  const gutter = ' '.repeat(String(line).length);
  return `  ${line} | ${head}${tail}\n  ${gutter} | ${head.replace(/[^\t]/gu, ' ')}^`;
}
