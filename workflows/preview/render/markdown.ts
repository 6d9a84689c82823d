import { asComment, codeBlock, codeSpan, folded } from '../../../core/markdown';
import { count } from '../../../core/printable';
import type { MigrationReport } from '../report';
import type { Block, Line, Section, Span } from './document';
import { outline, TITLE } from './outline';
import { sourceSection } from './source-section';

const MOST_LINES = 100;
const MARKS = { bad: '**Blocker.** ', warning: '**Warning.** ', good: '', plain: '' };

/** The report as a comment on a pull request: the verdict first, and as much of the rest as fits. */
export function renderMarkdown(report: MigrationReport): string {
  const { origin, verdict, findings, limits, sources, rest } = outline(report);
  const open = ({ title, blocks }: Section): string[] => [`### ${inline(title)}`, ...blocks.map(block)];
  const parts = [
    `## ${TITLE}: ${verdict.title}`,
    verdict.text,
    inline(origin),
    ...[...findings, limits, ...rest].flatMap(open),
    ...(sources.length > 0 ? ['### Sources'] : []),
    ...sources.map(sourceSection).map(({ title, blocks }) => folded(inline(title), blocks.map(block))),
  ];
  return asComment(
    parts,
    (missing) => `${count(missing, 'more part')} did not fit. \`--html\` and \`--json\` have all.`,
  );
}

function block(each: Block): string {
  if (each.type === 'paragraph') return MARKS[each.tone ?? 'plain'] + inline(each.line);
  const more = (all: readonly unknown[]): string[] =>
    all.length > MOST_LINES ? ['', `_And ${count(all.length - MOST_LINES, 'more line')}._`] : [];
  if (each.type === 'listing') {
    const lines = each.text.split('\n');
    return [codeBlock(lines.slice(0, MOST_LINES).join('\n')), ...more(lines)].join('\n');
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
  return line.map((span) => (typeof span === 'string' ? span : codeSpan(span.code))).join('');
}
