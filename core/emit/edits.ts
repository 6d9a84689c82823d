import type { Span } from '../sql';

/** Replaces a stretch of a user's file. All else stays as they wrote it. */
export interface Edit extends Span {
  readonly text: string;
}

/** Marks the place of something removed, until its lines have been tidied. No text file holds one. */
const GONE = '\0';

/** Removes a stretch with the space before it, or with its lines if it has them to itself. */
export function removal({ start, end }: Span): Edit {
  return { start, end, text: GONE };
}

export function insertion(at: number, text: string): Edit {
  return { start: at, end: at, text };
}

/** The edits must not overlap. */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  let result = '';
  let copied = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += text.slice(copied, edit.start) + edit.text;
    copied = edit.end;
  }
  return closeGaps(result + text.slice(copied));
}

/** A stretch of a text, after edits that lie within it. */
export function editedPart(text: string, { start, end }: Span, edits: readonly Edit[]): string {
  const shifted = edits.map((edit) => ({ ...edit, start: edit.start - start, end: edit.end - start }));
  return applyEdits(text.slice(start, end), shifted);
}

/** Where whole lines went, no blank line is left doubled, or next to a bracket. */
function closeGaps(text: string): string {
  const kept: string[] = [];
  let isAfterGap = false;
  for (const line of text.split('\n')) {
    const rest = line.replace(/^([ \t]*)\0[ \t]*/, '$1').replace(/[ \t]*\0/g, '');
    const isBlank = rest.trim() === '';
    if (isBlank && line.includes(GONE)) isAfterGap = true;
    else if (!isAfterGap || !isBlank || !/^\s*$|[{(]$/.test(kept.at(-1) ?? '')) {
      if (isAfterGap && /^\s*[})]/.test(rest) && kept.at(-1)?.trim() === '') kept.pop();
      kept.push(rest);
      isAfterGap = false;
    }
  }
  return kept.join('\n');
}
