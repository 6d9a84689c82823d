import { printable, printableLines } from '../printable';
import type { MigrationReport } from '../report';
import { type Block, count, type Line, type Section, type Span } from './document';
import { outline, TITLE } from './outline';
import { sourceSection } from './source-section';

/** GitHub takes 65,536 characters in a comment. */
const BUDGET = 60_000;
const MOST_LINES = 100;
const MARKS = { bad: '**Blocker.** ', warning: '**Warning.** ', good: '', plain: '' };

/** The report as a comment on a pull request: the verdict first, and as much of the rest as fits. */
export function renderMarkdown(report: MigrationReport): string {
  const { origin, verdict, findings, limits, sources, rest } = outline(report);
  const open = ({ title, blocks }: Section): string[] => [`### ${inline(title)}`, ...blocks.map(block)];
  const folded = ({ title, blocks }: Section): string =>
    // The title is a paragraph of its own, since Markdown is not read on a line of HTML.
    ['<details><summary>', inline(title), '</summary>', ...blocks.map(block), '</details>'].join('\n\n');
  const parts = [
    `## ${TITLE}: ${verdict.title}`,
    verdict.text,
    inline(origin),
    ...[...findings, limits, ...rest].flatMap(open),
    ...(sources.length > 0 ? ['### Sources'] : []),
    ...sources.map((source) => folded(sourceSection(source))),
  ];

  let size = 0;
  const fitting = parts.filter((part) => (size += part.length + 2) <= BUDGET);
  const missing = parts.length - fitting.length;
  if (missing > 0)
    fitting.push(`_${count(missing, 'more part')} did not fit. \`--html\` and \`--json\` have all._`);
  return `${fitting.join('\n\n')}\n`;
}

function block(each: Block): string {
  if (each.type === 'paragraph') return MARKS[each.tone ?? 'plain'] + inline(each.line);
  const more = (all: readonly unknown[]): string[] =>
    all.length > MOST_LINES ? ['', `_And ${count(all.length - MOST_LINES, 'more line')}._`] : [];
  if (each.type === 'listing') {
    const lines = printableLines(each.text);
    const fence = fenceFor(each.text, 3);
    return [fence, ...lines.slice(0, MOST_LINES), fence, ...more(lines)].join('\n');
  }
  const row = (cells: readonly Span[]): string => `| ${cells.map(tableCell).join(' | ')} |`;
  const rows = [each.head, each.head.map(() => '---'), ...each.rows.slice(0, MOST_LINES)];
  return [...rows.map(row), ...more(each.rows)].join('\n');
}

/** A table is split at its bars before code spans are read, and renderers differ on a backslash before one. */
function tableCell(span: Span): string {
  return inline([span]).replaceAll('\\|', '\\u005c|').replaceAll('|', '\\|');
}

function inline(line: Line): string {
  return line
    .map((span) => {
      if (typeof span === 'string') return span;
      const [text, fence] = [printable(span.code) || ' ', fenceFor(span.code, 1)];
      return fence.length > 1 ? `${fence} ${text} ${fence}` : `${fence}${text}${fence}`;
    })
    .join('');
}

/** More backticks than the text has in a row. */
function fenceFor(text: string, least: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}
