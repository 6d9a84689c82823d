import type { Phrase, Term } from '../ast/phrase';
import { builtinFunctionName, canonicalDataType, IMPLICIT_SCHEMAS } from '../builtins';
import { render } from '../print/render';
import { spell } from '../print/terms';
import { MANY_QUERIES, Memo } from './memo';
import { parseExpression, parseQuery } from './parsed';
import { seesCte } from './scope';

/**
 * One spelling for a query as its author wrote it and as the server stores it. The parser already makes the
 * server's own rewrites, which leaves what the server adds when it resolves names: ids, and the schemas of
 * builtins. The names of users' relations and types are kept, so retarget both sides alike first.
 */
export function canonicalQuery(sql: string): string {
  return knownCanonicalForms.get(sql);
}

export const knownCanonicalForms = new Memo(MANY_QUERIES, (sql) => canonicalForm(parseQuery(sql).phrase));

export function canonicalExpression(sql: string): string {
  return canonicalForm(parseExpression(sql).phrase);
}

export function canonicalForm(phrase: Phrase, substitute = (term: Term): Term => term): string {
  return render(phrase, 'stored', (term) => canonical(substitute(term)));
}

function canonical(term: Term): Phrase {
  switch (term.type) {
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
      return { ...term, name: { type: 'item', parts: implicit ? [name] : parts } };
    }
    default:
      return term;
  }
}

/** Which system schema holds a function is the server's business, and has changed between releases. */
function canonicalFunction(parts: readonly string[]): readonly string[] {
  return /^(mz|pg)_/.test(parts[0] ?? '') ? parts.slice(1) : parts;
}
