import { KeptForms } from '../../kept-forms';
import type { ItemName } from '../ast/parts';
import type { Term } from '../ast/phrase';
import { builtinTypeName } from '../builtins';
import { itemNames } from '../item-names';
import { MANY_QUERIES, Memo } from './memo';
import { parseExpression, parseQuery } from './parsed';
import { isCte } from './scope';

export interface Dependencies {
  /** CTEs are left out. */
  readonly relations: readonly ItemName[];
  readonly types: readonly ItemName[];
  readonly functions: readonly ItemName[];
}

function distinct(names: ItemName[]): ItemName[] {
  if (names.length < 2) return names;
  return [...new Map(names.map((name) => [`${name.id ?? ''}\0${name.parts.join('\0')}`, name])).values()];
}

export function dependenciesOf(terms: readonly Term[]): Dependencies {
  const [relations, types, functions]: [ItemName[], ItemName[], ItemName[]] = [[], [], []];
  for (const term of terms) {
    if (term.type === 'relation' && !isCte(term)) relations.push(term.name);
    else if (term.type === 'data-type') types.push(...itemNames(term.dataType));
    else if (term.type === 'call') functions.push(term.name);
  }
  return { relations: distinct(relations), types: distinct(types), functions: distinct(functions) };
}

export const knownDependencies = new Memo(
  MANY_QUERIES,
  (sql) => dependenciesOf(parseQuery(sql).terms),
  new KeptForms<Dependencies>('dependencies'),
);

function references({ relations, types }: Dependencies): ItemName[] {
  return [...relations, ...types.filter((name) => !builtinTypeName(name))];
}

/** Everything that a query names in the catalog, builtins included, each once. */
export function queryDependencies(sql: string): Dependencies {
  return knownDependencies.get(sql);
}

export function expressionDependencies(sql: string): Dependencies {
  return dependenciesOf(parseExpression(sql).terms);
}

/** The relations that a query reads, then the types of users that it names. */
export function queryReferences(sql: string): ItemName[] {
  return references(queryDependencies(sql));
}

export function expressionReferences(sql: string): ItemName[] {
  return references(expressionDependencies(sql));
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
