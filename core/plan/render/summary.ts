import { isSetting } from '../../model';
import { GUARDED, HAZARD_MEANINGS } from '../checks/consent';
import type { Action, HazardType, Step } from '../plan-types';
import { isBookkeeping, ownSteps } from './entries';

/** One of the lines that lead a plan. */
export interface SummaryRow {
  readonly label: string;
  /** Empty where it is worth saying that there are none. */
  readonly names: readonly string[];
  /** Users of these objects will notice, so each is named however many there are. */
  readonly isAlarming?: boolean;
}

export function withHazard(steps: readonly Step[], type: HazardType): string[] {
  const hazards = steps.flatMap((step) => step.hazards).filter((hazard) => hazard.type === type);
  return [...new Set(hazards.map(({ object }) => object))];
}

/** What a reviewer asks first. */
export function summarize(steps: readonly Step[]): SummaryRow[] {
  const listed = new Set<string>();
  /** Each object is in the first row that fits it. */
  const row = (label: string, fitting: readonly Step[]): SummaryRow => {
    const names = [...new Set(fitting.map(({ name }) => name))].filter((name) => !listed.has(name));
    for (const name of names) listed.add(name);
    return { label, names };
  };
  const own = ownSteps(steps).filter(({ action }) => action !== 'retire');
  const doing = (wanted: Action, among = steps): Step[] =>
    among.filter((step) => step.action === wanted && !isSetting(step) && !isBookkeeping(step));
  const rebuilt = doing('replace');
  const changes = [
    row('Created', doing('create', own)),
    row('Edited', [...doing('replace', own), ...doing('alter', own)]),
    row(
      'Rebuilt as readers',
      rebuilt.filter(({ reason }) => reason?.startsWith('it reads ')),
    ),
    row('Rebuilt unchanged', rebuilt),
    row('Dropped', doing('drop', own)),
    row('Settings changed', own.filter(isSetting)),
    row('Swapped', doing('swap')),
    row('Old copies dropped', doing('retire')),
  ];

  const offline = { label: 'Goes offline', names: withHazard(steps, 'interrupts'), isAlarming: true };
  const effects = [
    offline,
    { label: 'Sinks restarted', names: withHazard(steps, 'sink-diverges'), isAlarming: true },
    { label: 'Read from upstream', names: withHazard(steps, 'snapshot') },
    { label: 'Stalled meanwhile', names: withHazard(steps, 'stalls-siblings') },
  ];
  return [...changes, ...effects].filter(
    (each) => each.names.length > 0 || (each === offline && rebuilt.length > 0),
  );
}

/** The hazards that need consent, each with its meaning and its objects. */
export function guardedHazards(steps: readonly Step[]): { heading: string; names: string[] }[] {
  return GUARDED.map((type) => ({
    heading: `${type}: ${HAZARD_MEANINGS[type]}`,
    names: withHazard(steps, type),
  })).filter(({ names }) => names.length > 0);
}
