import { shellWord } from '../../core/plan/checks/consent';
import { count, printable } from '../../core/printable';
import type { Verification } from './verify';

const MOST_DIFFERENCES = 50;

/** `before` is the file that the server was compared with. */
export function renderVerification(verification: Verification, before: string): string {
  const { verdict, sources, unmigrated, moved, unexpected } = verification;
  const section = (title: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? [[title, ...lines.map((line) => `  ${printable(line)}`)].join('\n')] : [];
  const differences = unexpected.map(({ relation, row, column, expected, found }) => {
    const place = `${relation}, ${row}${column === undefined ? '' : `, ${column}`}`;
    return `${place}: expected ${expected ?? 'nothing'}, found ${found ?? 'nothing'}`;
  });
  const more = differences.length - MOST_DIFFERENCES;
  const repair = `\`headwater migrate repair --before ${shellWord(before)}\``;
  const conclusion = {
    'not-migrated': 'Not migrated. The server migrates when it restarts with force_source_table_syntax on.',
    differs: `Not verified: ${count(differences.length, 'difference')}. Any change made since the capture counts as one.`,
    'needs-repair': `The migration is as expected, but the names above still need ${repair}.`,
    verified: `Verified. ${count(sources.length, 'source')} migrated as expected, and nothing else has changed.`,
  }[verdict];
  return `${[
    ...section('These sources still have the old syntax:', unmigrated),
    ...section('These are not as the migration should leave them:', [
      ...differences.slice(0, MOST_DIFFERENCES),
      ...(more > 0 ? [`And ${count(more, 'other')}, which --json has.`] : []),
    ]),
    ...section(
      'These followed an id to another name:',
      moved.map(({ what, value, from, to }) => `${from} lost its ${what} (${value}) to ${to}`),
    ),
    conclusion,
  ].join('\n\n')}\n`;
}
