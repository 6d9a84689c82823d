import type { Span } from '../lexer';
import type { Scope } from '../query/scope';
import type { DataType, ItemName, Option } from './parts';
import type { ShowStatement } from './show';

/**
 * SQL in the server's normal form: fixed text, with a node wherever something is named, typed or spelled in
 * more than one way. Queries and expressions parse to phrases, and statements print through them.
 */
export type Phrase = string | readonly Phrase[] | Layout | Term;

/** A group stays on one line if it fits; otherwise each of its own breaks becomes a new line. */
export type Layout =
  | { readonly type: 'group' | 'indent' | 'one-line'; readonly content: Phrase }
  | { readonly type: 'break'; readonly flat: string };

export type Term =
  | Relation
  | ColumnReference
  | Call
  | TypeTerm
  | Identifier
  /** A name outside a query, or of a collation. */
  | { readonly type: 'name'; readonly parts: readonly string[]; readonly id?: string }
  /** What redaction hides. */
  | { readonly type: 'literal'; readonly sql: string }
  /** `COALESCE`, `GREATEST`, `LEAST` and `NULLIF` are syntax, not functions. */
  | { readonly type: 'conditional'; readonly name: string; readonly args: readonly Phrase[] }
  | { readonly type: 'cast'; readonly value: Phrase; readonly to: TypeTerm }
  | { readonly type: 'operation'; readonly operator: string; readonly left?: Phrase; readonly right: Phrase }
  | { readonly type: 'subscript'; readonly value: Phrase; readonly positions: readonly Phrase[] }
  /** Any other operator with its operands: `AND`, `NOT`, `IS`, `IN`, `BETWEEN`, `LIKE` or `COLLATE`. */
  | { readonly type: 'compound'; readonly content: Phrase }
  /** `(value).name` or `(value).*` */
  | { readonly type: 'field'; readonly value: Phrase; readonly name: Phrase }
  | { readonly type: 'parentheses'; readonly content: Phrase; readonly subquery?: boolean }
  | { readonly type: 'sequence'; readonly kind: 'ARRAY' | 'LIST'; readonly items: readonly Phrase[] }
  | { readonly type: 'map'; readonly entries: readonly (readonly [Phrase, Phrase])[] }
  /** `ARRAY(query)` and its kin. */
  | { readonly type: 'collect'; readonly kind: 'ARRAY' | 'LIST' | 'MAP'; readonly query: Phrase }
  /** The `*` of a select list. */
  | { readonly type: 'star' }
  /** `OPTIONS (…)` */
  | { readonly type: 'hints'; readonly options: readonly Option[] }
  /** `WITH MUTUALLY RECURSIVE …`, up to the body of the query. */
  | { readonly type: 'recursion'; readonly options: readonly Option[]; readonly bindings: readonly Binding[] }
  | { readonly type: 'show'; readonly statement: ShowStatement; readonly sql: string };

/** An alias, a field, or the name of a CTE where it is defined. */
export interface Identifier {
  readonly type: 'identifier';
  readonly name: string;
  /** Set for a name that the query makes up for itself: of a CTE or a table alias, or of an entry of a select list. */
  readonly defines?: 'range' | 'column';
  readonly span?: Span;
}

export interface Relation {
  readonly type: 'relation';
  readonly name: ItemName;
  /** In a `FROM` list, after `TABLE`, or being written to. */
  readonly position: 'from' | 'table' | 'target';
  readonly aliased: boolean;
  readonly span: Span;
  readonly scope: Scope;
}

export interface ColumnReference {
  readonly type: 'column';
  readonly qualifier: readonly string[];
  /** Absent for `qualifier.*`. */
  readonly column?: string;
  readonly span: Span;
  readonly scope: Scope;
}

export interface Call {
  readonly type: 'call';
  readonly name: ItemName;
  readonly distinct: boolean;
  /** The lone argument `*` is that string. */
  readonly args: readonly Phrase[];
  /** `ORDER BY …` inside the parentheses. */
  readonly order?: Phrase;
  /** `FILTER …` and `OVER …`. */
  readonly suffix?: Phrase;
}

export interface TypeTerm {
  readonly type: 'data-type';
  readonly dataType: DataType;
  readonly span?: Span;
}

export interface Binding {
  readonly name: string;
  readonly span: Span;
  readonly columns: readonly { readonly name: string; readonly dataType: TypeTerm }[];
  readonly query: Phrase;
}

const LAYOUTS = new Set(['group', 'indent', 'one-line', 'break']);

export function isList(phrase: unknown): phrase is readonly Phrase[] {
  return Array.isArray(phrase);
}

/** Whether it is a term of one of these types, or of any type when none is given. */
export function isTerm<Type extends Term['type'] = Term['type']>(
  phrase: Phrase,
  ...types: readonly Type[]
): phrase is Extract<Term, { type: Type }> {
  if (typeof phrase === 'string' || isList(phrase) || LAYOUTS.has(phrase.type)) return false;
  return types.length === 0 || types.some((type) => type === phrase.type);
}
