import { createColors } from 'picocolors';
import { printable } from '../../printable';
import type { Plan } from '../plan-types';
import { columnEntries } from './columns';
import type { Line } from './differences';
import { changeEntries, type Entry, stepEntries } from './entries';
import { groupNotes, someNames } from './notes';
import { guardedHazards, summarize, type SummaryRow } from './summary';
import { describeMechanics, describeTotals } from './totals';

export { renderSql } from './sql';
export { countChanges } from './totals';

type Colors = ReturnType<typeof createColors>;

export interface RenderOptions {
  readonly color?: boolean;
  /** Show every step with its SQL, and not only what changes. */
  readonly verbose?: boolean;
  readonly whenEmpty?: string;
  /** The heading of a plan that is one part of a change, and so has no totals. */
  readonly phase?: string;
}

const WIDTH = 110;

/** The plan for a terminal: a summary, what changes, what needs consent, and the totals. */
export function renderPlan(plan: Plan, options: RenderOptions = {}): string {
  const { color = false, whenEmpty = 'The server matches the project.' } = options;
  const colors = createColors(color);
  const blocks =
    plan.steps.length === 0
      ? [`${colors.bold(colors.green('No changes.'))} ${whenEmpty}`]
      : renderSteps(plan, options, colors);
  const notes = groupNotes(plan.notes).map(
    ({ message, names }) =>
      `${colors.cyan('Note:')} ${wrapped(someNames(names, printable), 'Note: '.length)}\n${message.replace(/^/gm, '  ')}`,
  );
  return `${[...blocks, ...notes].filter(Boolean).join('\n\n')}\n`;
}

function renderSteps(plan: Plan, { verbose, phase }: RenderOptions, colors: Colors): string[] {
  const { steps } = plan;
  const hazards = guardedHazards(steps).map(({ heading, names }) =>
    colors.red(`! ${heading}\n    ${wrapped(names.map(printable), 4)}`),
  );
  const ending = [
    ...(phase ? [] : [`${colors.bold('Plan:')} ${describeTotals(plan)}`]),
    ...(verbose ? [] : [colors.dim(`It takes ${describeMechanics(plan)}, which --verbose shows.`)]),
  ];
  return [
    phase ?? '',
    renderSummary(summarize(steps), colors),
    ...(verbose ? stepEntries : changeEntries)(steps).map((entry) => renderEntry(entry, colors)),
    ...columnEntries(plan).map((entry) => renderEntry(entry, colors)),
    verbose ? '' : hazards.join('\n'),
    ending.join('\n'),
  ];
}

function renderSummary(rows: readonly SummaryRow[], colors: Colors): string {
  const margin = Math.max(...rows.map(({ label }) => label.length)) + ':  '.length;
  return rows
    .map(({ label, names, isAlarming }) => {
      const list = wrapped(isAlarming ? names.map(printable) : someNames(names, printable), margin);
      return (
        colors.bold(`${label}:`.padEnd(margin)) + (list && isAlarming ? colors.red(list) : list || 'nothing')
      );
    })
    .join('\n');
}

function renderEntry({ symbol, subject, outcome, lines, hazards = [] }: Entry, colors: Colors): string {
  const { bold, cyan, dim, green, red, yellow } = colors;
  const paints: Partial<Record<string, typeof cyan>> = { '+': green, '-': red, '~': yellow, '+/-': yellow };
  const renderLine = ({ mark, text }: Line): string =>
    (paints[mark] ?? dim)(`    ${mark} ${printable(text.replaceAll('\t', '  '))}`.trimEnd());
  return [
    `  ${(paints[symbol] ?? cyan)(symbol)} ${bold(printable(subject))} ${printable(outcome)}`.trimEnd(),
    ...lines.map(renderLine),
    ...hazards.map(({ text, needsConsent }) => (needsConsent ? red : yellow)(`    ! ${printable(text)}`)),
  ].join('\n');
}

/** A list that starts at column `margin`, and goes on there. */
function wrapped(items: readonly string[], margin: number): string {
  const lines: string[] = [];
  for (const item of items) {
    const last = lines.at(-1);
    if (last !== undefined && margin + last.length + item.length + 3 <= WIDTH)
      lines[lines.length - 1] = `${last}, ${item}`;
    else lines.push(item);
  }
  return lines.join(`,\n${' '.repeat(margin)}`);
}
