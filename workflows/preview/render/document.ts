/** Our own words are strings. Whatever comes from a catalog is `code`, which no format gives any meaning. */
export type Span = string | { readonly code: string };
export type Line = readonly Span[];

export type Tone = 'good' | 'warning' | 'bad' | 'plain';

export type Block =
  | { readonly type: 'paragraph'; readonly line: Line; readonly tone?: Tone }
  | { readonly type: 'table'; readonly head: readonly string[]; readonly rows: readonly (readonly Span[])[] }
  | { readonly type: 'listing'; readonly text: string };

export interface Section {
  readonly title: Line;
  readonly blocks: readonly Block[];
}

export const code = (text: string): Span => ({ code: text });
export const paragraph = (...line: Line): Block => ({ type: 'paragraph', line });
export const listing = (text: string): Block => ({ type: 'listing', text: text.trimEnd() });

/** No rows, no table. */
export function table(head: readonly string[], rows: readonly (readonly Span[])[]): Block[] {
  return rows.length > 0 ? [{ type: 'table', head, rows }] : [];
}

/** One of our own messages, in which commands are between backticks. */
export function sentence(message: string): Line {
  return message.split('`').map((part, index) => (index % 2 === 1 ? code(part) : part));
}

const COLLATOR = new Intl.Collator('en', { numeric: true });

/** As people count: `t2` comes before `t10`. */
export const byName = (a: { name: string }, b: { name: string }): number => COLLATOR.compare(a.name, b.name);
