import { count } from '../../../core/printable';
import { PLAN_FORMAT_VERSION } from '../../../core/plan/plan-types';
import { renderPlan } from '../../../core/plan/render/render';
import type { RelationReport } from '../compare/compare';
import type { Finding, MigrationReport, PlanOutcome, ProjectReport, SourceReport, Verdict } from '../report';
import {
  type Block,
  byName,
  code,
  type Line,
  listing,
  paragraph,
  type Section,
  sentence,
  type Span,
  table,
  type Tone,
} from './document';

/** What every format says, besides a section for each source. */
export interface Outline {
  readonly origin: Line;
  readonly verdict: { readonly tone: Tone; readonly title: string; readonly text: string };
  readonly findings: readonly Section[];
  readonly limits: Section;
  /** Those that the migration concerns, with those that need attention first. */
  readonly sources: readonly SourceReport[];
  readonly rest: readonly Section[];
}

export const TITLE = 'Migration preview';
const MOST_DIFFERENCES = 100;

const VERDICTS: Readonly<Record<Verdict, readonly [Tone, string]>> = {
  blocked: ['bad', 'Blocked: the server would never boot again'],
  review: ['warning', 'Review the findings before migrating'],
  ready: ['good', 'Ready to migrate'],
  'nothing-to-migrate': ['good', 'Nothing to migrate'],
};

export function outline(report: MigrationReport): Outline {
  const { server, findings, limits, sources, project, opaque } = report;
  const [tone, title] = VERDICTS[report.verdict];
  const flagged = new Set(findings.map(({ object }) => object));
  const rank = ({ state, name }: SourceReport): number => (state === 'mixed' ? 0 : flagged.has(name) ? 1 : 2);
  const captured = server.capturedAt.replace('T', ' ').replace(/\.\d+Z$/, ' UTC');
  return {
    origin: [code(server.address), `, Materialize ${server.version}, as of ${captured}`],
    verdict: { tone, title, text: summary(report) },
    findings: section('Findings', findings.flatMap(findingBlocks)),
    limits: {
      title: ['Limits'],
      blocks: table(
        ['Limit', 'Now', 'Afterwards', 'Allowed'],
        limits.map(({ name, before, after, limit }) => [
          code(name),
          `${before}`,
          `${after}`,
          `${limit ?? 'unknown'}`,
        ]),
      ),
    },
    sources: sources
      .filter(({ state }) => state !== 'untouched')
      .sort((a, b) => rank(a) - rank(b) || byName(a, b)),
    rest: [
      ...section(
        'Sources that stay as they are',
        table(
          ['Source', 'Connector'],
          sources
            .filter(({ state }) => state === 'untouched')
            .map(({ name, connector }) => [code(name), connector]),
        ),
      ),
      ...(project
        ? section(
            `The ${project.kind === 'hcl' ? 'Terraform' : project.kind} project`,
            projectBlocks(project),
          )
        : []),
      ...section('The catalog, before and after', comparisonBlocks(report)),
      ...section(
        'Objects that headwater cannot read',
        table(
          ['Object', 'Type', 'Why'],
          opaque.map(({ name, type, reason }) => [code(name), code(type), code(reason)]),
        ),
      ),
    ],
  };
}

function section(title: string, blocks: readonly Block[]): Section[] {
  return blocks.length > 0 ? [{ title: [title], blocks }] : [];
}

function summary({ verdict, server, sources, findings }: MigrationReport): string {
  if (verdict === 'nothing-to-migrate') return 'No source here has the old syntax.';
  const blockers = findings.filter(({ severity }) => severity === 'blocker').length;
  const migrating = sources.filter(({ state }) => state === 'migrates').length;
  const tables = sources.reduce((sum, { newTables }) => sum + newTables, 0);
  const flag = server.forcesTables
    ? ' force_source_table_syntax is already on, so it runs at the next restart.'
    : '';
  if (blockers > 0) return `${count(blockers, 'thing')} must be mended before the migration can run.${flag}`;
  return (
    `The migration rewrites ${count(migrating, 'source')} and makes ${count(tables, 'table')} of what holds the data. ` +
    `It reads nothing from upstream again, and rebuilds no view.${flag}`
  );
}

function findingBlocks({ severity, object, message, detail }: Finding): Block[] {
  const line = [...(object === undefined ? [] : [code(object), ': ']), ...sentence(message)];
  return [
    { type: 'paragraph', tone: severity === 'blocker' ? 'bad' : 'warning', line },
    ...(detail === undefined ? [] : [listing(detail)]),
  ];
}

function projectBlocks({ before, after }: ProjectReport): Block[] {
  const shown = (plan: PlanOutcome): Block =>
    listing(
      'error' in plan
        ? plan.error
        : renderPlan(
            { formatVersion: PLAN_FORMAT_VERSION, fingerprint: '', basis: {}, ...plan },
            { verbose: true },
          ),
    );
  return [
    paragraph('Its plan now:'),
    shown(before),
    ...(after
      ? [paragraph('Its plan after the migration:'), shown(after)]
      : [paragraph('It has no plan for afterwards, since the catalog could not be migrated whole.')]),
  ];
}

function comparisonBlocks({ relations }: MigrationReport): Block[] {
  if (relations.length === 0) return [];
  const changed = relations.filter((each) => each.differences.length + each.unexpected.length > 0);
  const surprises = relations.flatMap(({ relation, unexpected }) =>
    unexpected.map(({ row, column, expected, found }) => [
      code(relation),
      code(row),
      columnCell(column),
      ...[expected, found].map(valueCell),
    ]),
  );
  const result =
    surprises.length > 0
      ? `${count(surprises.length, 'difference is', 'differences are')} not as expected`
      : 'Nothing is unexpected';
  return [
    paragraph(
      `${count(relations.length, 'relation')} of the clone were compared, with names in the place of ids. `,
      `${relations.length - changed.length} are the same. ${result}.`,
    ),
    ...table(['Relation', 'Row', 'Column', 'Expected', 'Found'], surprises),
    ...table(
      ['Relation', 'Differences', 'Unexpected', 'What is expected'],
      changed.map((each) => [
        code(each.relation),
        `${each.differences.length}`,
        `${each.unexpected.length}`,
        each.expectation,
      ]),
    ),
  ];
}

/** The differences of one relation, expected or not. Only the page has room for them. */
export function differenceBlocks({ differences, expectation }: RelationReport): Block[] {
  const rows = differences
    .slice(0, MOST_DIFFERENCES)
    .map(({ row, column, before, after }) => [
      code(row),
      columnCell(column),
      valueCell(before),
      valueCell(after),
    ]);
  const more = differences.length - rows.length;
  return [
    paragraph(expectation),
    ...table(['Row', 'Column', 'Now', 'Afterwards'], rows),
    ...(more > 0 ? [paragraph(...sentence(`And ${count(more, 'other')}, which \`--json\` has.`))] : []),
  ];
}

function columnCell(column: string | undefined): Span {
  return column === undefined ? 'the row' : code(column);
}

function valueCell(value: string | null): Span {
  return value === null ? 'nothing' : code(value);
}
