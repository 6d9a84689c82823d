import { isCreate, mapItemNames, parseStatement, printName, printStatement, quoteName } from '../../core/sql';
import type { CreateSource, CreateStatement, ForClause, Option, ShowCreate } from '../../core/sql';
import type { Catalog } from '../catalog/catalog';
import { definitionOf, storedSql } from '../catalog/definition';
import { isBuiltin } from '../catalog/entries';
import type { ClusterEntry, ItemEntry } from '../catalog/entries';
import { fullName, kindInWords, minimalName, qualifiedName, typeInWords } from '../catalog/names';
import { formatInterval, listOption, textOption, withoutOptions } from '../catalog/options';
import { requireSchemaUsage } from '../catalog/privileges';
import { exportOf, exportsOf } from '../catalog/sources';
import { fail } from '../catalog/sql-error';
import { replaceReferences } from '../catalog/stored-sql';
import { PUBLIC_KEYS } from '../ddl/connection-rules';
import { SINCE } from '../ddl/context';
import { resolveObject } from '../ddl/lookup';
import { COMPRESSION, scalingOptions } from '../ddl/scaling';
import { columnOptionsInUse, nameBeside, withColumnOptions } from '../ddl/subsources';
import { generatorTables } from '../upstream';
import type { Listing, ShowContext } from './listing';

export function showCreate({ kind, name, redacted }: ShowCreate, context: ShowContext): Listing {
  const { catalog, scope } = context;
  const entry = resolveObject(context, kind, name);
  const listing = (sql: string): Listing => ({
    columns: ['name', 'create_sql'],
    rows: [[fullName(catalog, entry), sql]],
  });
  if (entry.kind === 'cluster')
    return listing(printStatement(clusterStatement(entry, context.version), { style: 'stored' }));
  if (entry.kind !== 'item')
    fail(`SHOW CREATE ${typeInWords(entry).toUpperCase()} not yet supported`, { code: '0A000' });
  requireSchemaUsage(catalog, scope.roleId, entry);
  if (isBuiltin(entry)) fail(`cannot show create for system object ${fullName(catalog, entry)}`);
  if (entry.type !== kind) {
    const isMaterialized = kind === 'view' && entry.type === 'materialized-view';
    fail(`${minimalName(catalog, scope, entry)} is not a ${kindInWords(kind)}`, {
      hint: isMaterialized ? 'Use SHOW CREATE MATERIALIZED VIEW to show a materialized view.' : undefined,
    });
  }
  const statement = replayable(entry, context);
  if (!statement) return listing(entry.createSql);
  return listing(`${printStatement(statement, { style: 'pretty', redact: redacted })};`);
}

/** The item's definition as a user could write it. */
function replayable(item: ItemEntry, { catalog, version }: ShowContext): CreateStatement | undefined {
  const stored = definitionOf(item);
  if (!stored) return undefined;
  const plain = parseStatement(
    withoutIds(catalog, storedSql(withoutInternals(catalog, item, stored, version))),
  );
  if (!isCreate(plain)) return undefined;
  if (!('cluster' in plain) || !plain.cluster || !('id' in plain.cluster)) return plain;
  return { ...plain, cluster: { name: catalog.get('cluster', plain.cluster.id).name } };
}

/** An id stays where the name beside it is stale. */
function withoutIds(catalog: Catalog, sql: string): string {
  return replaceReferences(sql, (id, parts) => {
    const name = quoteName(qualifiedName(catalog, catalog.get('item', id)));
    return name === quoteName(parts) ? name : undefined;
  });
}

function withoutInternals(
  catalog: Catalog,
  item: ItemEntry,
  statement: CreateStatement,
  version: number,
): CreateStatement {
  switch (statement.type) {
    case 'create-materialized-view':
      return { ...statement, asOf: undefined };
    case 'create-source':
      return withForClause(catalog, item, statement);
    case 'create-subsource':
      return { ...statement, withOptions: withoutOptions(statement.withOptions, 'DETAILS') };
    case 'create-table-from-source':
      if (version < SINCE.replayableShowCreateTable) return statement;
      return {
        ...statement,
        columns: [],
        constraints: [],
        withOptions: withoutOptions(statement.withOptions, 'DETAILS'),
      };
    case 'create-sink':
      return { ...statement, withOptions: withoutOptions(statement.withOptions, 'VERSION') };
    case 'create-connection':
      return { ...statement, options: withoutOptions(statement.options, ...PUBLIC_KEYS) };
    default:
      return statement;
  }
}

/** The `FOR` clause is not stored: it is rebuilt from the subsources that there are now. */
function withForClause(catalog: Catalog, item: ItemEntry, source: CreateSource): CreateSource {
  const tables = exportsOf(catalog, item.id)
    .flatMap((subsource) => {
      const exported = exportOf(subsource);
      return exported?.form === 'subsource'
        ? [{ reference: exported.reference, alias: qualifiedName(catalog, subsource) }]
        : [];
    })
    .sort((a, b) =>
      printName([...a.reference, ...a.alias]) < printName([...b.reference, ...b.alias]) ? -1 : 1,
    );
  // The server says FOR ALL TABLES of any generator. That is kept to where it would make the same subsources again.
  const isAll =
    source.ingestion.connector === 'load-generator' &&
    tables.length === generatorTables(source.ingestion.generator).length &&
    tables.every(
      ({ reference, alias }) => printName(alias) === printName(nameBeside(source.name, reference.slice(-1))),
    );
  const clause: ForClause = isAll ? { type: 'all' } : { type: 'tables', tables };
  const ingestion = withColumnOptions(
    source.ingestion,
    [],
    columnOptionsInUse(catalog, item, source.ingestion),
  );
  return {
    ...source,
    ingestion: { ...ingestion, options: withoutOptions(ingestion.options, 'DETAILS') },
    for: tables.length > 0 ? clause : undefined,
    progress: mapItemNames(source.progress, ({ id = '' }) => ({
      type: 'item',
      parts: qualifiedName(catalog, catalog.get('item', id)),
    })),
  };
}

function clusterStatement({ name, managed }: ClusterEntry, version: number): CreateStatement {
  if (!managed) fail('SHOW CREATE for unmanaged clusters not yet supported', { code: '0A000' });
  const { availabilityZones: zones, hydrationTimeEstimateMs: estimate } = managed;
  const schedule =
    estimate === undefined
      ? ({ on: 'manual' } as const)
      : ({ on: 'refresh', hydrationTimeEstimate: formatInterval(estimate) } as const);
  const factor: Option = {
    name: 'REPLICATION FACTOR',
    value: { type: 'number', value: String(managed.replicationFactor) },
  };
  const compression: Option = {
    name: COMPRESSION,
    value: { type: 'boolean', value: managed.compressed ?? false },
  };
  const options: Option[] = [
    ...scalingOptions(managed),
    ...(zones.length > 0
      ? [
          listOption(
            'AVAILABILITY ZONES',
            zones.map((value) => ({ type: 'string', value })),
          ),
        ]
      : []),
    ...(version >= SINCE.arrangementCompression ? [compression] : []),
    { name: 'INTROSPECTION DEBUGGING', value: { type: 'boolean', value: managed.introspectionDebugging } },
    {
      name: 'INTROSPECTION INTERVAL',
      value: {
        type: 'expression',
        sql:
          managed.introspectionIntervalMs > 0
            ? `INTERVAL '${formatInterval(managed.introspectionIntervalMs)}'`
            : 'NULL',
      },
    },
    { name: 'MANAGED', value: { type: 'boolean', value: true } },
    ...(estimate === undefined ? [factor] : []),
    textOption('SIZE', managed.size),
    { name: 'SCHEDULE', value: { type: 'schedule', ...schedule } },
  ];
  return { type: 'create-cluster', name: [name], options };
}
