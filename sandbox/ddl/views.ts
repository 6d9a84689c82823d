import { printDataType, quoteIdentifier, rewriteQuery, tokenize } from '../../core/sql';
import type { Column, CreateMaterializedView, CreateView, ItemName, Option } from '../../core/sql';
import { definitionOf, isRelation, redefined, replacementTargetOf } from '../catalog/definition';
import { isBuiltin } from '../catalog/entries';
import type { ItemEntry } from '../catalog/entries';
import { fullName, kindInWords, minimalName, resolveItem, storedName, typeInWords } from '../catalog/names';
import { firstRepeat, parseInterval, valueText } from '../catalog/options';
import { requireFeature } from '../catalog/parameters';
import { resolveDataType, resolveExpression, resolveQuery } from '../catalog/queries';
import { fail } from '../catalog/sql-error';
import { checkCollectionOptions } from './collection-options';
import type { Draft } from './context';
import { requireNoDependents } from './drop';
import { requireControl, requireKind, resolveObject } from './lookup';
import { requireMaterializable } from './materializable';
import { addItem, bindCluster, claim, nameColumns, occupant, placeOf } from './new-item';
import type { Place } from './new-item';
import { removeAlone, removeWithDependents } from './remove';

type ViewType = 'view' | 'materialized-view';

interface Body {
  readonly query: string;
  readonly columns: readonly Column[];
  readonly inputs: readonly ItemEntry[];
}

export async function createView(draft: Draft, statement: CreateView): Promise<void> {
  const place = placeOf(draft, statement.name, statement.temporary);
  const body = await planBody(draft, 'view', place, statement);
  if (makeRoom(draft, 'view', place, statement, body)) {
    addItem(draft, place, 'view', { ...statement, query: body.query }, body.columns);
  }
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
  requireMaterializable(draft.catalog, body.query);
  const columns = assertNotNull(body.columns, statement.withOptions);
  checkCollectionOptions(draft.catalog, statement.withOptions, columns);
  const now = String(Date.now());
  const withOptions = planRefresh(draft, statement.withOptions, now);
  if (!makeRoom(draft, type, place, statement, body)) return;
  const replacementFor =
    statement.replacementFor && planReplacement(draft, statement.replacementFor, { ...body, columns });
  addItem(
    draft,
    place,
    type,
    { ...statement, cluster, replacementFor, withOptions, query: body.query, asOf: now },
    columns,
  );
}

async function planBody(
  draft: Draft,
  type: ViewType,
  place: Place,
  statement: CreateView | CreateMaterializedView,
): Promise<Body> {
  const { catalog, scope, engine } = draft;
  if (tokenize(statement.query).some(({ kind }) => kind === 'parameter'))
    fail(`${kindInWords(type)}s cannot have parameters`);
  rewriteQuery(statement.query, (term) =>
    term.type === 'show' ? fail('SHOW commands are not allowed in views') : undefined,
  );
  const { sql: query, items } = resolveQuery(catalog, scope, statement.query);
  const described = (await engine.describeQuery(query)).map(({ name, dataType, nullable }) => ({
    name,
    dataType: resolveDataType(catalog, scope, dataType),
    notNull: !nullable,
  }));
  const columns = nameColumns(
    `${kindInWords(type)} ${place.parts.join('.')}`,
    described,
    statement.columnNames,
  );
  return { query, columns, inputs: items.filter(isRelation) };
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

/** Freezes the moment of creation into the options that refer to it. */
function planRefresh({ catalog, scope }: Draft, options: readonly Option[], now: string): Option[] {
  const refreshes = options.flatMap(({ value }) => (value?.type === 'refresh' ? [value] : []));
  if (refreshes.length === 0)
    return [...options, { name: 'REFRESH', value: { type: 'refresh', on: 'commit' } }];
  const onCommit = refreshes.filter((refresh) => refresh.on === 'commit').length;
  if (onCommit < refreshes.length) requireFeature(catalog, 'enable_refresh_every_mvs');
  if (onCommit > 1) fail('REFRESH ON COMMIT cannot be specified multiple times');
  if (onCommit > 0 && refreshes.length > 1)
    fail('REFRESH ON COMMIT is not compatible with any of the other REFRESH options');
  const moment = (expression = 'mz_now()'): string =>
    resolveExpression(
      catalog,
      scope,
      expression.replace(/(mz_catalog\.)?\bmz_now\(\)/gi, `${now}::mz_timestamp`),
    );
  return options.map((option): Option => {
    const { name, value } = option;
    if (value?.type !== 'refresh' || value.on === 'commit') return option;
    if (value.on !== 'interval')
      return {
        name,
        value: { type: 'refresh', on: 'time', at: moment('at' in value ? value.at : undefined) },
      };
    if (/\b\d*\s*(mon|y)/i.test(value.every))
      fail('REFRESH interval must not involve units larger than days');
    if (parseInterval(value.every) <= 0) fail(`REFRESH interval must be positive; got: ${value.every}`);
    return { name, value: { ...value, alignedTo: moment(value.alignedTo) } };
  });
}

function planReplacement(draft: Draft, name: ItemName, { columns, inputs }: Body): ItemName {
  const { catalog, scope } = draft;
  requireFeature(catalog, 'enable_replacement_materialized_views');
  const target = resolveItem(catalog, scope, name);
  const shown = minimalName(catalog, scope, target);
  if (isBuiltin(target)) fail(`cannot replace ${shown} because it is required by the database system`);
  if (target.type !== 'materialized-view')
    fail(`cannot replace ${typeInWords(target)} ${shown} with materialized view`);
  requireControl(draft, target);
  const downstream = new Set([target]);
  for (const item of downstream) for (const reader of catalog.dependents(item.id)) downstream.add(reader);
  if (inputs.some((input) => downstream.has(input)))
    fail(`replacement would cause ${shown} to depend on itself`);
  const rival = catalog.dependents(target.id).find((item) => replacementTargetOf(item) === target.id);
  if (rival)
    fail(
      `cannot replace ${shown} because it already has a replacement: ${minimalName(catalog, scope, rival)}`,
    );
  const [had, has] = [target.columns, columns].map((list) =>
    list
      .map((column) => `${column.name} ${printDataType(column.dataType)}${column.notNull ? ' NOT NULL' : ''}`)
      .join(', '),
  );
  if (had !== has) {
    fail('replacement schema differs from target schema', {
      code: '0A000',
      detail: `target: (${had ?? ''}), replacement: (${has ?? ''})`,
    });
  }
  return storedName(catalog, target);
}

/** The target keeps its id, name and dependents, and takes the replacement's definition. */
export function applyReplacement(draft: Draft, target: ItemEntry, parts: readonly string[]): void {
  const { catalog, scope } = draft;
  requireFeature(catalog, 'enable_replacement_materialized_views');
  const replacement = resolveItem(catalog, scope, { parts });
  requireKind(draft, replacement, 'materialized-view', 'ALTER');
  const definition = definitionOf(replacement);
  if (definition?.type !== 'create-materialized-view' || definition.replacementFor?.id !== target.id) {
    const [from, to] = [minimalName(catalog, scope, target), minimalName(catalog, scope, replacement)];
    fail(`cannot replace materialized view ${from} with materialized view ${to}`);
  }
  requireControl(draft, replacement);
  removeAlone(catalog, replacement);
  catalog.put(
    redefined(target, { ...definition, name: storedName(catalog, target).parts, replacementFor: undefined }),
  );
}
