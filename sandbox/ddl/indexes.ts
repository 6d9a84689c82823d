import { quoteIdentifier, quoteName } from '../../core/sql';
import type { CreateIndex } from '../../core/sql';
import { isRelation, replacementTargetOf } from '../catalog/definition';
import { TEMPORARY_SCHEMA } from '../catalog/entries';
import type { ItemEntry } from '../catalog/entries';
import { keyNamesOf } from '../catalog/keys';
import { fullName, qualifiedName, resolveItem, storedName, typeInWords } from '../catalog/names';
import { requireFeature } from '../catalog/parameters';
import { requireOwner } from '../catalog/privileges';
import { resolveExpression } from '../catalog/queries';
import { fail } from '../catalog/sql-error';
import { columnOf, mentionsOf } from '../catalog/stored-sql';
import { checkCollectionOptions } from './collection-options';
import type { Draft } from './context';
import { refuseCall, requireMaterializable } from './materializable';
import { addItem, bindCluster } from './new-item';
import { beside, claim, freePlace, placeOf } from './places';

export async function createIndex(draft: Draft, statement: CreateIndex): Promise<void> {
  const { catalog, scope, engine } = draft;
  const on = resolveItem(catalog, scope, statement.on);
  if (!isRelation(on) || replacementTargetOf(on)) {
    const what = `${replacementTargetOf(on) ? 'replacement ' : ''}${typeInWords(on)}`;
    fail(`index cannot be created on ${fullName(catalog, on)} because it is a ${what}`);
  }
  requireOwner(catalog, scope.roleId, on);
  const cluster = bindCluster(draft, statement.cluster);
  if (statement.withOptions.length > 0) requireFeature(catalog, 'enable_index_options');
  checkCollectionOptions(catalog, statement.withOptions, on.columns);

  const keys =
    statement.keys?.map((key) => resolveExpression(catalog, scope, key)) ??
    defaultKey(on).map(quoteIdentifier);
  const names = keys.map((key) => (/^\d+$/.test(key) ? on.columns[Number(key) - 1]?.name : columnOf(key)));
  const query = `SELECT ${keys.join(', ')} FROM [${on.id} AS ${quoteName(qualifiedName(catalog, on))}]`;
  if (names.some((name) => !on.columns.some((column) => column.name === name)))
    await engine.describeQuery(query);
  requireMaterializable(catalog, query);
  if (mentionsOf(query).functions.some(([, name]) => name === 'mz_now')) refuseCall('mz_now');

  const relation = placeOf(draft, qualifiedName(catalog, on), on.schemaId === TEMPORARY_SCHEMA);
  const [given] = statement.name;
  const suffix = statement.keys ? names.map((name) => name ?? 'expr').join('_') : 'primary';
  const wanted = beside(relation, given ?? `${on.name}_${suffix}_idx`);
  const place = given === undefined && !statement.ifExists ? freePlace(draft, wanted, 'index') : wanted;
  if (!claim(draft, place, 'index', statement.ifExists)) return;
  const index = addItem(draft, place, 'index', { ...statement, cluster, on: storedName(catalog, on), keys });
  catalog.put({ ...index, owner: on.owner });
}

function defaultKey(relation: ItemEntry): string[] {
  const [key = []] = keyNamesOf(relation);
  return key.length > 0 ? key : relation.columns.map(({ name }) => name);
}
