import { printName } from '../../core/sql';
import type { Column, CreateTableFromSource, Ingestion } from '../../core/sql';
import {
  findOption,
  optionTexts,
  requireDistinctOptions,
  textOption,
  withoutOptions,
} from '../catalog/options';
import { flag } from '../catalog/parameters';
import { requireRead } from '../catalog/privileges';
import { soleReference, sourceOf } from '../catalog/sources';
import { fail } from '../catalog/sql-error';
import { encodeDetails } from '../upstream';
import type { UpstreamTable } from '../upstream';
import { checkCollectionOptions } from './collection-options';
import { SINCE } from './context';
import type { Draft } from './context';
import { planDecoding, requireNoDecoding } from './decoding';
import { checkTables, COLUMN_OPTIONS, resolveChoices, shapeOf } from './export-columns';
import { withDecodedKeys } from './inferred-keys';
import { addItem, bindNames } from './new-item';
import { occupant, placeOf, skipExisting } from './places';
import { discover, invalidSource, resolveReference } from './references';

const CONNECTOR_NAMES = {
  postgres: 'Postgres',
  mysql: 'MySQL',
  'sql-server': 'SQL Server',
  kafka: 'Kafka',
  'load-generator': 'multi-output load generator',
};

type Planned = [statement: CreateTableFromSource, columns: readonly Column[]];

export async function createTableFromSource(draft: Draft, written: CreateTableFromSource): Promise<void> {
  const { catalog, scope } = draft;
  if (!flag(catalog, 'enable_create_table_from_source'))
    fail('CREATE TABLE ... FROM SOURCE is not supported');
  if (written.columns.length > 0)
    fail('CREATE TABLE .. FROM SOURCE column definitions cannot be specified directly');
  if (written.constraints.length > 0)
    fail('CREATE TABLE .. FROM SOURCE constraint definitions cannot be specified directly');
  const place = placeOf(draft, written.name);
  const statement = bindNames(draft, written);
  const source = catalog.get('item', statement.source.id ?? '');
  if (source.type !== 'source') fail(`"${source.name}" is a ${source.type} not a source`);
  const { ingestion } = sourceOf(source) ?? fail('cannot ALTER this type of source');
  if (draft.version >= SINCE.tableNeedsSelectOnSource) requireRead(catalog, scope.roleId, [source]);
  requireDistinctOptions(statement.withOptions);
  if (findOption(statement.withOptions, 'DETAILS')) fail('DETAILS option cannot be explicitly set');
  if (written.ifExists && occupant(draft, place, 'table')) {
    skipExisting(draft, 'table', place.name);
    return;
  }
  const available = await discover(draft, ingestion);
  const [stored, columns] = soleReference(ingestion)
    ? planStream(draft, statement, ingestion, available, `source table ${place.parts.join('.')}`)
    : planTable(draft, statement, ingestion, available);
  checkCollectionOptions(catalog, stored.withOptions, columns);
  catalog.put(withDecodedKeys(catalog, addItem(draft, place, 'table', stored, columns)));
}

/** A topic, or the one output of a generator. */
function planStream(
  draft: Draft,
  statement: CreateTableFromSource,
  ingestion: Ingestion,
  available: readonly UpstreamTable[],
  what: string,
): Planned {
  const { reference } = resolveReference(available, statement.reference ?? []);
  const { decoding, columns } = planDecoding(draft, ingestion, statement, what);
  const withOptions = [
    ...withoutOptions(statement.withOptions, ...COLUMN_OPTIONS),
    textOption('DETAILS', encodeDetails({})),
  ];
  return [{ ...statement, reference, decoding, withOptions }, columns];
}

function planTable(
  draft: Draft,
  statement: CreateTableFromSource,
  { connector }: Ingestion,
  available: readonly UpstreamTable[],
): Planned {
  const { withOptions } = statement;
  const missing =
    connector === 'load-generator'
      ? 'multi-output sources require an external reference'
      : 'missing TABLES specification';
  const written = statement.reference ?? invalidSource(connector, missing);
  if (
    connector === 'sql-server' &&
    written.length > 2 &&
    draft.version < SINCE.threePartSqlServerReferences
  ) {
    fail(`reference to ${printName(written)} not found in source`);
  }
  const table = withoutExcludedKeys(draft, connector, resolveReference(available, written), statement);
  if (statement.columnNames.length > 0)
    fail(`columns cannot be named for ${CONNECTOR_NAMES[connector]} sources`);
  requireNoDecoding(statement.decoding, 'source table');
  const choices = resolveChoices([table], withOptions, table.reference);
  checkTables(connector, [table], choices);
  const { columns, constraints, details, columnOptions } = shapeOf(connector, table, choices);
  const options = withOptions.flatMap((option) =>
    COLUMN_OPTIONS.some((name) => name === option.name)
      ? (findOption(columnOptions, option.name) ?? [])
      : option,
  );
  return [
    { ...statement, columns, constraints, reference: table.reference, withOptions: [...options, details] },
    columns,
  ];
}

function withoutExcludedKeys(
  { version }: Draft,
  connector: Ingestion['connector'],
  table: UpstreamTable,
  { withOptions }: CreateTableFromSource,
): UpstreamTable {
  const all = findOption(withOptions, 'EXCLUDE ALL CONSTRAINTS');
  if (!all && !findOption(withOptions, 'EXCLUDE CONSTRAINTS')) return table;
  if (version < SINCE.excludeConstraints)
    fail(`Expected COLUMNS, found ${all ? 'ALL' : 'identifier "constraints"'}`, { code: '42601' });
  if (connector !== 'postgres') fail('EXCLUDE CONSTRAINTS is only supported for Postgres sources');
  if (all)
    return { ...table, keys: [], columns: table.columns.map((column) => ({ ...column, notNull: false })) };
  const names = optionTexts(withOptions, 'EXCLUDE CONSTRAINTS');
  const unknown = names.find((name) => !table.keys.some((key) => key.name === name));
  if (unknown) fail(`invalid EXCLUDE CONSTRAINTS option value: constraint "${unknown}" does not exist`);
  return { ...table, keys: table.keys.filter((key) => !names.includes(key.name ?? '')) };
}
