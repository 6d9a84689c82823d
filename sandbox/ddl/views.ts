import { parseQuery, quoteIdentifier, rewriteQuery, tokenize } from '../../core/sql';
import type { Column, CreateMaterializedView, CreateView, Option, Term } from '../../core/sql';
import { isRelation } from '../catalog/definition';
import type { ItemEntry } from '../catalog/entries';
import { isBuiltin } from '../catalog/entries';
import { fullName, kindInWords } from '../catalog/names';
import { firstRepeat, valueText } from '../catalog/options';
import { requireFeature } from '../catalog/parameters';
import { resolveDataType, resolveQuery } from '../catalog/queries';
import { fail } from '../catalog/sql-error';
import { infer, withFacts } from '../inference';
import { checkCollectionOptions } from './collection-options';
import type { Draft } from './context';
import { SINCE } from './context';
import { requireNoDependents } from './drop';
import { requireControl, requireKind, resolveObject } from './lookup';
import { requireMaterializable } from './materializable';
import { addItem, bindCluster, nameColumns, refuseColumnCount } from './new-item';
import { claim, occupant, placeOf } from './places';
import type { Place } from './places';
import { planRefresh } from './refresh';
import { removeWithDependents } from './remove';
import { planReplacement } from './replacements';

type ViewType = 'view' | 'materialized-view';

export interface Body extends Required<Pick<ItemEntry, 'columns' | 'keys'>> {
  readonly query: string;
  readonly inputs: readonly ItemEntry[];
}

export async function createView(draft: Draft, statement: CreateView): Promise<void> {
  const place = placeOf(draft, statement.name, statement.temporary);
  const body = await planBody(draft, 'view', place, statement);
  if (!makeRoom(draft, 'view', place, statement, body)) return;
  const view = addItem(draft, place, 'view', { ...statement, query: body.query }, body.columns);
  draft.catalog.put({ ...view, keys: body.keys });
}

export async function createMaterializedView(draft: Draft, statement: CreateMaterializedView): Promise<void> {
  const type = 'materialized-view';
  const place = placeOf(draft, statement.name);
  const cluster = bindCluster(draft, statement.cluster);
  if (statement.replica !== undefined) {
    requireFeature(draft.catalog, 'enable_replica_targeted_materialized_views');
    resolveObject(draft, 'replica', [draft.catalog.get('cluster', cluster.id).name, statement.replica]);
  }
  const body = await planBody(draft, type, place, statement);
  const { columns, withOptions, asOf } = planMaterialization(draft, statement, body);
  if (!makeRoom(draft, type, place, statement, body)) return;
  const replacementFor =
    statement.replacementFor &&
    planReplacement(draft, statement.replacementFor, statement.name, { ...body, columns });
  const view = addItem(
    draft,
    place,
    type,
    { ...statement, cluster, replacementFor, withOptions, query: body.query, asOf },
    columns,
  );
  draft.catalog.put({ ...view, keys: body.keys });
}

/** Refuses a query or options that a materialized view cannot have. */
export function planMaterialization(
  draft: Draft,
  statement: CreateMaterializedView,
  body: Body,
): { columns: Column[]; withOptions: Option[]; asOf: string } {
  const columns = assertNotNull(body.columns, statement.withOptions);
  checkCollectionOptions(draft.catalog, statement.withOptions, columns);
  const asOf = String(Date.now());
  const withOptions = planRefresh(draft, statement.withOptions, asOf);
  requireMaterializable(draft.catalog, body.query);
  return { columns, withOptions, asOf };
}

export async function planBody(
  draft: Draft,
  type: ViewType,
  place: Place,
  { query, columnNames }: CreateView | CreateMaterializedView,
): Promise<Body> {
  if (tokenize(query).some(({ kind }) => kind === 'parameter'))
    fail(`${kindInWords(type)}s cannot have parameters`, { code: '42P02' });
  rewriteQuery(query, (term) =>
    term.type === 'show' ? fail('SHOW commands are not allowed in views') : undefined,
  );
  const body = await planQuery(draft, query);
  if (body.inputs.some(isBuiltin) && parseQuery(query).terms.some(isWildcard)) {
    fail('cannot use wildcard expansions or NATURAL JOINs in a view that depends on system objects', {
      code: '0A000',
    });
  }
  const what = `${kindInWords(type)} ${place.parts.join('.')}`;
  if (
    columnNames.length > 0 &&
    columnNames.length < body.columns.length &&
    draft.version >= SINCE.completeColumnLists
  )
    refuseColumnCount(what, body.columns, columnNames);
  return { ...body, columns: nameColumns(what, body.columns, columnNames) };
}

function isWildcard(term: Term): boolean {
  return term.type === 'star' || (term.type === 'column' && term.column === undefined);
}

export async function planQuery({ catalog, scope, engine }: Draft, written: string): Promise<Body> {
  const { sql: query, items } = resolveQuery(catalog, scope, written);
  const described = (await engine.describeQuery(query)).map(({ name, dataType }) => ({
    name,
    dataType: resolveDataType(catalog, scope, dataType),
    notNull: false,
  }));
  return { query, inputs: items.filter(isRelation), ...withFacts(described, infer(catalog, query)) };
}

/** `OR REPLACE` is a drop and a creation: the id changes and the indexes go. */
function makeRoom(
  draft: Draft,
  type: ViewType,
  place: Place,
  { ifExists }: CreateView | CreateMaterializedView,
  body: Body,
): boolean {
  const old = occupant(draft, place, type);
  if (!old || ifExists !== 'replace') return claim(draft, place, type, ifExists);
  requireKind(draft, old, type, 'DROP');
  if (body.inputs.includes(old)) {
    const name = fullName(draft.catalog, old);
    fail(`cannot replace ${kindInWords(type)} ${name}: depended upon by new ${name} definition`);
  }
  requireControl(draft, old);
  requireNoDependents(draft, old);
  removeWithDependents(draft.catalog, [old]);
  return true;
}

function assertNotNull(columns: readonly Column[], options: readonly Option[]): Column[] {
  const names = options.flatMap(({ name, value }) =>
    name === 'ASSERT NOT NULL' ? (valueText(value) ?? []) : [],
  );
  const unknown = names.find((name) => !columns.some((column) => column.name === name));
  if (unknown) fail(`column ${quoteIdentifier(unknown)} in ASSERT NOT NULL option not found`);
  const repeated = firstRepeat(names);
  if (repeated) fail(`duplicate column ${quoteIdentifier(repeated)} in non-null assertions`);
  return columns.map((column) => (names.includes(column.name) ? { ...column, notNull: true } : column));
}
