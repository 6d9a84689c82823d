import { asComment, codeBlock, codeSpan, folded } from '../../markdown';
import { count } from '../../printable';
import { consentFlags } from '../checks/consent';
import type { Hazard, Plan } from '../plan-types';
import { columnEntries } from './columns';
import { changeEntries, type Entry } from './entries';
import { groupNotes, someNames } from './notes';
import { renderSql } from './sql';
import { guardedHazards, summarize } from './summary';
import { describeMechanics, describeTotals } from './totals';

export interface MarkdownOptions {
  readonly missingConsent?: readonly Hazard[];
  /** Work after the steps that is not DDL. */
  readonly pending?: readonly string[];
}

/** The plan as a comment on a pull request. What matters most comes first, since the end may have to be cut. */
export function renderMarkdown(
  plan: Plan,
  { missingConsent = [], pending = [] }: MarkdownOptions = {},
): string {
  const { steps } = plan;
  const summary = summarize(steps).map(({ label, names, isAlarming }) => {
    const shown = isAlarming ? names.map(codeSpan) : someNames(names, codeSpan);
    return `- **${label}:** ${shown.join(', ') || 'nothing'}`;
  });
  const hazards = guardedHazards(steps).map(
    ({ heading, names }) => `**Hazard** ${heading}.\\\n${someNames(names, codeSpan).join(', ')}`,
  );
  // A note may quote the catalog, so it is shown as it is.
  const notes = groupNotes(plan.notes).flatMap(({ message, names }) => [
    `**Note** on ${someNames(names, codeSpan).join(', ')}:`,
    codeBlock(message.replace(/(.{70,}?) /g, '$1\n')),
  ]);
  const isIdle = steps.length + pending.length === 0;
  const parts = [
    isIdle ? '## No changes' : `## Plan: ${describeTotals(plan)}`,
    summary.join('\n'),
    ...hazards,
    missingConsent.length > 0
      ? `Applying this needs consent:\n\n${codeBlock(consentFlags(missingConsent))}`
      : '',
    ...pending.map((work) => `Afterwards: ${codeSpan(work)}`),
    ...notes,
    ...[...changeEntries(steps), ...columnEntries(plan)].map(entry),
    steps.length > 0 ? folded(describeMechanics(plan), [codeBlock(renderSql(plan).trimEnd(), 'sql')]) : '',
  ];
  return asComment(
    parts.filter(Boolean),
    (missing) => `${count(missing, 'more part')} did not fit. \`headwater plan --verbose\` has all.`,
  );
}

function entry({ symbol, subject, outcome, lines }: Entry): string {
  const heading = `@@ ${symbol} ${subject} ${outcome} @@`;
  const body = lines.map(({ mark, text }) => `${mark} ${text.replaceAll('\t', '  ')}`);
  return codeBlock([heading, ...body].join('\n'), 'diff');
}
