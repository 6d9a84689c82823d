import { count } from '../../../core/printable';
import { GUARDED } from '../../../core/plan/checks/consent';
import type { HazardType } from '../../../core/plan/plan-types';
import { MYSQL_TABLES } from '../../../core/plan/strategies/cutover/costs';
import type { CutoverCost, Holder, NameChange, SourceReport } from '../report';
import { type Block, code, listing, paragraph, type Section, table } from './document';

export function sourceSection(source: SourceReport): Section {
  const { name, connector, names, ids, moved, newTables, cutover } = source;
  const blocks = [
    ...explanation(source),
    ...table(
      ['Name', 'Now', 'Afterwards'],
      names.map((change) => [code(change.name), holder(change.before), outcome(change)]),
    ),
    ...table(
      ['Id', 'Belongs to', 'Will belong to'],
      ids.map(({ id, from, to }) => [code(id), code(from), code(to)]),
    ),
    ...table(
      ['Stays with its id', 'Value', 'Is on', 'Will be on'],
      moved.map(({ what, value, from, to }) => [what, code(value), code(from), code(to)]),
    ),
  ];
  if (moved.length > 0)
    blocks.push(
      paragraph('To put them back:'),
      listing(moved.map(({ restore }) => `${restore};`).join('\n')),
    );
  if (newTables > 0) {
    const moves = `${count(newTables, 'object moves', 'objects move')} from `;
    blocks.push(paragraph(moves, code('max_sources'), ' to ', code('max_tables'), '.'));
  }
  if (connector === 'mysql') blocks.push(paragraph(MYSQL_TABLES));
  return {
    title: [code(name), ` (${connector})`],
    blocks: [...blocks, ...(cutover ? costBlocks(cutover) : [])],
  };
}

function explanation({
  name,
  nameAfter,
  state,
  connector,
  names: [source, progress],
}: SourceReport): Block[] {
  if (state === 'mixed') {
    const line = [
      'It mixes the two syntaxes, which blocks the migration. This is what would happen without that.',
    ];
    return [{ type: 'paragraph', tone: 'bad', line }];
  }
  if (source?.after?.kind !== 'table') return [];
  const blocks = [
    paragraph(
      code(name),
      ' keeps its rows, as a table. The source, with its options, will be ',
      code(nameAfter),
      '.',
    ),
  ];
  if (connector !== 'kafka' || !progress) return blocks;
  const group = [' will end in ', code(progress.before.id), ' and not ', code(source.before.id)];
  return [
    ...blocks,
    paragraph('The id of its consumer group', ...group, ', which lag monitors will notice.'),
  ];
}

function holder({ kind, id }: Holder): string {
  return `${kind} ${id}`;
}

function outcome({ after, leftOut }: NameChange): string {
  if (after) return holder(after);
  return leftOut ? 'not rehearsed' : 'nothing has this name';
}

const COSTS: readonly (readonly [HazardType, verb: string, noun: string, rest?: string])[] = [
  ['snapshot', 'read', 'upstream table', ' again'],
  ['drops-data', 'lose what the upstream no longer retains of', 'table'],
  ['rebuilds-undeclared', 'rebuild', 'reader'],
  ['rehydrates', 'rehydrate', 'dataflow'],
  ['interrupts', 'interrupt', 'name'],
  ['sink-diverges', 'repoint or recreate', 'sink'],
];

function costBlocks(cost: CutoverCost): Block[] {
  if ('refused' in cost) return [paragraph('A cutover is not possible instead:'), listing(cost.refused)];
  const { statements, hazards, records, bytes } = cost;
  const size = [records && count(records, 'row'), bytes && megabytes(bytes)].filter(Boolean).join(', ');
  const costs = COSTS.flatMap(([type, verb, noun, rest = '']) => {
    const measure = type === 'snapshot' && size ? ` (${size})` : '';
    return hazards[type] ? `${verb} ${count(hazards[type].length, noun)}${rest}${measure}` : [];
  });
  const list = new Intl.ListFormat('en-US').format([`run ${count(statements, 'statement')}`, ...costs]);
  const consent = [...GUARDED, 'interrupts' as const].filter((type) => hazards[type]);
  const needs = consent.flatMap((type, index) => [index === 0 ? ' It needs consent to ' : ', ', code(type)]);
  return [
    paragraph(
      `A cutover instead would ${list}, with a second source running until it is finished.`,
      ...needs,
      consent.length > 0 ? '.' : '',
    ),
  ];
}

function megabytes(bytes: number): string {
  return `${(bytes / 1e6).toLocaleString('en-US', { maximumSignificantDigits: 3 })} MB`;
}
