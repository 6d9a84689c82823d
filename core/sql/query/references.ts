import type { ItemName } from '../ast/parts';
import type { Term } from '../ast/phrase';
import { builtinTypeName } from '../builtins';
import { itemNames } from '../item-names';
import { type Parsed, parseExpression, parseQuery } from './parsed';
import { isCte } from './scope';

export interface Dependencies {
  /** CTEs are left out. */
  readonly relations: readonly ItemName[];
  readonly types: readonly ItemName[];
  readonly functions: readonly ItemName[];
}

function distinct(names: readonly ItemName[]): ItemName[] {
  return [...new Map(names.map((name) => [JSON.stringify([name.id, name.parts]), name])).values()];
}

function dependencies({ terms }: Parsed): Dependencies {
  return {
    relations: distinct(
      terms.flatMap((term) => (term.type === 'relation' && !isCte(term) ? [term.name] : [])),
    ),
    types: distinct(terms.flatMap((term) => (term.type === 'data-type' ? itemNames(term.dataType) : []))),
    functions: distinct(terms.flatMap((term) => (term.type === 'call' ? [term.name] : []))),
  };
}

function references(parsed: Parsed): ItemName[] {
  const { relations, types } = dependencies(parsed);
  return [...relations, ...types.filter((name) => !builtinTypeName(name))];
}

/** Everything that a query names in the catalog, builtins included, each once. */
export function queryDependencies(sql: string): Dependencies {
  return dependencies(parseQuery(sql));
}

export function expressionDependencies(sql: string): Dependencies {
  return dependencies(parseExpression(sql));
}

/** The relations that a query reads, then the types of users that it names. */
export function queryReferences(sql: string): ItemName[] {
  return references(parseQuery(sql));
}

export function expressionReferences(sql: string): ItemName[] {
  return references(parseExpression(sql));
}

/** The identifiers that a term itself holds. A call's name is a term inside it. */
export function identifiersOf(term: Term): readonly string[] {
  switch (term.type) {
    case 'identifier':
      return [term.name];
    case 'name':
      return term.parts;
    case 'relation':
      return term.name.parts;
    case 'column':
      return term.column === undefined ? term.qualifier : [...term.qualifier, term.column];
    case 'data-type':
      return itemNames(term.dataType).flatMap(({ parts }) => parts);
    default:
      return [];
  }
}

/** Every identifier of a query, whatever it names. A column that is not among them is read only through `*`. */
export function mentionedIdentifiers(sql: string): Set<string> {
  return new Set(parseQuery(sql).terms.flatMap(identifiersOf));
}

/** Whether any part of a query takes all of a relation's columns: `*`, `t.*` or `TABLE t`, but not `count(*)`. */
export function selectsStar(sql: string): boolean {
  return parseQuery(sql).terms.some(
    (term) =>
      term.type === 'star' ||
      (term.type === 'column' && term.column === undefined) ||
      (term.type === 'relation' && term.position === 'table'),
  );
}
