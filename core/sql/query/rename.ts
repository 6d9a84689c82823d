import type { ItemName } from '../ast/parts';
import type { Term } from '../ast/phrase';
import { builtinFunctionName, builtinTypeName } from '../builtins';
import { HeadwaterError } from '../../errors';
import { itemNames, mapItemNames } from '../item-names';
import type { Rewrite } from '../print/render';
import { parseQuery } from './parsed';
import { rewriteExpression, rewriteQuery } from './stored';

type Parts = readonly string[];

/** The server renames by spelling alone, and refuses wherever that could mislead. The message is in its words. */
export class RenameError extends HeadwaterError {
  override name = 'RenameError';
}

/** The names of catalog items in a term, as the server stores them. */
function itemsOf(term: Term): Parts[] {
  if (term.type === 'relation') return [term.name.parts];
  if (term.type === 'call') return [builtinFunctionName(term.name)];
  if (term.type === 'name') return [term.parts];
  if (term.type !== 'data-type') return [];
  return itemNames(term.dataType).map((name) => builtinTypeName(name) ?? name.parts);
}

function misuse(term: Term, name: string): string | undefined {
  if (term.type === 'column') return term.column === name ? 'column' : undefined;
  if (term.type === 'identifier') return term.name === name ? 'alias or column' : undefined;
  const misplaced = (parts: Parts): boolean =>
    parts.includes(name) && !(parts.length === 3 && parts[2] === name);
  return itemsOf(term).some(misplaced) ? 'database, schema, or function' : undefined;
}

function mentions(term: Term, name: string): boolean {
  if (term.type === 'column') return term.column === name || term.qualifier.includes(name);
  return term.type === 'identifier'
    ? term.name === name
    : itemsOf(term).some((parts) => parts.includes(name));
}

/** How many parts it takes to tell this item from the others of its name in the query. */
function partsNeeded(terms: readonly Term[], name: string): number {
  const namesakes = terms.flatMap(itemsOf).filter((parts) => parts.length === 3 && parts[2] === name);
  const schemas = new Set(namesakes.map(([, schema]) => schema));
  if (new Set(namesakes.map((parts) => JSON.stringify(parts))).size > schemas.size) return 3;
  return schemas.size > 1 ? 2 : 1;
}

/** Why the server would refuse to rename `from` while this query, whose references are whole, is stored. */
export function renameConflict(sql: string, from: Parts, to: string): string | undefined {
  const { terms } = parseQuery(sql);
  const name = from.at(-1) ?? '';
  // Of several reasons, the server gives the last.
  for (const term of terms.toReversed()) {
    const other = misuse(term, name);
    if (other) return `"${name}" potentially used ambiguously as item and ${other}`;
    if (mentions(term, to)) {
      return `found reference to "${to}"; cannot rename "${name}" to any identity used in any existing view definitions`;
    }
  }
  const needed = partsNeeded(terms, name);
  const tooShort = (term: Term): boolean =>
    term.type === 'column' && term.qualifier.includes(name) && term.qualifier.lastIndexOf(name) + 1 < needed;
  return terms.some(tooShort) ? `"${name}" is not sufficiently qualified to support renaming` : undefined;
}

function renaming(rename: (parts: Parts) => Parts): Rewrite {
  const renamed = (name: ItemName): ItemName => ({ ...name, parts: rename(name.parts) });
  return (term) => {
    if (term.type === 'column') return { ...term, qualifier: rename(term.qualifier) };
    if (term.type === 'relation') return { ...term, name: renamed(term.name) };
    return term.type === 'data-type'
      ? { ...term, dataType: mapItemNames(term.dataType, renamed) }
      : undefined;
  };
}

/** A stored query after `ALTER … RENAME`. Throws a `RenameError` for a conflict. */
export function renameInQuery(sql: string, from: Parts, to: string): string {
  const conflict = renameConflict(sql, from, to);
  if (conflict) throw new RenameError(conflict);
  const ending = from.slice(-partsNeeded(parseQuery(sql).terms, from.at(-1) ?? ''));
  const matches = (parts: Parts): boolean =>
    ending.every((part, index) => part === parts.at(index - ending.length));
  return rewriteQuery(
    sql,
    renaming((parts) => (matches(parts) ? parts.with(-1, to) : parts)),
  );
}

function renamingSchema([database, schema]: Parts, to: string): Rewrite {
  return renaming((parts) => {
    if (parts.length === 2 && parts[0] === schema) {
      throw new RenameError(`ambiguous reference to schema named ${parts[0] ?? ''}`);
    }
    return parts.length === 3 && parts[0] === database && parts[1] === schema ? parts.with(1, to) : parts;
  });
}

/** A stored query after the schema `[database, schema]` is renamed. Throws a `RenameError` for `schema.t.column`. */
export function renameSchemaInQuery(sql: string, from: Parts, to: string): string {
  return rewriteQuery(sql, renamingSchema(from, to));
}

export function renameSchemaInExpression(sql: string, from: Parts, to: string): string {
  return rewriteExpression(sql, renamingSchema(from, to));
}
