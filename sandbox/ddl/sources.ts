import type { Column, CreateSource, CreateWebhook, Ingestion, ItemName, Option } from '../../core/sql';
import { changeAcl } from '../catalog/acl';
import { SUPPORT_ROLE } from '../catalog/entries';
import { resolveCluster, storedName } from '../catalog/names';
import {
  findOption,
  firstRepeat,
  listOption,
  optionDuration,
  optionList,
  optionNumber,
  requireDistinctOptions,
  textOption,
  valueText,
  withoutOptions,
} from '../catalog/options';
import { flag, requireFeature } from '../catalog/parameters';
import { resolveExpression } from '../catalog/queries';
import { soleReference } from '../catalog/sources';
import { fail } from '../catalog/sql-error';
import { encodeDetails, newSlotName, progressColumns, webhookShape } from '../upstream';
import { checkCollectionOptions } from './collection-options';
import type { Draft } from './context';
import { hasDecoding, planDecoding, requireNoDecoding } from './decoding';
import { COLUMN_OPTIONS, resolveChoices } from './export-columns';
import { planGenerator } from './generators';
import { withDecodedKeys } from './inferred-keys';
import { addItem, bindCluster, bindNames, nameColumns } from './new-item';
import { beside, claim, freePlace, placeOf } from './places';
import type { Place } from './places';
import {
  discover,
  endpointOfSource,
  invalidSource,
  printForClause,
  recordReferences,
  requestsOf,
} from './references';
import { addSubsources, refuseIfTablesAreForced, withColumnOptions } from './subsources';

export async function createSource(draft: Draft, written: CreateSource): Promise<void> {
  const { catalog } = draft;
  const place = placeOf(draft, written.name);
  const statement = {
    ...bindNames(draft, { ...written, progress: undefined }),
    cluster: bindCluster(draft, written.cluster),
  };
  const clause = statement.for;
  checkClauses(draft, statement);
  const available = await discover(draft, statement.ingestion);
  const choices = resolveChoices(available, statement.ingestion.options);
  const ingestion = withColumnOptions(planIngestion(draft, statement.ingestion), choices);

  const isOld =
    [clause, written.progress, written.key].some(Boolean) ||
    written.columnNames.length > 0 ||
    hasDecoding(written.decoding);
  let { decoding } = statement;
  let columns: readonly Column[] = isOld ? [] : progressColumns(ingestion.connector);
  if (isOld && soleReference(ingestion)) {
    ({ decoding, columns } = planDecoding(draft, ingestion, statement, `source ${place.parts.join('.')}`));
  } else {
    requireNoDecoding(decoding, 'sources');
    nameColumns(`source ${place.parts.join('.')}`, [], statement.columnNames);
  }
  if (statement.key) checkKey(draft, statement.key, columns);
  checkCollectionOptions(catalog, statement.withOptions, columns);

  // The server checks a source against its upstream before it looks at the name.
  const requests = clause ? requestsOf(available, clause) : [];
  if (!claim(draft, place, 'source', written.ifExists)) return;
  const progress = isOld ? addProgress(draft, place, written) : undefined;
  const source = addItem(
    draft,
    place,
    'source',
    { ...statement, ingestion, decoding, for: undefined, progress },
    columns,
  );
  catalog.put(withDecodedKeys(catalog, source));
  recordReferences(draft, source.id, available);
  addSubsources(draft, source, { ingestion, requests, choices, inherited: retentionOf(statement) });
}

function checkClauses(
  { catalog }: Draft,
  { ingestion, for: clause, decoding, withOptions }: CreateSource,
): void {
  const { connector, options } = ingestion;
  requireDistinctOptions(options);
  requireDistinctOptions(withOptions);
  if (connector === 'sql-server') requireFeature(catalog, 'enable_sql_server_source');
  if (findOption(options, 'DETAILS')) {
    invalidSource(connector, 'CREATE SOURCE specifies DETAILS option', {
      hint: 'If trying to use the output of SHOW CREATE SOURCE, remove the DETAILS option.',
    });
  }
  if (hasDecoding(decoding)) refuseIfTablesAreForced(catalog, 'CREATE SOURCE (ENVELOPE|FORMAT|INCLUDE)');
  if (clause) {
    const printed = printForClause(clause);
    if (connector !== 'kafka') refuseIfTablesAreForced(catalog, printed);
    if (!soleReference(ingestion)) return;
    const isList = connector !== 'kafka' && clause.type !== 'all';
    invalidSource(
      connector,
      isList
        ? `FOR ${clause.type.toUpperCase()} (..) unsupported`
        : `${printed} is only valid for multi-output sources`,
    );
  }
  if (!soleReference(ingestion) && !flag(catalog, 'enable_create_table_from_source')) {
    if (connector === 'load-generator')
      invalidSource(connector, 'multi-output sources require a FOR TABLES (..) or FOR ALL TABLES statement');
    invalidSource(connector, 'missing TABLES specification', {
      hint: 'provide a FOR TABLES (..), FOR SCHEMAS (..), or FOR ALL TABLES clause',
    });
  }
  const idle = COLUMN_OPTIONS.find((name) => optionList(options, name).length > 0);
  if (idle) {
    invalidSource(connector, `${idle} option is unnecessary when no tables are added`, {
      hint: `Remove the ${idle} option, as no tables are being added.`,
    });
  }
}

/** Adds to the options what the server pins at creation. */
function planIngestion(draft: Draft, ingestion: Ingestion): Ingestion {
  if (ingestion.connector === 'load-generator') {
    return { ...ingestion, options: planGenerator(draft.catalog, ingestion.generator, ingestion.options) };
  }
  if (ingestion.connector === 'kafka') return { ...ingestion, options: planKafka(draft, ingestion) };
  const details = encodeDetails(ingestion.connector === 'postgres' ? { slot: newSlotName() } : {});
  return { ...ingestion, options: [...ingestion.options, textOption('DETAILS', details)] };
}

const HOUR = 3_600_000;

function planKafka(draft: Draft, ingestion: Extract<Ingestion, { connection: object }>): readonly Option[] {
  const { options } = ingestion;
  if ((optionDuration(options, 'TOPIC METADATA REFRESH INTERVAL') ?? 0) > HOUR) {
    fail('TOPIC METADATA REFRESH INTERVAL cannot be greater than 1 hour');
  }
  if (optionList(options, 'START OFFSET').some((offset) => !/^\d+$/.test(valueText(offset) ?? ''))) {
    fail('START OFFSET must be a nonnegative integer');
  }
  const timestamp = optionNumber(options, 'START TIMESTAMP');
  if (timestamp === undefined) return options;
  if (findOption(options, 'START OFFSET'))
    fail('cannot specify START TIMESTAMP and START OFFSET at same time');
  const offsets = draft.upstreams.offsetsAt(
    endpointOfSource(draft, ingestion),
    soleReference(ingestion)?.[0] ?? '',
    timestamp,
  );
  return [
    ...withoutOptions(options, 'START TIMESTAMP'),
    listOption(
      'START OFFSET',
      offsets.map((n) => ({ type: 'number', value: String(n) })),
    ),
  ];
}

function checkKey({ catalog }: Draft, key: readonly string[], columns: readonly Column[]): void {
  requireFeature(catalog, 'enable_primary_key_not_enforced');
  const repeated = firstRepeat(key);
  if (repeated) fail(`Repeated column name in source key constraint: ${repeated}`);
  const unknown = key.find((name) => !columns.some((column) => column.name === name));
  if (unknown) fail(`No such column in source key constraint: ${unknown}`);
}

/** Copied into the subsources that are made with the source. Nothing changes the copies afterwards. */
function retentionOf({ withOptions }: CreateSource): Option[] {
  return withOptions.filter(({ name }) => name === 'RETAIN HISTORY');
}

function addProgress(draft: Draft, source: Place, statement: CreateSource): ItemName {
  const { progress, ingestion } = statement;
  if (progress?.id) fail('Cannot manually ID qualify progress subsource');
  const place = progress
    ? placeOf(draft, progress.parts)
    : freePlace(draft, beside(source, `${source.name}_progress`), 'source');
  const columns = progressColumns(ingestion.connector);
  const options: Option[] = [
    ...retentionOf(statement),
    { name: 'PROGRESS', value: { type: 'boolean', value: true } },
  ];
  const item = addItem(
    draft,
    place,
    'source',
    { type: 'create-subsource', name: [], columns, constraints: [], withOptions: options },
    columns,
  );
  const forSupport = { grantee: SUPPORT_ROLE, grantor: item.owner, privileges: 'r' };
  draft.catalog.put({ ...item, privileges: changeAcl(item.privileges, 'grant', forSupport) });
  return storedName(draft.catalog, item);
}

export function createWebhook(draft: Draft, written: CreateWebhook): void {
  const { catalog, scope } = draft;
  const { form } = written;
  if (form === 'table') requireFeature(catalog, 'enable_create_table_from_source');
  const place = placeOf(draft, written.name);
  // A webhook table has no clause for it, but needs the session's cluster all the same.
  if (form === 'table') resolveCluster(catalog, scope);
  const cluster = form === 'source' ? bindCluster(draft, written.cluster) : undefined;
  const { check, ...request } = bindNames(draft, written.request);
  for (const { field } of check?.fields ?? []) {
    if (typeof field !== 'string' && catalog.get('item', field.id ?? '').type !== 'secret')
      fail(`${field.parts.join('.')} is not a secret`);
  }
  const columns = nameColumns(form, webhookShape(request).columns, []);
  if (!claim(draft, place, form, written.ifExists)) return;
  const stored = {
    ...request,
    check: check && { ...check, expression: resolveExpression(catalog, scope, check.expression) },
  };
  addItem(draft, place, form, { ...written, cluster, request: stored }, columns);
}
