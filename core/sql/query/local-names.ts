// The server refuses to rename an item while a view uses its name for something else, as dbt's
// `WITH orders AS (SELECT * FROM orders)` does. So views are created with such names changed.
import type { ColumnReference, Term } from '../ast/phrase';
import { tokenize } from '../lexer';
import { printName } from '../print/terms';
import { columnsOf, isLocalColumn } from './columns';
import { type Parsed, parseQuery, parseSelect } from './parsed';
import { findRange, isCte } from './scope';
import { splice, type Splice } from './splice';

const LOCAL_SUFFIX = '__hw_local';
const MAX_NAME_BYTES = 255;

export interface ViewText {
  readonly query: string;
  /** The list in `CREATE VIEW name (…)`. */
  readonly columnNames: readonly string[];
}

/**
 * The same view, with its CTEs, aliases and computed columns renamed wherever they are spelled like one of `names`.
 * Users see the same columns: the view's column list gives them their names back. A name stays where that is not sure.
 */
export function withLocalNames<T extends ViewText>(view: T, names: readonly string[]): T {
  const clashes = (term: Term): string[] =>
    term.type === 'identifier' && term.defines && names.includes(term.name) ? [term.name] : [];
  const clashing = new Set(parseQuery(view.query).terms.flatMap(clashes));
  if (clashing.size === 0) return view;

  const parsed = parseSelect(view.query);
  const outputs = columnsOf(parsed.select);
  // The server wants a column list to be complete.
  const list =
    view.columnNames.length > 0 || outputs.includes(undefined) ? view.columnNames : outputs.map(String);
  const renamed = new Set(
    [...clashing].filter((name) => (list.length > 0 || !outputs.includes(name)) && canRename(name, parsed)),
  );
  return {
    ...view,
    query: splice(
      parsed,
      parsed.terms.flatMap((term) => edits(term, renamed)),
    ),
    columnNames: list.some((_, index) => renamed.has(outputs[index] ?? '')) ? list : view.columnNames,
  };
}

function canRename(name: string, { sql, terms }: Parsed): boolean {
  const local = name + LOCAL_SUFFIX;
  if (Buffer.byteLength(local) > MAX_NAME_BYTES || sql.includes(local)) return false;
  const roles = terms.flatMap((term) =>
    term.type === 'identifier' && term.name === name ? [term.defines] : [],
  );
  const references = terms.filter((term) => term.type === 'column');
  if (roles.includes(undefined) || !references.every((term) => term.column !== name || isLocalColumn(term)))
    return false;
  return !roles.includes('column') || !(references.some(isWholeRow) || matchesColumnsByName(sql));
}

/** `to_jsonb(t)` and `to_jsonb(t.*)` put the names of columns into the data. */
function isWholeRow(term: ColumnReference): boolean {
  const { qualifier, column, scope } = term;
  if (column === undefined) return !scope.outputs?.includes(term);
  return findRange(scope, [...qualifier, column]) !== undefined && !isLocalColumn(term);
}

/** A natural join matches columns by name, and `TABLE t` and `(row).*` pass them on out of sight. */
function matchesColumnsByName(sql: string): boolean {
  return tokenize(sql).some(
    ({ kind, value }, index, tokens) =>
      (kind === 'keyword' && ['NATURAL', 'TABLE', 'LATERAL', 'RECURSIVE'].includes(value)) ||
      (value === '.' && tokens[index - 1]?.value === ')'),
  );
}

/** Whether a qualifier is the name of a CTE or an alias, and not of a relation in the catalog. */
export function hasLocalQualifier({ qualifier, scope }: ColumnReference): boolean {
  const range = qualifier.length === 1 ? findRange(scope, qualifier) : undefined;
  return range !== undefined && (!range.relation || isCte(range.relation));
}

function edits(term: Term, renamed: ReadonlySet<string>): Splice[] {
  const local = (name: string): string => (renamed.has(name) ? name + LOCAL_SUFFIX : name);
  if (term.type === 'identifier' && term.span && renamed.has(term.name))
    return [{ span: term.span, text: printName([local(term.name)]) }];
  if (term.type === 'relation' && isCte(term) && term.name.parts.some((name) => renamed.has(name)))
    return [{ span: term.span, text: printName(term.name.parts.map(local)) }];
  if (term.type !== 'column') return [];
  const { qualifier, column, span } = term;
  const before = column === undefined ? qualifier : [...qualifier, column];
  const after = [
    ...(hasLocalQualifier(term) ? qualifier.map(local) : qualifier),
    ...(column === undefined ? [] : [local(column)]),
  ];
  if (after.every((part, index) => part === before[index])) return [];
  return [{ span, text: printName(after) + (column === undefined ? '.*' : '') }];
}

export function withoutSuffix(name: string): string {
  return name.endsWith(LOCAL_SUFFIX) ? name.slice(0, -LOCAL_SUFFIX.length) : name;
}

/** Undoes `withLocalNames`, for showing a stored view and for writing it into a project. */
export function asWritten<T extends ViewText>(view: T): T {
  if (!view.query.includes(LOCAL_SUFFIX)) return view;
  const parsed = parseSelect(view.query);
  const outputs = columnsOf(parsed.select);
  const restored = tokenize(view.query)
    .filter(({ kind, value }) => kind === 'identifier' && value.endsWith(LOCAL_SUFFIX))
    .map((span) => {
      const style = view.query[span.start] === '"' ? 'stored' : 'readable';
      return { span, text: printName([withoutSuffix(span.value)], style) };
    });
  const isOurList = outputs.some((name) => name?.endsWith(LOCAL_SUFFIX));
  return {
    ...view,
    query: splice(parsed, restored),
    columnNames: isOurList ? withoutImplied(view) : view.columnNames,
  };
}

/** A view's column list, or nothing if it only repeats what the query says. */
export function withoutImplied({ query, columnNames }: ViewText): readonly string[] {
  const outputs = columnsOf(parseSelect(query).select);
  const isImplied =
    outputs.length === columnNames.length &&
    outputs.every((name, index) => name !== undefined && withoutSuffix(name) === columnNames[index]);
  return isImplied ? [] : columnNames;
}
