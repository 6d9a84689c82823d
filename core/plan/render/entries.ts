import { groupBy } from '../../collections';
import { isSetting } from '../../model';
import { count } from '../../printable';
import { consentFor, GUARDED, HAZARD_MEANINGS } from '../checks/consent';
import type { Action, Step } from '../plan-types';
import { isScratchStep } from '../scratch';
import { differenceLines, type Line } from './differences';

/** One paragraph of a plan: a heading such as `+ view a will be created`, and the lines under it. */
export interface Entry {
  readonly symbol: string;
  readonly subject: string;
  readonly outcome: string;
  readonly lines: readonly Line[];
  readonly hazards?: readonly { readonly text: string; readonly needsConsent: boolean }[];
}

const ACTIONS: Readonly<Record<Action, readonly [symbol: string, outcome: string]>> = {
  create: ['+', 'will be created'],
  alter: ['~', 'will be updated in place'],
  replace: ['+/-', 'will be replaced'],
  swap: ['~', 'will change hands'],
  retire: ['-', 'will have its predecessor dropped'],
  drop: ['-', 'will be dropped'],
  wait: ['.', 'will be awaited'],
  verify: ['=', 'will be checked'],
  hook: ['>', 'runs a hook'],
  deferred: ['?', 'is known in full only during the apply'],
};

const MOST_SQL_LINES = 12;
const LONGEST_DATA = 200;

/** It is about one of headwater's own objects, such as a staged copy or a deploy's record. */
export function isBookkeeping(step: Step): boolean {
  return step.kind === 'deploy-marker' || step.kind === 'memo' || isScratchStep(step);
}

function interrupts({ hazards }: Step): boolean {
  return hazards.some(({ type }) => type === 'interrupts');
}

/** The steps that say what changes. The others are the mechanics of a replacement, which are the same each time. */
export function ownSteps(steps: readonly Step[]): Step[] {
  const replaced = new Set(steps.filter(({ action }) => action === 'replace').map(({ name }) => name));
  const deferral = steps.find(({ action }) => action === 'deferred');
  return steps.filter((step) => {
    const { action, name, differences = [], hazards } = step;
    if (isBookkeeping(step) || step.carried) return false;
    if (differences.length > 0 || interrupts(step) || isSetting(step)) return true;
    if (action === 'create' || action === 'alter')
      return !replaced.has(name) && !hazards.some(({ type }) => type === 'sink-diverges');
    return action === 'drop' || action === 'hook' || step === deferral;
  });
}

/** What changes: the differences of what exists, and the SQL of what is new. */
export function changeEntries(steps: readonly Step[]): Entry[] {
  return ownSteps(steps).map((step) => {
    const { action, differences = [], sql } = step;
    const heading = headingOf(step);
    if (action === 'retire') return { ...heading, outcome: withReason('goes offline', step), lines: [] };
    if (differences.length > 0) return { ...heading, lines: differences.flatMap(differenceLines) };
    const lines = action === 'drop' && !isSetting(step) ? [] : sqlLines(sql);
    const more = lines.length - MOST_SQL_LINES;
    const cut: Line = { mark: ' ', text: `… and ${count(more, 'more line')}` };
    return { ...heading, lines: more > 1 ? [...lines.slice(0, MOST_SQL_LINES), cut] : lines };
  });
}

/** Every step, with its SQL and its hazards. */
export function stepEntries(steps: readonly Step[]): Entry[] {
  const swaps = groupBy(steps, ({ action, transaction }) => (action === 'swap' ? [String(transaction)] : []));
  return steps.flatMap((step): Entry[] => {
    const swap = step.action === 'swap' ? swaps.get(String(step.transaction)) : undefined;
    if (swap && swap[0] !== step) return [];
    const together = swap ?? [step];
    const lines = [
      ...(step.differences ?? []).flatMap(differenceLines),
      ...sqlLines(together.flatMap(({ sql }) => sql)),
    ];
    const hazards = together
      .flatMap((each) => each.hazards)
      .map((hazard) => {
        const needsConsent = GUARDED.includes(hazard.type);
        const name = needsConsent ? consentFor(hazard) : hazard.type;
        return { text: `${name}: ${HAZARD_MEANINGS[hazard.type]}`, needsConsent };
      });
    const moving = { symbol: '#', subject: 'the names move in one transaction', outcome: '' };
    return [{ ...(swap ? moving : headingOf(step)), lines, hazards }];
  });
}

function headingOf(step: Step): Omit<Entry, 'lines'> {
  const [symbol, outcome] = ACTIONS[step.action];
  return {
    symbol,
    subject: `${step.kind.replace('-', ' ')} ${step.name}`,
    outcome: withReason(outcome, step),
  };
}

function withReason(outcome: string, { reason }: Step): string {
  return reason === undefined ? outcome : `${outcome} (${reason})`;
}

/** A seed's rows and headwater's own records are data, of which the start is enough. */
function sqlLines(statements: readonly string[]): Line[] {
  const isData = (sql: string): boolean =>
    /^(INSERT |DELETE |CREATE (OR REPLACE )?VIEW \S*__hw_(memo|deploy))/.test(sql);
  return statements
    .map((sql) => (sql.length > LONGEST_DATA && isData(sql) ? `${sql.slice(0, LONGEST_DATA)} …` : sql))
    .flatMap((sql) => `${sql};`.split(/\r?\n/))
    .map((text) => ({ mark: ' ', text }));
}
