import {
  excludedColumns,
  type Export,
  formatName,
  hasSingleOutput,
  itemName,
  type Name,
  nameListOption,
  NO_DECODING,
  optionNamed,
  type Progress,
  sameReference,
  type Source,
  type Webhook,
  withoutOptions,
} from '../../model';
import {
  canonicalExpression,
  type CreateSource,
  type ForClause,
  type Ingestion,
  type Option,
  printName,
  printOption,
  type WebhookRequest,
} from '../../sql';
import { sqlTarget } from '../server-kind';
import { compareDecoding } from './formats';
import { always, compareCluster, inCluster, type KindRules, listOf, mismatch, type Mismatch } from './kind';
import { compareOptions, compareRetaining } from './options';

export const source: KindRules<Source> = {
  create: (declared) => createSource(declared, []),
  compare: (declared, live) => [
    ...compareIngestion(declared.ingestion, live.ingestion),
    ...compareCluster(declared, live),
    ...compareRetaining(sqlTarget(live), declared.withOptions, live.withOptions),
  ],
  losses: ({ primary }) => (primary ? ['drops-source', 'drops-data'] : ['drops-source']),
  awaits: ({ primary }) => primary && 'snapshot',
  runsInCluster: always,
};

function compareIngestion(declared: Ingestion, live: Ingestion): Mismatch[] {
  if (declared.connector !== live.connector) return mismatch('connector', declared.connector, live.connector);
  const from = (ingestion: Ingestion): string =>
    ingestion.connector === 'load-generator' ? ingestion.generator : formatName(ingestion.connection.parts);
  // The server turns a start time into offsets, and gives a clock the time of its creation.
  const frozen = [
    ...(optionNamed(declared.options, 'START TIMESTAMP') ? ['START TIMESTAMP', 'START OFFSET'] : []),
    ...(from(declared) === 'CLOCK' && !optionNamed(declared.options, 'AS OF') ? ['AS OF'] : []),
  ];
  return [
    ...mismatch(
      declared.connector === 'load-generator' ? 'generator' : 'connection',
      from(declared),
      from(live),
    ),
    ...compareOptions(withoutOptions(declared.options, ...frozen), withoutOptions(live.options, ...frozen), {
      defaults: { 'TICK INTERVAL': '1000ms', 'AS OF': '0', 'TOPIC METADATA REFRESH INTERVAL': '30000ms' },
    }),
  ];
}

/** An old-syntax source is created together with its progress, and its subsources or primary export. */
export function createSource(
  declared: Source & { readonly primary?: Export },
  subsources: readonly Export[],
): CreateSource {
  const { name, ingestion, withOptions, primary, progress } = declared;
  const plain: CreateSource = {
    type: 'create-source',
    name,
    ...inCluster(declared),
    columnNames: [],
    ingestion,
    decoding: NO_DECODING,
    withOptions,
  };
  if (declared.syntax === 'tables') return plain;
  const { selection } = declared;
  let tables: ForClause | undefined;
  if (selection)
    tables = selection.schemas ? { type: 'schemas', schemas: selection.schemas } : { type: 'all' };
  else if (subsources.length > 0) {
    tables = {
      type: 'tables',
      tables: subsources.map(({ reference, name }) => ({ reference, alias: name })),
    };
  }
  return {
    ...plain,
    ingestion: {
      ...ingestion,
      options: [...ingestion.options, ...columnOptions(selection ?? qualifiedColumns(subsources))],
    },
    ...(primary && { columnNames: primary.columnNames, decoding: primary.decoding }),
    for: tables,
    progress: progress && itemName(progress),
  };
}

export function addSubsources(to: Name, subsources: readonly Export[]): string {
  const list = subsources
    .map(({ reference, name }) => `${printName(reference)} AS ${printName(name)}`)
    .join(', ');
  const options = columnOptions(qualifiedColumns(subsources)).map((option) => printOption(option));
  return `ALTER SOURCE ${printName(to)} ADD SUBSOURCE ${list}${options.length > 0 ? ` WITH (${options.join(', ')})` : ''}`;
}

interface ColumnLists {
  readonly textColumns: readonly Name[];
  readonly excludeColumns: readonly Name[];
}

function qualifiedColumns(exports: readonly Export[]): ColumnLists {
  const qualify = (columnsOf: (owner: Export) => readonly string[]): Name[] =>
    exports.flatMap((owner) => [...new Set(columnsOf(owner))].map((column) => [...owner.reference, column]));
  return { textColumns: qualify(({ textColumns }) => textColumns), excludeColumns: qualify(excludedColumns) };
}

function columnOptions({ textColumns, excludeColumns }: ColumnLists): Option[] {
  return [
    ...nameListOption('TEXT COLUMNS', textColumns),
    ...nameListOption('EXCLUDE COLUMNS', excludeColumns),
  ];
}

/** As much of a reference as every server version accepts, and none where it would only repeat the source. */
export function referenceToSend(reference: Name, ingestion: Ingestion): Name {
  if (ingestion.connector === 'load-generator' && hasSingleOutput(ingestion)) return [];
  return ingestion.connector === 'postgres' ? reference : reference.slice(-2);
}

export const sourceExport: KindRules<Export> = {
  create: (table) => ({
    type: 'create-table-from-source',
    name: table.name,
    columnNames: table.columnNames,
    columns: [],
    constraints: [],
    source: itemName(table.source),
    reference: table.reference.length > 0 ? table.reference : undefined,
    decoding: table.decoding,
    withOptions: [...columnOptions(qualifiedColumns([{ ...table, reference: [] }])), ...table.withOptions],
  }),
  compare(declared, live) {
    const set = (columns: readonly string[]): string | undefined => listOf([...new Set(columns)].sort());
    const sameTable = sameReference(declared.reference, live.reference);
    return [
      ...mismatch('source', formatName(declared.source), formatName(live.source)),
      ...(sameTable ? [] : mismatch('reference', formatName(declared.reference), formatName(live.reference))),
      ...mismatch('text columns', set(declared.textColumns), set(live.textColumns)),
      // A project need not name the columns that a replacement left out.
      ...mismatch(
        'exclude columns',
        set(excludedColumns({ leftOut: live.leftOut, ...declared })),
        set(excludedColumns(live)),
      ),
      ...mismatch('column names', listOf(declared.columnNames), listOf(live.columnNames)),
      ...compareDecoding(declared.decoding, live.decoding),
      // Only a table has options of its own.
      ...(live.form === 'table' ? compareTableOptions(declared, live) : []),
    ];
  },
  losses: () => ['drops-data'],
  awaits: () => 'snapshot',
};

export const RETENTION = 'RETAIN HISTORY';

/**
 * A subsource has a copy of its source's retention, which the server's migration leaves on the table, and which
 * nothing can alter. So a retention that a table does not declare is no difference.
 */
function compareTableOptions(declared: Export, live: Export): Mismatch[] {
  const isDeclared = optionNamed(declared.withOptions, RETENTION) !== undefined;
  return compareOptions(
    declared.withOptions,
    isDeclared ? live.withOptions : withoutOptions(live.withOptions, RETENTION),
  );
}

export function progressQuery({ source }: Progress): string {
  return `TABLE ${printName(source)}`;
}

export const progress: KindRules<Progress> = {
  create: (view) => ({ type: 'create-view', name: view.name, columnNames: [], query: progressQuery(view) }),
  compare: (declared, live) => mismatch('source', formatName(declared.source), formatName(live.source)),
};

export const webhook: KindRules<Webhook> = {
  create: ({ name, form, request, cluster }) => ({
    type: 'create-webhook',
    name,
    form,
    request,
    ...(form === 'source' && inCluster({ cluster })),
  }),
  compare(declared, live) {
    const [wanted, found] = [describeRequest(declared.request), describeRequest(live.request)];
    return [
      ...(live.form === 'source' ? compareCluster(declared, live) : []),
      ...Object.keys(wanted).flatMap((property) => mismatch(property, wanted[property], found[property])),
    ];
  },
  losses: () => ['drops-data'],
  runsInCluster: ({ form }) => form === 'source',
};

function describeRequest({
  bodyFormat,
  includeHeader,
  includeHeaders,
  check,
}: WebhookRequest): Record<string, string | undefined> {
  const as = ({ alias, bytes }: { alias?: string; bytes: boolean }): string =>
    `${alias === undefined ? '' : ` as ${alias}`}${bytes ? ' bytes' : ''}`;
  const fields = check?.fields.map(
    (use) => (typeof use.field === 'string' ? use.field : `secret ${formatName(use.field.parts)}`) + as(use),
  );
  return {
    'body format': bodyFormat,
    'include header': listOf(includeHeader.map((header) => header.key + as(header))),
    'include headers':
      includeHeaders &&
      (listOf(includeHeaders.map(({ key, block }) => (block ? `not ${key}` : key)).sort()) ?? 'all'),
    'check options': listOf(fields?.sort() ?? []),
    check: check && canonicalExpression(check.expression),
  };
}
