import { isDeepStrictEqual } from 'node:util';
import {
  NILADIC,
  printDataType,
  type Call,
  type ColumnReference,
  type Phrase,
  type Term,
} from '../../core/sql';
import { asBuiltinType } from '../catalog/types';
import type { QueryScope } from './context';
import {
  COLLECTING_AGGREGATES,
  MAY_BE_NULL,
  NEVER_NULL,
  PLAIN_AGGREGATES,
  STATISTICS,
  TABLE_FUNCTIONS,
} from './functions';
import { is, outline, sections, split, unwrapped, type Node } from './outline';
import { CONSTANT, isConstant, newId, type Value } from './rows';

const UNNAMED = '?column?';
const LOSSLESS_CASTS = /^(int[248] (int8|text)|uuid text)$/;

/** What is known of an expression's value. */
export function valueOf(written: readonly Node[], context: QueryScope): Value {
  const nodes = unwrapped(written);
  const [first, second] = nodes;
  const values = (parts: readonly Node[][]): Value[] => parts.map((part) => valueOf(part, context));
  if (first === 'EXISTS') {
    context.select?.found.add('exists');
    return opaque('exists', true);
  }
  if (first === 'ROW' && is(second, 'brackets')) return computed('row', values(split(second.nodes)), true);
  if (nodes.length > 1) return compound(nodes, context);
  if (is(first, 'case')) return branches(first.nodes, context);
  return typeof first === 'object' && !('nodes' in first)
    ? termValue(first, context)
    : opaque(UNNAMED, false);
}

function termValue(term: Term, context: QueryScope): Value {
  const of = (phrase: Phrase): Value => valueOf(outline(phrase), context);
  switch (term.type) {
    case 'literal':
      return { id: CONSTANT + term.sql, name: UNNAMED, notNull: term.sql !== 'NULL', nullWith: [] };
    case 'column':
      return columnValue(term, context);
    case 'call':
      return callValue(term, context);
    case 'cast': {
      const value = of(term.value);
      if (isDeepStrictEqual(value.dataType, term.to.dataType)) return value;
      const cast = { ...strict(printDataType(term.to.dataType), [value]), name: value.name };
      const [from, to] = [value.dataType, term.to.dataType].map((type) => type && asBuiltinType(type)?.name);
      return LOSSLESS_CASTS.test(`${from ?? ''} ${to ?? ''}`) ? { ...cast, uniqueWith: value.id } : cast;
    }
    case 'operation': {
      const operands = [term.left ?? [], term.right].filter((operand) => outline(operand).length > 0).map(of);
      const value = strict(term.operator, operands);
      return { ...value, name: UNNAMED, notNull: value.notNull && !MAY_BE_NULL.has(term.operator) };
    }
    case 'conditional': {
      const args = term.args.map(of);
      const known = args.filter(({ notNull }) => notNull).length;
      const notNull = term.name === 'COALESCE' ? known > 0 : term.name !== 'NULLIF' && known === args.length;
      return computed(term.name.toLowerCase(), args, notNull);
    }
    case 'sequence':
      return computed(term.kind.toLowerCase(), term.items.map(of), true);
    case 'map':
      return opaque('map', true);
    case 'parentheses':
      return opaque(context.subquery(outline(term.content), context).columns[0]?.name ?? UNNAMED, false);
    case 'field': {
      const [name] = outline(term.name);
      return opaque(is(name, 'identifier') ? name.name : UNNAMED, false);
    }
    case 'subscript':
      return opaque(of(term.value).name, false);
    default:
      return opaque(UNNAMED, false);
  }
}

function columnValue({ qualifier, column = '' }: ColumnReference, { ranges }: QueryScope): Value {
  const range = qualifier.at(-1);
  for (const columns of ranges) {
    const found = columns.find(
      (one) => one.name === column && (range === undefined ? !one.isMerged : one.range === range),
    );
    if (found) return found;
  }
  return opaque(column, NILADIC.includes(column));
}

function callValue(call: Call, context: QueryScope): Value {
  const name = call.name.parts.at(-1) ?? '';
  const args = call.args.map((argument) => valueOf(outline(argument), context));
  const suffix = outline(call.suffix ?? []);
  const { isGrouped = false, found } = context.select ?? {};
  if (suffix.includes('OVER')) {
    found?.add('window');
    return opaque(name, false);
  }
  if (
    name === 'count' ||
    [PLAIN_AGGREGATES, COLLECTING_AGGREGATES, STATISTICS].some((kind) => kind.has(name))
  ) {
    found?.add('aggregate');
    const hasValues =
      isGrouped &&
      suffix.length === 0 &&
      !STATISTICS.has(name) &&
      (COLLECTING_AGGREGATES.has(name) || args[0]?.notNull === true);
    return opaque(name, name === 'count' || hasValues);
  }
  const columns = TABLE_FUNCTIONS.get(name);
  if (columns) {
    found?.add('table function');
    return opaque(name, !columns[0]?.endsWith('?'));
  }
  if (name === 'mz_now') return { ...opaque(name, true), isTemporal: true };
  if (name === 'concat_ws') return computed(name, args, args[0]?.notNull === true);
  if (NEVER_NULL.has(name)) return computed(name, args, true);
  const value = strict(name, args);
  return { ...value, notNull: value.notNull && !MAY_BE_NULL.has(name) };
}

/** `AND`, `OR`, `NOT`, `IS`, `IN`, `BETWEEN` and `LIKE`. */
function compound(nodes: readonly Node[], context: QueryScope): Value {
  const words = nodes.filter(
    (node) => typeof node === 'string' && !['EXISTS', 'ROW'].includes(node),
  ) as string[];
  const operands = sections(nodes, words)
    .flatMap(([word, [first, ...rest]]) => {
      if (first === undefined) return [];
      return word === 'IN' && is(first, 'brackets') ? split(first.nodes) : [[first, ...rest]];
    })
    .map((operand) => valueOf(operand, context));
  const label = words.join(' ');
  const value =
    words.includes('IS') && !words.includes('DISTINCT')
      ? computed(label, operands, true)
      : strict(label, operands);
  // `NULL OR true` is true, and `NULL AND false` is false.
  const isStrict = !words.some((word) => ['AND', 'OR', 'IN', 'DISTINCT'].includes(word));
  return { ...value, name: UNNAMED, nullWith: isStrict ? value.nullWith : [] };
}

function branches(nodes: readonly Node[], context: QueryScope): Value {
  const parts = sections(nodes, ['WHEN', 'THEN', 'ELSE'])
    .filter(([, part]) => part.length > 0)
    .map(([word, part]) => ({ word, value: valueOf(part, context) }));
  const results = parts.filter(({ word }) => word === 'THEN' || word === 'ELSE');
  const notNull = results.at(-1)?.word === 'ELSE' && results.every(({ value }) => value.notNull);
  return computed(
    'case',
    parts.map(({ value }) => value),
    notNull,
  );
}

function computed(name: string, args: readonly Value[], notNull: boolean): Value {
  const ids = args.map(({ id }) => id);
  const id = `${ids.every(isConstant) ? CONSTANT : ''}${name}(${ids.join()})`;
  return { id, name, notNull, nullWith: [], isTemporal: args.some(({ isTemporal }) => isTemporal) };
}

/** A function that is NULL exactly when an argument is. */
function strict(name: string, args: readonly Value[]): Value {
  return {
    ...computed(
      name,
      args,
      args.every(({ notNull }) => notNull),
    ),
    nullWith: args.flatMap(({ nullWith }) => nullWith),
  };
}

/** A value that is not known to equal any other. */
function opaque(name: string, notNull: boolean): Value {
  return { id: newId(), name, notNull, nullWith: [] };
}
