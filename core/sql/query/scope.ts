import type { ColumnReference, Relation } from '../ast/phrase';

/** What a column's qualifier can denote: an entry of a `FROM` list. */
export interface Range {
  readonly name: string;
  /** Set when the range takes its name from a relation, for want of an alias. */
  readonly relation?: Relation;
  /** The select list that gives it its columns, where that is in this query. */
  readonly select?: Scope;
}

/** An entry of a select list: its alias, the column or `t.*` that it consists of, `*`, or another expression. */
export type Output = { readonly alias: string } | ColumnReference | 'star' | 'expression';

/** The parser fills the lists as it goes, since a name may be used before the place that defines it. */
export interface Scope {
  readonly outer?: Scope;
  readonly ctes?: string[];
  /** The select list that gives the one CTE of this scope its columns. */
  readonly cte?: Scope;
  readonly ranges?: Range[];
  readonly outputs?: Output[];
}

export function seesCte(scope: Scope, name: string): boolean {
  for (let current: Scope | undefined = scope; current; current = current.outer)
    if (current.ctes?.includes(name)) return true;
  return false;
}

/** The select list of the CTE that a relation names. */
export function selectOf({ name: { parts }, scope }: Relation): Scope | undefined {
  const [name = ''] = parts;
  for (let current: Scope | undefined = scope; current && parts.length === 1; current = current.outer)
    if (current.ctes?.includes(name)) return current.cte;
  return undefined;
}

export function isCte({ name: { parts }, scope }: Relation): boolean {
  return parts.length === 1 && parts.every((name) => seesCte(scope, name));
}

/** How many trailing parts two names share; none if they disagree on a part that both have. */
function agreement(a: readonly string[], b: readonly string[]): number {
  const length = Math.min(a.length, b.length);
  return a.slice(-length).every((part, index) => part === b[b.length - length + index]) ? length : 0;
}

/** The innermost range that a qualifier denotes. */
export function findRange(scope: Scope, qualifier: readonly string[]): Range | undefined {
  const score = ({ name, relation }: Range): number => agreement(relation?.name.parts ?? [name], qualifier);
  let best: Range | undefined;
  for (let current: Scope | undefined = scope; current && !best; current = current.outer)
    for (const range of current.ranges ?? []) if (score(range) > (best ? score(best) : 0)) best = range;
  return best;
}

/** The unaliased relation whose name a column reference uses. A bare name may stand for a whole row. */
export function relationOf({ qualifier, column, scope }: ColumnReference): Relation | undefined {
  return findRange(scope, qualifier.length > 0 ? qualifier : [column ?? ''])?.relation;
}
