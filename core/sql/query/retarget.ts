import { KeptForms } from '../../kept-forms';
import type { ItemName } from '../ast/parts';
import type { ColumnReference, Relation, Term, TypeTerm } from '../ast/phrase';
import { builtinTypeName } from '../builtins';
import { itemNames, mapItemNames } from '../item-names';
import { printDataType, printName } from '../print/terms';
import { canonicalForm, knownCanonicalForms } from './canonical';
import { type Parsed, parseExpression, parseQuery } from './parsed';
import { dependenciesOf, knownDependencies } from './references';
import { findRange, isCte, relationOf } from './scope';
import { splice, type Splice } from './splice';

/** A reference's new name, or nothing to keep it. It is asked about relations and about the types of users. */
export type Retarget = (reference: ItemName) => readonly string[] | undefined;

interface Edit extends Splice {
  readonly term: Term;
  /** What `text` would parse to, where that is sure to be one term that means the same in any scope. */
  readonly becomes?: Term;
}

interface Move {
  readonly to: readonly string[];
  /** The old name, where it has to stay on as an alias. */
  readonly alias?: string;
}

const keptQuestions = new KeptForms<readonly ItemName[]>('references');
const keptResults = new KeptForms<string>('retargeted');

/**
 * Points a query at other relations and types, and keeps the rest as written. Qualifiers follow their relation
 * (`orders.id` becomes `orders_next.id`), so that the server can later rename it back. `[id AS name]` loses its id.
 */
export function retargetQuery(sql: string, retarget: Retarget): string {
  if (!keptResults.isOpen) return retargeted(sql, retarget);
  // The result rests on the text and on the answers, and which references are asked about rests on the text alone.
  const asked = keptQuestions.remember(sql, () => {
    const references: ItemName[] = [];
    editsOf(parseQuery(sql), (reference) => void references.push(reference));
    return references;
  });
  const answers = asked.map((reference) => retarget(reference));
  return keptResults.remember(JSON.stringify(answers) + sql, () => retargeted(sql, () => answers.shift()));
}

function retargeted(sql: string, retarget: Retarget): string {
  const parsed = parseQuery(sql);
  const edits = editsOf(parsed, retarget);
  const result = splice(parsed, edits);
  if (edits.every(({ becomes }) => becomes)) {
    // A plan goes on to ask just these two things of thousands of results, which so are never parsed.
    const substitutes = new Map(edits.map(({ term, becomes }) => [term, becomes]));
    const substitute = (term: Term): Term => substitutes.get(term) ?? term;
    knownDependencies.set(result, dependenciesOf(parsed.terms.map(substitute)));
    knownCanonicalForms.set(result, canonicalForm(parsed.phrase, substitute));
  }
  return result;
}

export function retargetExpression(sql: string, retarget: Retarget): string {
  const parsed = parseExpression(sql);
  return splice(parsed, editsOf(parsed, retarget));
}

function editsOf({ terms }: Parsed, retarget: Retarget): Edit[] {
  const columns = terms.filter((term) => term.type === 'column');
  const moves = new Map<Relation, Move>();
  for (const term of terms) {
    if (term.type !== 'relation' || isCte(term)) continue;
    const to = retarget(term.name) ?? term.name.parts;
    moves.set(term, { to, alias: needsOldName(term, to, columns) ? term.name.parts.at(-1) : undefined });
  }
  return [
    ...Array.from(moves, ([relation, move]) => relationEdit(relation, move)),
    ...columns.map((column) => qualifierEdit(column, moves)),
    ...terms.filter((term) => term.type === 'data-type').map((term) => typeEdit(term, retarget)),
  ].filter((edit) => edit !== undefined);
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

function relationEdit(term: Relation, { to, alias }: Move): Edit | undefined {
  const { name, span } = term;
  if (name.id === undefined && sameParts(name.parts, to)) return undefined;
  if (alias !== undefined) return { term, span, text: `${printName(to)} AS ${printName([alias])}` };
  // A name of one part may turn out to be a CTE's.
  const becomes: Term | undefined =
    to.length > 1 ? { ...term, name: { type: 'item', parts: to } } : undefined;
  return { term, span, text: printName(to), becomes };
}

function qualifierEdit(term: ColumnReference, moves: ReadonlyMap<Relation, Move>): Edit | undefined {
  const { qualifier, column, span } = term;
  const relation = qualifier.length > 0 ? relationOf(term) : undefined;
  const move = relation && moves.get(relation);
  if (!move) return undefined;
  const to =
    move.alias === undefined
      ? [...qualifier.slice(0, -move.to.length), ...move.to.slice(-qualifier.length)]
      : [move.alias];
  if (sameParts(qualifier, to)) return undefined;
  const text = column === undefined ? `${printName(to)}.*` : printName([...to, column]);
  return { term, span, text, becomes: { ...term, qualifier: to } };
}

function typeEdit(term: TypeTerm, retarget: Retarget): Edit | undefined {
  const { dataType, span } = term;
  if (!span || itemNames(dataType).every((name) => name.id === undefined && builtinTypeName(name)))
    return undefined;
  const moved = mapItemNames(dataType, (name) => ({
    type: 'item',
    parts: (builtinTypeName(name) ? undefined : retarget(name)) ?? name.parts,
  }));
  const text = printDataType(moved);
  if (text === printDataType(dataType)) return undefined;
  // The parser reads some bare names as others: `int` is `int4`.
  const isQualified = itemNames(moved).every(({ parts }) => parts.length > 1);
  return { term, span, text, becomes: isQualified ? { ...term, dataType: moved } : undefined };
}
