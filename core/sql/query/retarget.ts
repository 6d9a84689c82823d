import type { ItemName } from '../ast/parts';
import type { ColumnReference, Relation, TypeTerm } from '../ast/phrase';
import { builtinTypeName } from '../builtins';
import { itemNames, mapItemNames } from '../item-names';
import type { Span } from '../lexer';
import { printDataType, printName } from '../print/terms';
import { type Parsed, parseExpression, parseQuery } from './parsed';
import { findRange, isCte, relationOf } from './scope';

/** A reference's new name, or nothing to keep it. It is asked about relations and about the types of users. */
export type Retarget = (reference: ItemName) => readonly string[] | undefined;

interface Edit extends Span {
  readonly text: string;
}

interface Move {
  readonly to: readonly string[];
  /** The old name, where it has to stay on as an alias. */
  readonly alias?: string;
}

/**
 * Points a query at other relations and types, and keeps the rest as written. Qualifiers follow their relation
 * (`orders.id` becomes `orders_next.id`), so that the server can later rename it back. `[id AS name]` loses its id.
 */
export function retargetQuery(sql: string, retarget: Retarget): string {
  return retargeted(parseQuery(sql), retarget);
}

export function retargetExpression(sql: string, retarget: Retarget): string {
  return retargeted(parseExpression(sql), retarget);
}

function retargeted({ sql, terms }: Parsed, retarget: Retarget): string {
  const columns = terms.filter((term) => term.type === 'column');
  const moves = new Map<Relation, Move>();
  for (const term of terms) {
    if (term.type !== 'relation' || isCte(term)) continue;
    const to = retarget(term.name) ?? term.name.parts;
    moves.set(term, { to, alias: needsOldName(term, to, columns) ? term.name.parts.at(-1) : undefined });
  }
  return splice(sql, [
    ...[...moves].flatMap(([relation, move]) => relationEdit(relation, move)),
    ...columns.flatMap((column) => qualifierEdit(column, moves)),
    ...terms.flatMap((term) => (term.type === 'data-type' ? typeEdit(term, retarget) : [])),
  ]);
}

function sameParts(a: readonly string[], b: readonly string[]): boolean {
  return a.length === b.length && a.every((part, index) => part === b[index]);
}

/** The old name stays if it may stand for a whole row, or if the new one already denotes something else. */
function needsOldName(
  relation: Relation,
  to: readonly string[],
  columns: readonly ColumnReference[],
): boolean {
  const name = to.slice(-1);
  if (relation.aliased || relation.position !== 'from' || sameParts(name, relation.name.parts.slice(-1)))
    return false;
  return (
    findRange(relation.scope, name) !== undefined ||
    columns.some(
      (column) =>
        relationOf(column) === relation && (column.qualifier.length === 0 || findRange(column.scope, name)),
    )
  );
}

function relationEdit({ name, span }: Relation, { to, alias }: Move): Edit[] {
  if (name.id === undefined && sameParts(name.parts, to)) return [];
  return [{ ...span, text: printName(to) + (alias === undefined ? '' : ` AS ${printName([alias])}`) }];
}

function qualifierEdit(reference: ColumnReference, moves: ReadonlyMap<Relation, Move>): Edit[] {
  const { qualifier, column, span } = reference;
  const relation = qualifier.length > 0 ? relationOf(reference) : undefined;
  const move = relation && moves.get(relation);
  if (!move) return [];
  const to =
    move.alias === undefined
      ? [...qualifier.slice(0, -move.to.length), ...move.to.slice(-qualifier.length)]
      : [move.alias];
  if (sameParts(qualifier, to)) return [];
  return [{ ...span, text: column === undefined ? `${printName(to)}.*` : printName([...to, column]) }];
}

function typeEdit({ dataType, span }: TypeTerm, retarget: Retarget): Edit[] {
  if (!span || itemNames(dataType).every((name) => name.id === undefined && builtinTypeName(name))) return [];
  const moved = mapItemNames(dataType, (name) => ({
    type: 'item',
    parts: (builtinTypeName(name) ? undefined : retarget(name)) ?? name.parts,
  }));
  const text = printDataType(moved);
  return text === printDataType(dataType) ? [] : [{ ...span, text }];
}

/** `FROM"a"b` has no spaces to keep a bare name apart from its neighbours. */
function gap(neighbour: string): string {
  return /[\w$"'\u0080-\uffff]/.test(neighbour) ? ' ' : '';
}

function splice(sql: string, edits: readonly Edit[]): string {
  let result = '';
  let copied = 0;
  for (const { start, end, text } of edits.toSorted((a, b) => a.start - b.start)) {
    result += sql.slice(copied, start) + gap(sql.charAt(start - 1)) + text + gap(sql.charAt(end));
    copied = end;
  }
  return result + sql.slice(copied);
}
