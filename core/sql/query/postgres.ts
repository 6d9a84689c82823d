import type { DataType, ItemName } from '../ast/parts';
import type { Call, ColumnReference, Phrase, Relation, Term } from '../ast/phrase';
import { ident, join, words } from '../print/phrases';
import type { Rewrite } from '../print/render';
import { isCte } from './scope';
import { rewriteExpression, rewriteQuery } from './stored';

/** How a Postgres engine spells what a query names. Each gives SQL text, or nothing for the plain spelling. */
export interface PostgresNames {
  relation(name: ItemName, use: { readonly target: boolean }): string;
  type(dataType: DataType): string | undefined;
  function?(parts: readonly string[]): string | undefined;
  /** Asked first about every term. */
  readonly rewrite?: Rewrite;
}

/** Keywords in Postgres, where Materialize has functions that may be called without parentheses. */
export const NILADIC = [
  'current_catalog',
  'current_role',
  'current_schema',
  'current_timestamp',
  'current_user',
  'session_user',
];

/** A query or a write in Postgres's dialect. Lists and maps become calls of `mz_list` and `mz_map`. */
export function postgresQuery(sql: string, names: PostgresNames): string {
  return rewriteQuery(sql, (term) => names.rewrite?.(term) ?? translate(term, names));
}

export function postgresExpression(sql: string, names: PostgresNames): string {
  return rewriteExpression(sql, (term) => names.rewrite?.(term) ?? translate(term, names));
}

function array(items: readonly Phrase[]): Phrase {
  return ['ARRAY[', join(items, ', '), ']'];
}

function translate(term: Term, names: PostgresNames): Phrase | undefined {
  switch (term.type) {
    case 'relation':
      return isCte(term) ? undefined : relation(term, names);
    case 'column':
      return column(term);
    case 'call':
      return call(term, names);
    case 'data-type':
      return names.type(term.dataType);
    case 'cast':
      // In Postgres `-1::text` would negate the text.
      return ['CAST(', term.value, ' AS ', term.to, ')'];
    case 'subscript':
      return { ...term, value: ['(', term.value, ')'] };
    case 'sequence':
      return term.kind === 'LIST' ? ['mz_list(', array(term.items), ')'] : undefined;
    case 'collect':
      return term.kind === 'LIST' ? ['mz_list(ARRAY(', term.query, '))'] : undefined;
    case 'map':
      return [
        'mz_map(',
        array(term.entries.map(([key]) => key)),
        ', ',
        array(term.entries.map(([, value]) => value)),
        ')',
      ];
    case 'hints':
      return '';
    default:
      return undefined;
  }
}

function relation({ name, position, aliased }: Relation, names: PostgresNames): Phrase {
  return words(
    position === 'table' && 'SELECT * FROM',
    names.relation(name, { target: position === 'target' }),
    !aliased && words('AS', ident(name.parts.at(-1) ?? '')),
  );
}

function column(reference: ColumnReference): Phrase {
  const { qualifier, column: name = '' } = reference;
  return qualifier.length === 0 && NILADIC.includes(name)
    ? name
    : { ...reference, qualifier: qualifier.slice(-1) };
}

function call({ name, distinct, args, order, suffix }: Call, names: PostgresNames): Phrase {
  const bare = name.parts.at(-1) ?? '';
  const [needle, haystack] = args;
  if (NILADIC.includes(bare) && args.length === 0) return bare;
  if (bare === 'position' && needle && haystack) return ['position((', needle, ') IN (', haystack, '))'];
  const inside = words(distinct && 'DISTINCT', join(args, ', '), order);
  return words([names.function?.(name.parts) ?? ident(bare), '(', inside, ')'], suffix);
}
