import { printable, printableLines } from './printable';

/** GitHub takes 65,536 characters in a comment. */
const COMMENT_BUDGET = 60_000;

/** Users' text within a line, where no character has any meaning. */
export function codeSpan(text: string): string {
  const [shown, fence] = [printable(text) || ' ', fenceFor(text, 1)];
  return fence.length > 1 ? `${fence} ${shown} ${fence}` : `${fence}${shown}${fence}`;
}

export function codeBlock(text: string, language = ''): string {
  const fence = fenceFor(text, 3);
  return [fence + language, ...printableLines(text), fence].join('\n');
}

/** The title is a paragraph of its own, since Markdown is not read on a line of HTML. */
export function folded(title: string, paragraphs: readonly string[]): string {
  return ['<details><summary>', title, '</summary>', ...paragraphs, '</details>'].join('\n\n');
}

/** Joins as many of the parts as fit in a comment on a pull request, and says how many did not. */
export function asComment(parts: readonly string[], onMissing: (amount: number) => string): string {
  let size = 0;
  const fitting = parts.filter((part) => (size += part.length + 2) <= COMMENT_BUDGET);
  const missing = parts.length - fitting.length;
  return `${[...fitting, ...(missing > 0 ? [`_${onMissing(missing)}_`] : [])].join('\n\n')}\n`;
}

/** More backticks than the text has in a row. */
function fenceFor(text: string, least: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}
