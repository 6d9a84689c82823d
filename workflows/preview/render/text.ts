import { createColors } from 'picocolors';
import { printable, printableLines } from '../../../core/printable';
import type { MigrationReport } from '../report';
import { type Block, type Line, type Section, type Span, type Tone } from './document';
import { outline, TITLE } from './outline';
import { sourceSection } from './source-section';

/** One long value must not push all the other rows as far. */
const WIDEST_COLUMN = 60;
const MARKS: Readonly<Record<Tone, string>> = { good: '', plain: '', warning: '! ', bad: '!! ' };

/** The report for a terminal, where the end is what one sees: so the findings and the verdict come last. */
export function renderText(report: MigrationReport, { color = false } = {}): string {
  const { bold, dim, green, yellow, red } = createColors(color);
  const paint = { good: green, warning: yellow, bad: red, plain: String };
  const { origin, verdict, findings, limits, sources, rest } = outline(report);

  const linesOf = (block: Block): string[] => {
    if (block.type === 'listing') return printableLines(block.text).map((line) => `  ${line}`);
    if (block.type === 'paragraph') {
      const { tone = 'plain', line } = block;
      return [paint[tone](MARKS[tone] + plain(line))];
    }
    const [head = '', ...rows] = aligned([block.head, ...block.rows]);
    return [dim(head), ...rows];
  };
  const render = ({ title, blocks }: Section): string[] => [
    bold(plain(title)),
    ...blocks.map((block) =>
      linesOf(block)
        .map((line) => `  ${line}`.trimEnd())
        .join('\n'),
    ),
  ];

  return `${[
    `${bold(TITLE)} of ${plain(origin)}`,
    ...[...sources.map(sourceSection), ...rest, limits, ...findings].flatMap(render),
    `${bold(paint[verdict.tone](`${verdict.title}.`))} ${verdict.text}`,
  ].join('\n\n')}\n`;
}

function plain(line: Line): string {
  return line.map((span) => (typeof span === 'string' ? span : printable(span.code))).join('');
}

function aligned(rows: readonly (readonly Span[])[]): string[] {
  const cells = rows.map((row) => row.map((span) => plain([span])));
  const widths = (cells[0] ?? []).map((_, index) =>
    cells.reduce((widest, row) => Math.min(WIDEST_COLUMN, Math.max(widest, row[index]?.length ?? 0)), 0),
  );
  return cells.map((row) => row.map((cell, index) => cell.padEnd(widths[index] ?? 0)).join('  '));
}
