import type { Catalog } from '../../core/catalog/catalog';
import type { LiveSource } from '../../core/catalog/live';
import { formatName } from '../../core/model';
import { heldSourceWarning, wayOut } from '../../core/plan/checks/mixed-sources';
import { clausesOf } from './compare/clauses';
import type { Obstacle } from './obstacles';
import type { Rehearsal } from './rehearsal';
import type { Finding, MigrationReport, PlanOutcome, ProjectReport, Verdict } from './report';

type Facts = Pick<MigrationReport, 'limits' | 'sources' | 'relations'>;

const MIXED = {
  TABLE: 'This table is on an old-syntax source. If the server migrates like this, it never boots again.',
  SOURCE: 'This subsource is on a new-syntax source. If the server migrates like this, it never boots again.',
};

/** What an operator must know before the migration, the worst first. */
export function gatherFindings(rehearsal: Rehearsal, { limits, sources, relations }: Facts): Finding[] {
  const findings: Finding[] = [
    ...rehearsal.obstacles.map((obstacle) => obstacleFinding(obstacle, rehearsal.whole)),
    ...rehearsal.refusals.map((detail): Finding => {
      const message = 'The clone could not boot with the migration, so nothing was rehearsed.';
      return { severity: 'blocker', code: 'cannot-boot', message, detail };
    }),
  ];
  const warn = (code: Finding['code'], object: string | undefined, message: string, detail?: string): void =>
    void findings.push({ severity: 'warning', code, object, message, detail });

  const surprising = relations.filter(({ unexpected }) => unexpected.length > 0);
  if (surprising.length > 0) {
    const message = 'The clone is not as the migration should leave it. The comparison lists the rows of:';
    warn('unexpected-difference', undefined, message, surprising.map(({ relation }) => relation).join('\n'));
  }
  for (const { name, limit = Infinity, before, after } of limits) {
    if (after <= before || after < limit) continue;
    const consequence = 'No table can be created, or replaced, until Materialize raises the limit.';
    warn('over-limit', name, `Afterwards ${after} count against a limit of ${limit}. ${consequence}`);
  }
  for (const { name, names, ids, moved } of sources) {
    for (const lost of names.filter(({ after, leftOut }) => !after && !leftOut)) {
      const message =
        'A source and its progress trade names but keep their schemas, so nothing will have this name. Clients must use:';
      const twin = ids.find(({ from }) => from !== lost.name);
      warn('name-lost', lost.name, message, twin?.to);
    }
    const access = moved.filter(({ what }) => what === 'grant' || what === 'owner');
    if (access.length === 0) continue;
    const message =
      'Grants stay with ids, so roles lose them on the name that they use. Afterwards, run `headwater migrate repair`, or:';
    warn('grants-move', name, message, access.map(({ restore }) => `${restore};`).join('\n'));
  }
  findings.push(...definitionFindings(rehearsal.whole), ...projectFindings(rehearsal.project));
  const rank = ({ severity }: Finding): number => Number(severity === 'warning');
  return findings.sort((a, b) => rank(a) - rank(b));
}

function obstacleFinding({ live, type, mixedWith }: Obstacle, catalog: Catalog): Finding {
  const object = formatName(live.name);
  const source = mixedWith && catalog.item(mixedWith);
  if (source?.kind === 'source')
    return {
      severity: 'blocker',
      code: 'mixed-syntax',
      object,
      message: MIXED[type],
      detail: wayOut(source, catalog),
    };
  const message =
    'headwater cannot read this, or its source, so it and its readers were left out of the rehearsal.';
  return { severity: 'warning', code: 'not-rehearsed', object, message };
}

function definitionFindings(catalog: Catalog): Finding[] {
  return catalog.objects.flatMap((live) =>
    live.kind === 'source' && live.syntax === 'legacy'
      ? [...openCutover(live), ...lostKey(live), ...lostHistory(live), ...readersOfNothing(live, catalog)]
      : [],
  );
}

function openCutover(source: LiveSource): Finding[] {
  const detail = heldSourceWarning(source);
  if (detail === undefined) return [];
  const message = 'A cutover holds this source, and has given the name of its progress to another object.';
  return [{ severity: 'blocker', code: 'cannot-boot', object: formatName(source.name), message, detail }];
}

function lostKey({ name, createSql = '' }: LiveSource): Finding[] {
  if (!clausesOf(createSql).key) return [];
  const message = 'Its table will not have its PRIMARY KEY NOT ENFORCED, which an upsert sink may rely on.';
  return [{ severity: 'warning', code: 'loses-key', object: formatName(name), message }];
}

/** A subsource has its own copy of the option, which its table keeps. A source that holds its data has only one. */
function lostHistory({ name, primary, createSql = '' }: LiveSource): Finding[] {
  if (!primary || !('RETAIN HISTORY' in clausesOf(createSql))) return [];
  const message = 'RETAIN HISTORY stays on the source, so the table with its rows will keep one second:';
  const object = formatName(name);
  return [{ severity: 'warning', code: 'loses-history', object, message, detail: object }];
}

function readersOfNothing(source: LiveSource, catalog: Catalog): Finding[] {
  if (source.primary) return [];
  const message = 'It reads a source that has no columns now, and will have those of its progress.';
  return catalog
    .readersOf(source.name)
    .filter(({ kind }) => kind === 'view' || kind === 'materialized-view' || kind === 'sink')
    .map(({ name }) => ({ severity: 'warning', code: 'reads-source', object: formatName(name), message }));
}

/** Pending work is the project's own business. Only what the migration adds to it is a finding. */
function projectFindings(project: ProjectReport | undefined): Finding[] {
  if (!project) return [];
  const { before, after = before } = project;
  const finding = { severity: 'warning', code: 'project-changes' } as const;
  if ('error' in after)
    return [{ ...finding, message: 'The project cannot be planned.', detail: after.error }];
  const touched = (plan: PlanOutcome): string[] =>
    'error' in plan ? [] : plan.steps.map(({ name }) => name);
  const pending = new Set(touched(before));
  const added = [...new Set(touched(after))].filter((name) => !pending.has(name));
  const message = "After the migration, the project's plan also changes these:";
  return added.length > 0 ? [{ ...finding, message, detail: added.join('\n') }] : [];
}

export function verdictOf(findings: readonly Finding[], { sources }: Facts): Verdict {
  if (findings.some(({ severity }) => severity === 'blocker')) return 'blocked';
  if (findings.length > 0) return 'review';
  return sources.some(({ state }) => state === 'migrates') ? 'ready' : 'nothing-to-migrate';
}
