/** Replaces a stretch of a user's file. All else stays as they wrote it. */
export interface Edit {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** An edit inside a stretch that another one replaces has no effect. */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  let result = '';
  let copied = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    if (edit.start < copied && edit.end <= copied) continue;
    result += text.slice(copied, Math.max(copied, edit.start)) + edit.text;
    copied = edit.end;
  }
  return result + text.slice(copied);
}

/** Removes a stretch with the space before it, or with its lines if it has them to itself. */
export function removal(text: string, start: number, end: number): Edit {
  let from = start;
  while (from > 0 && ' \t'.includes(text.charAt(from - 1))) from--;
  const rest = /^[ \t]*\r?\n/.exec(text.slice(end))?.[0];
  if (from > 0 && text[from - 1] !== '\n') return { start: from, end, text: '' };
  return rest === undefined ? { start, end, text: '' } : { start: from, end: end + rest.length, text: '' };
}

/** How a project is to be rewritten. */
export interface Rewriting {
  /** The new text of each file that changes or is new. */
  readonly files: Readonly<Record<string, string>>;
  /** The sources that the files now declare in the table form. */
  readonly rewritten: readonly string[];
  /** What is left for the user to do, or to know. */
  readonly notes: readonly string[];
}
