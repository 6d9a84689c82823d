import type { QueryScope } from './context';
import { valueOf } from './expressions';
import { relationFacts } from './from';
import { is, namesIn, sections, split, type Node } from './outline';
import { isConstant, type Facts } from './rows';
import { emptied, selectFacts } from './select';

const NOTHING: Facts = { columns: [], keys: [] };

export function queryFacts(nodes: readonly Node[], outer: QueryScope): Facts {
  const { body, context } = afterCtes(nodes, outer);
  const clauses = new Map(sections(body, ['ORDER', 'LIMIT', 'OFFSET', 'FETCH']));
  const facts = combined(clauses.get('') ?? [], context);
  const [limit] = clauses.get('LIMIT') ?? [];
  if (!is(limit, 'literal')) return facts;
  if (limit.sql === '0') return emptied(facts);
  return limit.sql === '1' ? { ...facts, keys: [[]] } : facts;
}

function afterCtes(
  nodes: readonly Node[],
  outer: QueryScope,
): { body: readonly Node[]; context: QueryScope } {
  const ctes = new Map(outer.ctes);
  const context = { ...outer, ctes };
  const [first] = nodes;
  if (is(first, 'recursion')) {
    for (const { name, columns } of first.bindings)
      ctes.set(name, { columns: columns.map((column) => ({ name: column.name, notNull: false })), keys: [] });
    return { body: nodes.slice(1), context };
  }
  let at = 0;
  while (nodes[at] === (at === 0 ? 'WITH' : ',')) {
    const [name, columnList] = nodes.slice(at + 1, at + 3);
    at = nodes.indexOf('AS', at) + 2;
    const definition = nodes[at - 1];
    if (!is(name, 'identifier') || !is(definition, 'brackets')) break;
    const { columns, keys } = queryFacts(definition.nodes, context);
    const names = namesIn(columnList);
    ctes.set(name.name, {
      columns: columns.map((column, index) => ({ ...column, name: names[index] ?? column.name })),
      keys,
    });
  }
  return { body: nodes.slice(at), context };
}

/** A `UNION` or an `INTERSECT` that removes duplicates is known to give a key, and an `EXCEPT` is not. */
function combined(nodes: readonly Node[], context: QueryScope): Facts {
  const parts = sections(nodes, ['UNION', 'EXCEPT', 'INTERSECT']);
  const operands = parts.map(([, part]) => operand(part[0] === 'ALL' ? part.slice(1) : part, context));
  const [first = NOTHING] = operands;
  if (operands.length === 1) return first;
  const columns = first.columns.map(({ name }, index) => ({
    name,
    notNull: operands.every((facts) => facts.columns[index]?.notNull),
  }));
  const [operator, [quantifier] = []] =
    parts.slice(1).findLast(([word]) => word !== 'INTERSECT') ?? parts.at(-1) ?? [];
  return {
    columns,
    keys: operator !== 'EXCEPT' && quantifier !== 'ALL' ? [columns.map((_, index) => index)] : [],
  };
}

function operand([first, ...rest]: readonly Node[], context: QueryScope): Facts {
  if (first === 'SELECT') return selectFacts(rest, context);
  if (first === 'VALUES') return valuesFacts(rest, context);
  if (is(first, 'relation')) return relationFacts(first.name.id, first.name.parts.at(-1) ?? '', context);
  return is(first, 'brackets') ? queryFacts(first.nodes, context) : NOTHING;
}

/** Each column of constants that are all different is a key. */
function valuesFacts(nodes: readonly Node[], context: QueryScope): Facts {
  const rows = nodes
    .filter((node) => is(node, 'brackets'))
    .map((row) => split(row.nodes).map((item) => valueOf(item, context)));
  const columns = (rows[0] ?? []).map((_, index) => rows.flatMap((row) => row[index] ?? []));
  const keys = columns.flatMap((values, index) =>
    new Set(values.map(({ id }) => id).filter(isConstant)).size === rows.length ? [[index]] : [],
  );
  return {
    columns: columns.map((values, index) => ({
      name: `column${index + 1}`,
      notNull: values.every(({ notNull }) => notNull),
    })),
    keys: rows.length === 1 ? [[]] : keys,
  };
}
