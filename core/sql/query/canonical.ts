import { KeptForms } from '../../kept-forms';
import type { Phrase, Term } from '../ast/phrase';
import { builtinFunctionName, canonicalDataType, IMPLICIT_SCHEMAS } from '../builtins';
import { render } from '../print/render';
import { spell } from '../print/terms';
import { MANY_QUERIES, Memo } from './memo';
import { parseExpression, parseQuery } from './parsed';
import { isCte, seesCte } from './scope';
import { hasLocalQualifier, withoutSuffix } from './local-names';

/**
 * One spelling for a query as its author wrote it and as the server stores it. The parser already makes the
 * server's own rewrites, which leaves what the server adds when it resolves names: ids, and the schemas of
 * builtins. The names of users' relations and types are kept, so retarget both sides alike first.
 */
export function canonicalQuery(sql: string): string {
  return knownCanonicalForms.get(sql);
}

export const knownCanonicalForms = new Memo(
  MANY_QUERIES,
  (sql) => canonicalForm(parseQuery(sql).phrase),
  new KeptForms<string>('canonical'),
);

/**
 * The canonical form with CTEs and table aliases numbered, so that what a query calls them is no difference.
 * A name that may also be a column's, or stand for a whole row, is kept.
 */
export function numberedQuery(sql: string): string {
  const { phrase, terms } = parseQuery(sql);
  const kept = new Set(
    terms
      .flatMap((term) =>
        term.type === 'column' && term.qualifier.length === 0
          ? (term.column ?? [])
          : term.type === 'identifier' && !term.defines
            ? term.name
            : [],
      )
      .map(withoutSuffix),
  );
  const defined = terms.flatMap((term) =>
    term.type === 'identifier' && term.defines === 'range' ? term.name : [],
  );
  // No identifier holds a NUL.
  const numbers = new Map(
    [...new Set(defined)]
      .filter((name) => !kept.has(withoutSuffix(name)))
      .map((name, index) => [name, `\0${index}`]),
  );
  const numbered = (name: string): string => numbers.get(name) ?? name;
  return canonicalForm(phrase, (term) => {
    if (term.type === 'identifier' && term.defines === 'range') return { ...term, name: numbered(term.name) };
    if (term.type === 'relation' && isCte(term))
      return { ...term, name: { type: 'item', parts: term.name.parts.map(numbered) } };
    return term.type === 'column' && hasLocalQualifier(term)
      ? { ...term, qualifier: term.qualifier.map(numbered) }
      : term;
  });
}

export function canonicalExpression(sql: string): string {
  return canonicalForm(parseExpression(sql).phrase);
}

export function canonicalForm(phrase: Phrase, substitute = (term: Term): Term => term): string {
  return render(phrase, 'stored', (term) => canonical(substitute(term)));
}

function canonical(term: Term): Phrase {
  switch (term.type) {
    case 'identifier':
      return { ...term, name: withoutSuffix(term.name) };
    case 'column':
      return {
        ...term,
        qualifier: term.qualifier.map(withoutSuffix),
        column: term.column && withoutSuffix(term.column),
      };
    // Releases differ in the parentheses that they add, so only the grouping counts.
    case 'parentheses':
      return term.subquery ? term : [term.content];
    case 'operation':
    case 'compound':
    case 'cast':
    case 'subscript':
      return ['(', spell(term, 'stored'), ')'];
    case 'field':
      return ['(', term.value, ').', term.name];
    case 'call':
      return { ...term, name: { type: 'item', parts: canonicalFunction(builtinFunctionName(term.name)) } };
    case 'data-type':
      return { ...term, dataType: canonicalDataType(term.dataType) };
    case 'relation': {
      const { parts } = term.name;
      const name = parts.at(-1) ?? '';
      const implicit = IMPLICIT_SCHEMAS.includes(parts.at(-2) ?? '') && !seesCte(term.scope, name);
      return {
        ...term,
        name: { type: 'item', parts: implicit || parts.length === 1 ? [withoutSuffix(name)] : parts },
      };
    }
    default:
      return term;
  }
}

/** Which system schema holds a function is the server's business, and has changed between releases. */
function canonicalFunction(parts: readonly string[]): readonly string[] {
  return /^(mz|pg)_/.test(parts[0] ?? '') ? parts.slice(1) : parts;
}
