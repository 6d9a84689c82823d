import { isDeepStrictEqual } from 'node:util';
import type { QueryScope } from './context';
import { valueOf } from './expressions';
import { is, outline, split, unwrapped, type Node } from './outline';
import { equated, isConstant, withNotNull, type Rows, type Value } from './rows';

const TEMPORAL_OPERATORS = ['=', '<', '<=', '>', '>='];

/** The rows that pass a `WHERE`, a `HAVING` or the `ON` of an inner join. */
export function filtered(rows: Rows, condition: readonly Node[], context: QueryScope): Rows {
  return conjuncts(condition).reduce(
    (left, predicate) => passing(left, predicate, { ...context, ranges: [left.columns, ...context.ranges] }),
    rows,
  );
}

export function isFalse(condition: readonly Node[]): boolean {
  return conjuncts(condition).some(([only]) => is(only, 'literal') && only.sql === 'false');
}

function conjuncts(condition: readonly Node[]): (readonly Node[])[] {
  const nodes = unwrapped(condition);
  if (nodes.length === 0) return [];
  if (!nodes.includes('AND') || nodes.includes('BETWEEN')) return [nodes];
  return split(nodes, 'AND').flatMap(conjuncts);
}

function passing(rows: Rows, predicate: readonly Node[], context: QueryScope): Rows {
  const value = valueOf(predicate, context);
  const operands = comparedIn(predicate).map((operand) => valueOf(operand, context));
  const temporal = operands.filter(({ isTemporal }) => isTemporal);
  if (value.isTemporal && (temporal.length !== 1 || !isNow(temporal[0]))) context.onBadTemporalFilter();

  const [first, second] = predicate;
  // The server plans `NOT EXISTS` as a union, which has no keys.
  if (first === 'NOT' && second === 'EXISTS')
    return { ...rows, inputs: rows.inputs.map((input) => ({ ...input, keys: [] })) };
  const subject = requiredBy(predicate);
  const tested = subject ? [valueOf([subject], context)] : operands;
  const known = withNotNull(
    rows,
    [value, ...tested].flatMap(({ nullWith }) => nullWith),
  );
  if (!is(first, 'operation') || first.operator !== '=' || predicate.length > 1) return known;
  const [left = '', right = ''] = operands.map(({ id }) => id);
  const isColumn = (id: string): boolean =>
    !isConstant(id) && rows.columns.some((column) => column.id === id);
  if (isColumn(right) && (isColumn(left) || isConstant(left))) return equated(known, right, left);
  return isColumn(left) && isConstant(right) ? equated(known, left, right) : known;
}

/** The `x` of `x IS NOT NULL`, `NOT (x IS NULL)` or `x IN (SELECT …)`. */
function requiredBy([first, ...rest]: readonly Node[]): Node | undefined {
  if (first === 'NOT') {
    const [subject, ...words] = unwrapped(rest);
    return isDeepStrictEqual(words, ['IS', 'NULL']) ? subject : undefined;
  }
  const [word, list] = rest;
  const isInQuery = word === 'IN' && is(list, 'brackets') && list.nodes.includes('SELECT');
  return isInQuery || isDeepStrictEqual(rest, ['IS', 'NOT', 'NULL']) ? first : undefined;
}

/** `mz_now()` itself, which may have come through a subquery. */
function isNow(value: Value | undefined): boolean {
  return value?.id.startsWith('#') === true;
}

/** The operands of a comparison or a `BETWEEN`. */
function comparedIn(predicate: readonly Node[]): Node[][] {
  const [first, second] = predicate;
  if (second === 'BETWEEN') return split(predicate, 'BETWEEN').flatMap((part) => split(part, 'AND'));
  if (predicate.length > 1 || !is(first, 'operation') || !TEMPORAL_OPERATORS.includes(first.operator))
    return [];
  return [outline(first.left ?? []), outline(first.right)];
}
