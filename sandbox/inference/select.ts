import type { QueryScope } from './context';
import { valueOf } from './expressions';
import { filtered, isFalse } from './filters';
import { fromList } from './from';
import { is, sections, split, type Node } from './outline';
import {
  keysOfGroups,
  keysOfJoin,
  projected,
  varying,
  type Facts,
  type RangeColumn,
  type Rows,
  type Value,
} from './rows';

const CLAUSES = ['FROM', 'WHERE', 'GROUP', 'HAVING', 'QUALIFY'];

/** `nodes` are those after the word `SELECT`. */
export function selectFacts(nodes: readonly Node[], outer: QueryScope): Facts {
  const clauses = new Map(
    sections(
      nodes.filter((node) => node !== 'BY' && !is(node, 'hints')),
      CLAUSES,
    ),
  );
  const clause = (word: string): Node[] => clauses.get(word) ?? [];
  const select: QueryScope['select'] = { isGrouped: clauses.has('GROUP'), found: new Set() };
  const from = filtered(fromList(clause('FROM'), outer), clause('WHERE'), outer);
  const rows = filtered(from, clause('HAVING'), { ...outer, select });
  const context = { ...outer, select, ranges: [rows.columns, ...outer.ranges] };

  const [first, second, distinctOn] = clause('');
  const isDistinctOn = first === 'DISTINCT' && second === 'ON';
  const outputs = split(clause('').slice(isDistinctOn ? 3 : first === 'DISTINCT' ? 1 : 0)).flatMap((item) =>
    selected(item, rows, context),
  );
  const idsOf = (list: readonly Node[]): string[] =>
    split(list).map((item) => referred(item, outputs, context).id);
  valueOf(clause('QUALIFY'), context);

  let keys = keysOfJoin(rows);
  const isOneGroup = !select.isGrouped && (select.found.has('aggregate') || clauses.has('HAVING'));
  if (select.isGrouped || isOneGroup) keys = keysOfGroups(keys, idsOf(clause('GROUP')));
  if ((['exists', 'window', 'table function'] as const).some((kind) => select.found.has(kind))) keys = [];
  if (isDistinctOn && is(distinctOn, 'brackets')) keys = [...keys, varying(idsOf(distinctOn.nodes))];
  else if (first === 'DISTINCT')
    keys = keysOfGroups(
      keys,
      outputs.map(({ id }) => id),
    );
  // The server packs whole rows into records for a window function, and forgets what it knew of them.
  const facts = projected(
    select.found.has('window') ? outputs.map((output) => ({ ...output, notNull: false })) : outputs,
    keys,
  );
  return isFalse(clause('WHERE')) && !isOneGroup ? emptied(facts) : facts;
}

/** The server knows of rows that it has folded away that none has a NULL, and that no two are alike. */
export function emptied({ columns }: Facts): Facts {
  return { columns: columns.map((column) => ({ ...column, notNull: true })), keys: [[]] };
}

function selected(item: readonly Node[], { columns }: Rows, context: QueryScope): readonly Value[] {
  const [expression = [], [alias] = []] = split(item, 'AS');
  const [first] = expression;
  if (is(first, 'star')) return columns.filter(({ isMerged }) => !isMerged);
  if (is(first, 'column') && first.column === undefined)
    return columns.filter(({ range }) => range === first.qualifier.at(-1));
  const value = valueOf(expression, context);
  return [is(alias, 'identifier') ? { ...value, name: alias.name } : value];
}

/** An entry of `GROUP BY` or `DISTINCT ON`, which may name an output by its position or its alias. */
function referred(item: readonly Node[], outputs: readonly Value[], context: QueryScope): Value {
  const [first] = item;
  const named = (columns: readonly RangeColumn[] = []): Value | undefined =>
    is(first, 'column') && first.qualifier.length === 0
      ? columns.find(({ name }) => name === first.column)
      : undefined;
  const positioned = is(first, 'literal') ? outputs[Number(first.sql) - 1] : undefined;
  return positioned ?? named(context.ranges[0]) ?? named(outputs) ?? valueOf(item, context);
}
