import type { Written } from '../workflows/import/files';

const MAX_LISTED = 20;

/** A heading and its lines. A long list is cut short, since `--json` has all of it. */
export function printList(heading: string, lines: readonly string[], limit = MAX_LISTED): void {
  const shown =
    lines.length > limit ? [...lines.slice(0, limit), `… and ${lines.length - limit} more`] : lines;
  if (lines.length > 0) console.log([heading, ...shown.map((line) => `  ${line}`), ''].join('\n'));
}

export function printWritten({ dir, files, kept }: Written): void {
  printList(`Wrote in ${dir}:`, files);
  printList('Kept as they were:', kept);
}

export function printNextSteps({ nextSteps }: Written): void {
  console.log(['Next:', ...nextSteps.map((step) => `  ${step}`)].join('\n'));
}
