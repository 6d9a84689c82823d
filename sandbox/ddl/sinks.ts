import { quoteIdentifier } from '../../core/sql';
import type { CreateSink, Format, ItemName, Option, SchemaRegistry, SinkOutput } from '../../core/sql';
import { isOpaque, redefined, replacementTargetOf } from '../catalog/definition';
import { isBuiltin } from '../catalog/entries';
import type { ItemEntry } from '../catalog/entries';
import { keyNamesOf } from '../catalog/keys';
import { minimalName, resolveItem, storedName, typeInWords } from '../catalog/names';
import {
  findOption,
  firstRepeat,
  optionDuration,
  optionNumber,
  requireDistinctOptions,
  withoutOptions,
} from '../catalog/options';
import { requireFeature } from '../catalog/parameters';
import { requireRead } from '../catalog/privileges';
import { fail } from '../catalog/sql-error';
import { withAvroDocs } from './avro-docs';
import { connectionOf } from './connections';
import { SINCE } from './context';
import type { Draft } from './context';
import { addItem, bindCluster, bindNames, putItem } from './new-item';
import { claim, placeOf } from './places';

const UNSUPPORTED = { code: '0A000' };

/** A sink exists in the catalog and writes nowhere, so its upstream is not dialled. */
export function createSink(draft: Draft, written: CreateSink): void {
  if (written.name.length === 0) fail('unspecified name for sink');
  const place = placeOf(draft, written.name);
  if (findOption(written.withOptions, 'VERSION')) fail('CREATE SINK...WITH (VERSION..) is not allowed');
  const statement = { ...bindNames(draft, written), cluster: bindCluster(draft, written.cluster) };
  checkSink(draft, statement);
  if (!claim(draft, place, 'sink', written.ifExists)) return;
  const { from, output } = statement;
  const format =
    output.format && withAvroDocs(draft.catalog, draft.catalog.get('item', from.id ?? ''), output.format);
  addItem(draft, place, 'sink', { ...statement, output: { ...output, format } });
}

export function setSinkInput(draft: Draft, item: ItemEntry, current: CreateSink, name: ItemName): void {
  const { catalog, scope } = draft;
  putNextVersion(draft, item, { ...current, from: storedName(catalog, resolveItem(catalog, scope, name)) });
}

/** `options` is empty for a `RESET`. */
export function setSinkOptions(
  draft: Draft,
  item: ItemEntry,
  current: CreateSink,
  names: readonly string[],
  options: readonly Option[],
): void {
  const verb = options.length > 0 ? 'SET' : 'RESET';
  if (draft.version < SINCE.alterCommitInterval)
    fail(`ALTER SINK ${verb} ${options.length > 0 ? 'options' : 'option'} not yet supported`, UNSUPPORTED);
  for (const name of names) {
    if (name !== 'COMMIT INTERVAL') fail(`ALTER SINK ... ${verb} (${name}) not yet supported`, UNSUPPORTED);
    if (verb === 'RESET' && !findOption(current.withOptions, name))
      fail(`cannot RESET ${name}: option is not set`);
  }
  const withOptions = [...withoutOptions(current.withOptions, ...names), ...options];
  putNextVersion(draft, item, { ...current, withOptions });
}

function putNextVersion(draft: Draft, item: ItemEntry, current: CreateSink): void {
  const version = String((optionNumber(current.withOptions, 'VERSION') ?? 0) + 1);
  const statement: CreateSink = {
    ...current,
    cluster: bindCluster(draft, current.cluster),
    withOptions: [
      ...withoutOptions(current.withOptions, 'VERSION'),
      { name: 'VERSION', value: { type: 'number', value: version } },
    ],
  };
  checkSink(draft, statement);
  putItem(draft, redefined(item, statement));
}

function checkSink(draft: Draft, { from, output, withOptions }: CreateSink): void {
  const { catalog, scope } = draft;
  const input = catalog.get('item', from.id ?? '');
  if (!['table', 'source', 'materialized-view'].includes(input.type) || replacementTargetOf(input)) {
    fail(`${typeInWords(input)} ${minimalName(catalog, scope, input)} cannot be exported as a sink`);
  }
  if (isBuiltin(input)) fail('creating a sink directly on a catalog object not yet supported', UNSUPPORTED);
  requireRead(catalog, scope.roleId, [input]);
  requireDistinctOptions(output.options);
  requireDistinctOptions(withOptions);
  if (output.connector === 'kafka') checkKafka(draft, output, input);
  else checkIceberg(draft, output);
  if (output.connector === 'iceberg' && !findOption(withOptions, 'COMMIT INTERVAL'))
    fail('Iceberg sink must specify COMMIT INTERVAL');
  if (output.connector === 'kafka' && findOption(withOptions, 'COMMIT INTERVAL'))
    fail('COMMIT INTERVAL option is not supported with KAFKA sinks');
  if ((optionDuration(withOptions, 'COMMIT INTERVAL') ?? 1000) < 1000)
    fail('COMMIT INTERVAL must be at least 1 second');
  checkKey(output, input);
}

function checkKafka(draft: Draft, output: SinkOutput, input: ItemEntry): void {
  connectionOf(draft, output.connection, 'KAFKA', (name) => `${name} is not a kafka connection`);
  if (output.mode) fail('MODE is not supported for Kafka sinks, use ENVELOPE instead');
  if (!output.envelope) fail('ENVELOPE clause is required');
  if (!findOption(output.options, 'TOPIC')) fail('KAFKA CONNECTION must specify TOPIC');
  if (findOption(output.options, 'LEGACY IDS')) fail('LEGACY IDs option is not supported');
  if (output.headers !== undefined) {
    requireFeature(draft.catalog, 'enable_kafka_sink_headers');
    if (output.envelope === 'debezium') fail('HEADERS option is not supported with ENVELOPE DEBEZIUM');
    const column =
      input.columns.find(({ name }) => name === output.headers) ??
      fail(`HEADERS column (${output.headers}) is unknown`);
    if (column.dataType.type !== 'map')
      fail('HEADERS column must have type map[text => text] or map[text => bytea]');
  }
  const { key, value } = output.format ?? fail('sink without format not yet supported', UNSUPPORTED);
  checkFormat(draft, value, input.columns.length, output.key !== undefined);
  if (key) checkFormat(draft, key, output.key?.columns.length ?? 1, output.key !== undefined);
}

function checkFormat(draft: Draft, format: Format, columns: number, hasKey: boolean): void {
  if (format.type === 'avro' && format.registry.glue) {
    checkGlue(draft, format.registry, hasKey);
  } else if (format.type === 'avro') {
    connectionOf(
      draft,
      format.registry.connection,
      'CONFLUENT SCHEMA REGISTRY',
      (name) => `${name} is not a schema registry connection`,
    );
  } else if (format.type === 'text' || format.type === 'bytes') {
    if (columns !== 1) fail('BYTES or TEXT format with multiple columns not yet supported', UNSUPPORTED);
  } else if (format.type !== 'json') {
    fail(`${format.type.toUpperCase().replace('-', ' ')} format in sinks not yet supported`, UNSUPPORTED);
  }
}

function checkGlue(draft: Draft, { connection, options }: SchemaRegistry, hasKey: boolean): void {
  if (findOption(options, 'SCHEMA NAME')) {
    fail(
      'SCHEMA NAME is not supported for AWS Glue Schema Registry sinks, use KEY SCHEMA NAME and VALUE SCHEMA NAME instead',
    );
  }
  if (!hasKey && options.some(({ name }) => name.startsWith('KEY ')))
    fail('KEY SCHEMA NAME and KEY COMPATIBILITY LEVEL require a corresponding KEY field');
  connectionOf(
    draft,
    connection,
    'AWS GLUE SCHEMA REGISTRY',
    (name) => `${name} is not an AWS Glue Schema Registry connection`,
  );
}

function checkIceberg(draft: Draft, output: SinkOutput): void {
  requireFeature(draft.catalog, 'enable_iceberg_sink');
  connectionOf(draft, output.connection, 'ICEBERG CATALOG', (name) => `${name} is not an iceberg connection`);
  if (output.awsConnection)
    connectionOf(draft, output.awsConnection, 'AWS', (name) => `${name} is not an aws connection`);
  if (output.envelope) fail('ENVELOPE is not supported for Iceberg sinks, use MODE instead');
  if (!output.mode) fail('MODE clause is required');
  if (output.mode === 'append' && output.key) fail('KEY is not supported for MODE APPEND Iceberg sinks');
  for (const name of ['TABLE', 'NAMESPACE'])
    if (!findOption(output.options, name)) fail(`Iceberg sink must specify ${name}`);
}

function checkKey({ key, envelope, mode }: SinkOutput, input: ItemEntry): void {
  const isUpsert = envelope === 'upsert' || mode === 'upsert';
  const hint = 'See: https://materialize.com/s/sink-key-selection';
  if (!key) {
    if (isUpsert) fail('upsert sinks must specify a key', { hint });
    return;
  }
  const repeated = firstRepeat(key.columns);
  if (repeated) fail(`duplicate column referenced in KEY: ${repeated}`);
  const unknown = key.columns.find((name) => !input.columns.some((column) => column.name === name));
  if (unknown) fail(`column referenced in KEY does not exist: ${unknown}`);
  const isUnique = keyNamesOf(input).some((known) => known.every((name) => key.columns.includes(name)));
  if (isUpsert && !isUnique && !key.notEnforced && !isOpaque(input)) {
    fail('upsert key could not be validated as unique', {
      detail:
        `Materialize could not prove that the specified upsert envelope key (${key.columns.map(quoteIdentifier).join(', ')}) ` +
        `was a unique key of the underlying relation ${quoteIdentifier(input.name)}.`,
      hint,
    });
  }
}
