import type { Span } from '../lexer';
import type { Parsed } from './parsed';

/** Text to put in the place of a part of a query. */
export interface Splice {
  readonly span: Span;
  readonly text: string;
}

/** `FROM"a"b` has no spaces to keep a bare name apart from its neighbours. */
function gap(neighbour: string): string {
  return /[\w$"'\u0080-\uffff]/.test(neighbour) ? ' ' : '';
}

/** The query with the edits made, and all else as it was written. */
export function splice({ sql, offset }: Parsed, edits: readonly Splice[]): string {
  let result = '';
  let copied = 0;
  for (const { span, text } of edits.toSorted((a, b) => a.span.start - b.span.start)) {
    const [start, end] = [span.start - offset, span.end - offset];
    result += sql.slice(copied, start) + gap(sql.charAt(start - 1)) + text + gap(sql.charAt(end));
    copied = end;
  }
  return result + sql.slice(copied);
}
