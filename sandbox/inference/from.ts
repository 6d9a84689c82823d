import type { Call } from '../../core/sql';
import type { QueryScope } from './context';
import { filtered } from './filters';
import { TABLE_FUNCTIONS } from './functions';
import { is, namesIn, sections, split, type Node } from './outline';
import {
  equated,
  newId,
  product,
  rowsOf,
  withNotNull,
  type ColumnFacts,
  type Facts,
  type RangeColumn,
  type Rows,
} from './rows';

const JOIN_WORDS = ['NATURAL', 'CROSS', 'LEFT', 'RIGHT', 'FULL', 'JOIN'];
const NOTHING: Rows = { columns: [], inputs: [] };

export function fromList(nodes: readonly Node[], context: QueryScope): Rows {
  return split(nodes).reduce((rows, entry) => product(rows, joined(entry, beside(rows, context))), NOTHING);
}

/** A lateral subquery or a function sees what comes before it. */
function beside({ columns }: Rows, context: QueryScope): QueryScope {
  return { ...context, ranges: [columns, ...context.ranges] };
}

function joined(nodes: readonly Node[], context: QueryScope): Rows {
  let rows = NOTHING;
  let words: string[] = [];
  for (const [word, part] of sections(nodes, JOIN_WORDS)) {
    words.push(word);
    if (part.length === 0) continue;
    const clauses = new Map(sections(part, ['ON', 'USING']));
    const right = table(clauses.get('') ?? [], beside(rows, context));
    const shared = words.includes('NATURAL') ? commonNames(rows, right) : namesIn(clauses.get('USING')?.[0]);
    const side = words.find((one) => ['LEFT', 'RIGHT', 'FULL'].includes(one));
    rows = side
      ? outerJoin(rows, right, side, shared)
      : filtered(innerJoin(rows, right, shared), clauses.get('ON') ?? [], context);
    words = [];
  }
  return rows;
}

function commonNames(left: Rows, right: Rows): string[] {
  return left.columns
    .filter(({ name, isMerged }) => !isMerged && find(right.columns, name))
    .map(({ name }) => name);
}

function find(columns: readonly RangeColumn[], name: string): RangeColumn | undefined {
  return columns.find((column) => column.name === name && !column.isMerged);
}

function innerJoin(left: Rows, right: Rows, shared: readonly string[]): Rows {
  const rows = shared.reduce(
    (all, name) => {
      const [id = '', other = ''] = [left, right].map(({ columns }) => find(columns, name)?.id);
      return equated(withNotNull(all, [id, other]), other, id);
    },
    product(left, right),
  );
  return { ...rows, columns: merged(rows.columns, shared, rows.columns) };
}

/** The server plans one as a union, which has no keys. */
function outerJoin(left: Rows, right: Rows, side: string, shared: readonly string[]): Rows {
  const padded = ({ columns }: Rows): RangeColumn[] =>
    columns.map((column) => {
      const id = newId();
      return { ...column, id, nullWith: [id], notNull: false };
    });
  const lefts = side === 'LEFT' ? left.columns : padded(left);
  const rights = side === 'RIGHT' ? right.columns : padded(right);
  const columns = merged([...lefts, ...rights], shared, side === 'RIGHT' ? rights : lefts);
  return { columns, inputs: [{ ids: columns.map(({ id }) => id), keys: [] }] };
}

/** `USING` puts one column of each name first, which it takes from `preferred`. */
function merged(
  columns: readonly RangeColumn[],
  shared: readonly string[],
  preferred: readonly RangeColumn[],
): RangeColumn[] {
  return [
    ...shared
      .flatMap((name) => find(preferred, name) ?? [])
      .map((column) => ({ ...column, range: undefined })),
    ...columns.map((column) => (shared.includes(column.name) ? { ...column, isMerged: true } : column)),
  ];
}

function table(written: readonly Node[], context: QueryScope): Rows {
  const clauses = new Map(
    sections(
      written.filter((node) => node !== 'LATERAL'),
      ['AS'],
    ),
  );
  const [source, ...suffix] = clauses.get('') ?? [];
  const [alias, columnList] = clauses.get('AS') ?? [];
  const range = is(alias, 'identifier') ? alias.name : undefined;
  const named = (facts: Facts, name?: string): Rows => rowsOf(facts, range ?? name, namesIn(columnList));
  if (is(source, 'relation')) {
    const { id, parts } = source.name;
    return named(relationFacts(id, parts.at(-1) ?? '', context), parts.at(-1));
  }
  if (is(source, 'brackets')) {
    if (!source.nodes.includes('JOIN') || source.nodes.includes('SELECT'))
      return named(context.subquery(source.nodes, context));
    const rows = joined(source.nodes, context);
    return range === undefined
      ? rows
      : { ...rows, columns: rows.columns.map((column) => ({ ...column, range })) };
  }
  const calls = is(source, 'call')
    ? [source]
    : suffix.flatMap((node) => (is(node, 'brackets') ? node.nodes : [])).filter((node) => is(node, 'call'));
  const columns = calls.flatMap((call) => functionColumns(call, calls.length === 1 ? range : undefined));
  if (suffix.includes('ORDINALITY')) columns.push({ name: 'ordinality', notNull: true });
  return named({ columns, keys: [] }, calls[0]?.name.parts.at(-1));
}

export function relationFacts(id: string | undefined, name: string, context: QueryScope): Facts {
  return id === undefined ? (context.ctes.get(name) ?? { columns: [], keys: [] }) : context.relation(id);
}

function functionColumns(call: Call, alias: string | undefined): ColumnFacts[] {
  const name = call.name.parts.at(-1) ?? '';
  return (TABLE_FUNCTIONS.get(name) ?? ['?']).map((column) => ({
    name: column.replace('?', '') || (alias ?? name),
    notNull: !column.endsWith('?'),
  }));
}
