import type { DataType, ItemName } from '../ast/parts';
import type { Phrase, Term } from '../ast/phrase';
import { builtinFunctionName } from '../builtins';
import { render, type Rewrite } from '../print/render';
import type { Style } from '../print/terms';
import { parseExpression, parseQuery } from './parsed';
import { isCte } from './scope';

/** Gives each name as it is to be stored, and throws for one that is unknown. */
export interface Resolver {
  relation(name: ItemName): ItemName;
  type(dataType: DataType): DataType;
  /** By default, a function gains the system schema that holds it. */
  function?(name: ItemName): readonly string[];
}

/** A query in the server's normal form, with any of its terms replaced. */
export function rewriteQuery(sql: string, rewrite: Rewrite, style: Style = 'stored'): string {
  return render(parseQuery(sql).phrase, style, rewrite);
}

export function rewriteExpression(sql: string, rewrite: Rewrite, style: Style = 'stored'): string {
  return render(parseExpression(sql).phrase, style, rewrite);
}

/** A query as the server would store it. */
export function storedQuery(sql: string, resolver: Resolver): string {
  return rewriteQuery(sql, (term) => resolved(term, resolver));
}

export function storedExpression(sql: string, resolver: Resolver): string {
  return rewriteExpression(sql, (term) => resolved(term, resolver));
}

function resolved(term: Term, resolver: Resolver): Phrase | undefined {
  switch (term.type) {
    case 'relation':
      return isCte(term) ? undefined : { ...term, name: resolver.relation(term.name) };
    case 'data-type':
      return { ...term, dataType: resolver.type(term.dataType) };
    case 'call':
      return {
        ...term,
        name: { type: 'item', parts: resolver.function?.(term.name) ?? builtinFunctionName(term.name) },
      };
    default:
      return undefined;
  }
}
