import { uniqueBy } from '../../collections';
import { HeadwaterError, RefusedError } from '../../errors';
import { didYouMean } from '../../suggest';
import type { Hazard, HazardType, NoteCode, Plan } from '../plan-types';

export const HAZARD_MEANINGS: Readonly<Record<HazardType, string>> = {
  'drops-source': 'the source goes, with its replication slot or offsets',
  'drops-data': 'its rows go, and whatever the upstream no longer holds does not come back',
  'drops-stray': 'the project does not declare it, and it is dropped',
  'rebuilds-undeclared': 'the project does not declare it, and it is rebuilt as it stands',
  'mixed-syntax': 'with a table on an old-syntax source, the server never boots again once it migrates',
  'sink-diverges':
    'the sink is recreated or repointed, so what it has written may not match what it now reads',
  interrupts: 'the name is missing or cold for a while',
  snapshot: 'the upstream is read in full',
  'stalls-siblings': "the source's other tables stop advancing until the snapshot ends",
  rehydrates: 'it is computed again from its inputs',
};

/** The hazards that every apply needs consent for. The others are costs, and are only shown. */
export const GUARDED: readonly HazardType[] = [
  'drops-source',
  'drops-data',
  'drops-stray',
  'rebuilds-undeclared',
  'mixed-syntax',
  'sink-diverges',
];

/** Splits `HEADWATER_ALLOW` at commas and spaces that are not inside a quoted name. */
export function splitConsent(text = ''): string[] {
  return text.match(/(?:"[^"]*"|[^\s,])+/g) ?? [];
}

/** Reads `HAZARD:NAME`, where `*` in the name stands for any text and `?` for one character. */
function parseConsent(consent: string): (hazard: Hazard) => boolean {
  const [, type = consent, name] = /^([^:]*):(.+)$/s.exec(consent) ?? [];
  if (name === undefined || !Object.hasOwn(HAZARD_MEANINGS, type)) {
    const hint = didYouMean(
      type,
      Object.keys(HAZARD_MEANINGS).filter((known) => known !== type),
    );
    throw new HeadwaterError(
      `"${consent}" is not a consent. Write HAZARD:NAME, as in drops-data:materialize.public.orders.${hint}`,
    );
  }
  const escape = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const pattern = name.replace(
    /"[^"]*"|[^"]/gs,
    (piece) => ({ '*': '.*', '?': '.' })[piece] ?? escape(piece),
  );
  const matcher = new RegExp(`^${pattern}$`, 's');
  return (hazard) => hazard.type === type && matcher.test(hazard.object);
}

export function isAllowed(allow: readonly string[], hazard: Hazard): boolean {
  return allow.map(parseConsent).some((covers) => covers(hazard));
}

export function consentFor({ type, object }: Hazard): string {
  return `${type}:${object}`;
}

/** The hazards of a plan that need consent and do not have it. */
export function missingConsent(
  plan: Pick<Plan, 'steps'>,
  allow: readonly string[],
  guarded = GUARDED,
): Hazard[] {
  const consents = allow.map(parseConsent);
  const hazards = uniqueBy(
    plan.steps.flatMap((step) => step.hazards),
    consentFor,
  );
  return hazards.filter(
    (hazard) => guarded.includes(hazard.type) && !consents.some((covers) => covers(hazard)),
  );
}

/** The flags that give the consent, ready for a shell. */
export function consentFlags(hazards: readonly Hazard[]): string {
  return hazards.map((hazard) => `--allow ${shellWord(consentFor(hazard))}`).join(' ');
}

export class ConsentError extends RefusedError {
  override name = 'ConsentError';

  constructor(readonly missing: readonly Hazard[]) {
    const reasons = missing.map(({ type, object }) => `  ${type} on ${object}: ${HAZARD_MEANINGS[type]}`);
    super(
      [
        'This plan needs consent, so it was not applied.',
        ...reasons,
        'To go ahead, add:',
        `  ${consentFlags(missing)}`,
      ].join('\n'),
    );
  }
}

export function shellWord(text: string): string {
  return /^[\w.:/-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

const OBSTACLES: Partial<Record<NoteCode, string>> = {
  'missing-privilege': 'needs privileges',
  'over-limit': "would pass the server's limits",
};

/** Refuses a plan that may not run: for a privilege that our role lacks, a limit of the server, or consent. */
export function checkPermitted(plan: Plan, allow: readonly string[], guarded = GUARDED): void {
  const missing = missingConsent(plan, allow, guarded);
  const obstacles = plan.notes.filter(({ code }) => code in OBSTACLES);
  if (obstacles.length > 0) {
    const causes = [...new Set(obstacles.map(({ code }) => OBSTACLES[code]))].join(' and ');
    const lines = obstacles.map(({ object, message }) => `  ${object}: ${message}`);
    throw new RefusedError([`This plan ${causes}, so it was not applied.`, ...lines].join('\n'));
  }
  if (missing.length > 0) throw new ConsentError(missing);
}
