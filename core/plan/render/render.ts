import { createColors } from 'picocolors';
import { groupBy } from '../../collections';
import { isSetting } from '../../model';
import { consentFor, GUARDED, HAZARD_MEANINGS } from '../checks/consent';
import type { Action, Difference, Note, Plan, Step } from '../plan-types';
import { isScratchStep } from '../scratch';

type Colors = ReturnType<typeof createColors>;

const ACTIONS: Readonly<
  Record<Action, readonly [symbol: string, color: 'green' | 'yellow' | 'red' | 'cyan', outcome: string]>
> = {
  create: ['+', 'green', 'will be created'],
  alter: ['~', 'yellow', 'will be updated in place'],
  replace: ['+/-', 'yellow', 'will be replaced'],
  swap: ['~', 'yellow', 'will change hands'],
  retire: ['-', 'red', 'will have its predecessor dropped'],
  drop: ['-', 'red', 'will be dropped'],
  wait: ['.', 'cyan', 'will be awaited'],
  verify: ['=', 'cyan', 'will be compared with its successor'],
  hook: ['>', 'cyan', 'runs a hook'],
  deferred: ['?', 'cyan', 'has tables that are known after apply'],
};

const MAX_SQL_SHOWN = 4000;
const MAX_OBJECTS_SHOWN = 8;

/** The plan as people read it, in Terraform's idiom. */
export function renderPlan(
  plan: Plan,
  {
    color = false,
    whenEmpty = 'The server matches the project.',
    phase,
  }: {
    readonly color?: boolean;
    readonly whenEmpty?: string;
    /** The heading of a plan that is one part of a change, and so has no totals. */
    readonly phase?: string;
  } = {},
): string {
  const colors = createColors(color);
  const blocks =
    plan.steps.length === 0
      ? [`${colors.bold(colors.green('No changes.'))} ${whenEmpty}`]
      : [
          phase ?? 'headwater will perform the following actions:',
          ...renderSteps(plan.steps, colors),
          ...(phase ? [] : [`${colors.bold('Plan:')} ${summarize(plan)}.`]),
        ];
  return `${[...blocks, ...renderNotes(plan.notes, colors)].join('\n\n')}\n`;
}

type Outcome = 'add' | 'change' | 'replace' | 'destroy';

/** In the order in which they win when one object has several steps. */
const OUTCOMES: readonly Outcome[] = ['replace', 'destroy', 'add', 'change'];

/** Counts objects, not statements: a grant on a new table is part of adding it. */
export function countChanges({ steps }: Pick<Plan, 'steps'>): Record<Outcome, number> {
  const counts = { add: 0, change: 0, replace: 0, destroy: 0 };
  const counted = steps.filter((step) => !isScratchStep(step));
  for (const group of groupBy(counted, ({ name }) => name).values()) {
    const outcomes = group.map(outcomeOf);
    counts[OUTCOMES.find((outcome) => outcomes.includes(outcome)) ?? 'change']++;
  }
  return counts;
}

function outcomeOf(step: Step): Outcome {
  if (step.action === 'replace' || step.action === 'retire') return 'replace';
  if (isSetting(step)) return 'change';
  if (step.action === 'drop') return 'destroy';
  return step.action === 'create' ? 'add' : 'change';
}

function summarize(plan: Plan): string {
  return Object.entries(countChanges(plan))
    .map(([outcome, count]) => `${count} to ${outcome}`)
    .join(', ');
}

function renderSteps(steps: readonly Step[], colors: Colors): string[] {
  const swaps = groupBy(steps, ({ action, transaction }) => (action === 'swap' ? [String(transaction)] : []));
  return steps.flatMap((step) => {
    const swap = step.action === 'swap' ? swaps.get(String(step.transaction)) : undefined;
    if (!swap) return renderStep(step, colors);
    if (swap[0] !== step) return [];
    const statements = swap.flatMap(({ sql }) => sql).map((sql) => indent(colors.dim(`${sql};`), 6));
    return [colors.bold('  # the names move in one transaction'), ...statements].join('\n');
  });
}

function renderStep(step: Step, colors: Colors): string {
  const [symbol, color, outcome] = ACTIONS[step.action];
  const reason = step.reason === undefined ? '' : ` (${step.reason})`;
  const isData = (sql: string): boolean =>
    step.kind === 'deploy-marker' || (sql.length > MAX_SQL_SHOWN && sql.startsWith('INSERT'));
  const shortened = (sql: string): string =>
    sql.length > 200 && isData(sql) ? `${sql.slice(0, 200)} …` : sql;
  return [
    `  ${colors[color](symbol)} ${colors.bold(`${step.kind.replace('-', ' ')} ${step.name}`)} ${outcome}${reason}`,
    ...(step.differences ?? []).map((difference) => indent(renderDifference(difference, colors), 6)),
    ...step.sql.map((sql) => indent(colors.dim(`${shortened(sql)};`), 6)),
    ...step.hazards.map((hazard) => {
      const guarded = GUARDED.includes(hazard.type);
      const line = `! ${guarded ? consentFor(hazard) : hazard.type}: ${HAZARD_MEANINGS[hazard.type]}`;
      return indent(guarded ? colors.red(line) : colors.yellow(line), 6);
    }),
  ].join('\n');
}

function renderDifference({ property, live, declared }: Difference, colors: Colors): string {
  const [before, after] = [live ?? '(not set)', declared ?? '(not set)'];
  if (!`${before}${after}`.includes('\n') && before.length + after.length < 80) {
    return `${colors.yellow('~')} ${property}: ${before} ${colors.yellow('->')} ${after}`;
  }
  const marked = (text: string, mark: string): string => text.replace(/^/gm, `    ${mark} `);
  return [
    `${colors.yellow('~')} ${property}:`,
    marked(before, colors.red('-')),
    marked(after, colors.green('+')),
  ].join('\n');
}

/** Notes that say the same are said once. */
function renderNotes(notes: readonly Note[], colors: Colors): string[] {
  return [...groupBy(notes, ({ message }) => message)].map(([message, group]) => {
    const more = group.length > MAX_OBJECTS_SHOWN ? ` and ${group.length - MAX_OBJECTS_SHOWN} more` : '';
    const objects = group.slice(0, MAX_OBJECTS_SHOWN).map(({ object }) => object);
    return `${colors.cyan('Note:')} ${objects.join(', ')}${more}\n${indent(message, 2)}`;
  });
}

function indent(text: string, columns: number): string {
  return text.replace(/^/gm, ' '.repeat(columns));
}

/** The statements as a script, with what is not a statement as comments. Secret values are redacted. */
export function renderSql({ steps }: Plan): string {
  return steps
    .flatMap((step, index) => {
      const inTransactionWith = (other: Step | undefined): boolean => other?.transaction === step.transaction;
      const alone = step.transaction === undefined;
      const isPause = step.action === 'wait' || step.action === 'verify' || step.action === 'deferred';
      return [
        ...(alone || inTransactionWith(steps[index - 1]) ? [] : ['BEGIN;']),
        ...(isPause ? [`${step.action} ${step.name}: ${step.reason ?? ''}`.replace(/^/gm, '-- ')] : []),
        // A hook may end in a line comment.
        ...step.sql.map((sql) => (/--[^\n]*$/.test(sql) ? `${sql}\n;` : `${sql};`)),
        ...(alone || inTransactionWith(steps[index + 1]) ? [] : ['COMMIT;']),
      ];
    })
    .map((line) => `${line}\n`)
    .join('');
}
