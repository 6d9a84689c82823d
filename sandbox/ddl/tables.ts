import { printDataType, quoteIdentifier } from '../../core/sql';
import type { AlterAction, Column, CreateTable, CreateType, DataType } from '../../core/sql';
import { definitionOf, redefined } from '../catalog/definition';
import type { ItemEntry } from '../catalog/entries';
import { findOption, firstRepeat, requireDistinctOptions } from '../catalog/options';
import { requireFeature } from '../catalog/parameters';
import { resolveDataType, resolveExpression } from '../catalog/queries';
import { fail } from '../catalog/sql-error';
import { asBuiltinType } from '../catalog/types';
import { checkCollectionOptions } from './collection-options';
import type { Draft } from './context';
import { addItem, nameColumns, putItem } from './new-item';
import { claim, placeOf, skipExisting } from './places';

export async function createTable(draft: Draft, statement: CreateTable): Promise<void> {
  const { catalog, engine } = draft;
  const place = placeOf(draft, statement.name, statement.temporary);
  const written = nameColumns(
    'table',
    statement.columns.map((column) => bindColumn(draft, column)),
    [],
  );
  const primary = statement.constraints.filter((key) => key.kind === 'primary');
  if (primary.length > 1) fail(`multiple primary keys for table ${place.name} are not allowed`);
  for (const name of statement.constraints.flatMap((key) => key.columns)) {
    if (!written.some((column) => column.name === name)) fail(`unknown column in constraint: ${name}`);
    requireFeature(catalog, 'unsafe_enable_table_keys');
  }
  requireDistinctOptions(statement.withOptions);
  checkCollectionOptions(catalog, statement.withOptions, written);
  const defaults = written.flatMap((column) => column.default ?? []);
  if (defaults.length > 0) await engine.describeQuery(`SELECT ${defaults.join(', ')}`);
  if (!claim(draft, place, 'table', statement.ifExists)) return;
  const columns = written.map((column) =>
    primary[0]?.columns.includes(column.name) ? { ...column, notNull: true } : column,
  );
  addItem(draft, place, 'table', { ...statement, columns: written }, columns);
}

export function addColumn(
  draft: Draft,
  item: ItemEntry,
  action: Extract<AlterAction, { type: 'add-column' }>,
): void {
  requireFeature(draft.catalog, 'enable_alter_table_add_column');
  const definition = definitionOf(item);
  if (definition?.type !== 'create-table')
    fail('adding columns to non-Table not supported', { code: '0A000' });
  const column = bindColumn(draft, action.column);
  if (item.columns.some(({ name }) => name === column.name)) {
    const [name, table] = [quoteIdentifier(column.name), quoteIdentifier(item.name)];
    if (!action.ifNotExists) fail(`column ${name} of relation ${table} already exists`);
    skipExisting(draft, `column ${name} of relation`, item.name);
    return;
  }
  const columns = [...item.columns, column];
  putItem(draft, {
    ...redefined(item, { ...definition, columns: [...definition.columns, column] }),
    columns,
  });
}

function bindColumn({ catalog, scope }: Draft, column: Column): Column {
  const dataType = resolveDataType(catalog, scope, column.dataType);
  return {
    ...column,
    dataType,
    default: column.default && resolveExpression(catalog, scope, column.default),
  };
}

const TYPE_OPTIONS = { list: ['ELEMENT TYPE'], map: ['KEY TYPE', 'VALUE TYPE'], row: [] };

export function createType(draft: Draft, statement: CreateType): void {
  const { catalog, scope } = draft;
  const place = placeOf(draft, statement.name);
  const prefix = statement.category === 'row' ? '' : `${statement.category.toUpperCase()} `;
  const bind = (name: string, written: DataType): DataType => {
    const dataType = resolveDataType(catalog, scope, written);
    if (dataType.type === 'named') return dataType;
    return fail(
      `CREATE TYPE ... AS ${prefix}option ${name} can only use named data types, but found unnamed data type ` +
        `${printDataType(written)}. Use CREATE TYPE to create a named type first`,
    );
  };
  requireDistinctOptions(statement.options);
  const options = TYPE_OPTIONS[statement.category].map((name) => {
    const value = findOption(statement.options, name)?.value;
    if (value?.type !== 'data-type') fail(`${name} option is required`);
    const dataType = bind(name, value.dataType);
    if (asBuiltinType(dataType)?.name === 'bpchar')
      fail('embedding char type in a list or map not yet supported', { code: '0A000' });
    if (name === 'KEY TYPE' && asBuiltinType(dataType)?.name !== 'text')
      fail(`map key type must be text, got ${printDataType(value.dataType)}`);
    return { name, value: { ...value, dataType } };
  });
  const repeated = firstRepeat(statement.fields.map((field) => field.name));
  if (repeated) fail(`column ${quoteIdentifier(repeated)} specified more than once`);
  const fields = statement.fields.map(({ name, dataType }) => ({ name, dataType: bind(name, dataType) }));
  claim(draft, place, 'type');
  addItem(
    draft,
    place,
    'type',
    { ...statement, options, fields },
    fields.map((field) => ({ ...field, notNull: false })),
  );
}
