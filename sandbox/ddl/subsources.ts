import { printName } from '../../core/sql';
import type { AlterAction, CreateSource, Ingestion, Option } from '../../core/sql';
import type { Catalog } from '../catalog/catalog';
import { redefined } from '../catalog/definition';
import type { ItemEntry } from '../catalog/entries';
import { minimalName, qualifiedName, storedName } from '../catalog/names';
import { findOption, firstRepeat, requireDistinctOptions, withoutOptions } from '../catalog/options';
import { flag } from '../catalog/parameters';
import { exportOf, exportsOf } from '../catalog/sources';
import { fail } from '../catalog/sql-error';
import type { Draft } from './context';
import {
  checkTables,
  COLUMN_OPTIONS,
  columnNames,
  namesOption,
  resolveChoices,
  shapeOf,
} from './export-columns';
import type { Choice } from './export-columns';
import { addItem } from './new-item';
import { placeOf, resolvePlace } from './places';
import { discover, recordReferences, requestsOf } from './references';
import type { Request } from './references';

export function refuseIfTablesAreForced(catalog: Catalog, what: string): void {
  if (flag(catalog, 'force_source_table_syntax') && flag(catalog, 'enable_create_table_from_source')) {
    fail(`${what} not supported; use CREATE TABLE .. FROM SOURCE instead`);
  }
}

/** An alias is completed from the name of the source, not from the session. */
export function nameBeside(source: readonly string[], written: readonly string[]): string[] {
  return [...source.slice(0, Math.max(source.length - written.length, 0)), ...written];
}

interface NewSubsources {
  readonly ingestion: Ingestion;
  readonly requests: readonly Request[];
  readonly choices: readonly Choice[];
  /** What they take from a `CREATE SOURCE`. Absent for `ADD SUBSOURCE`, which takes owning the source and no more. */
  readonly inherited?: readonly Option[];
}

/** The one path by which `CREATE SOURCE` and `ADD SUBSOURCE` make subsources. */
export function addSubsources(
  draft: Draft,
  source: ItemEntry,
  { ingestion: { connector }, requests: wanted, choices, inherited }: NewSubsources,
): void {
  const sourceName = qualifiedName(draft.catalog, source);
  const requests = wanted.map(({ table, alias = [table.name] }) => ({
    table,
    name: printName(alias),
    reference: printName(table.reference),
    place: (inherited ? placeOf : resolvePlace)(draft, nameBeside(sourceName, alias)),
  }));
  const clash = firstRepeat(requests.map(({ place }) => printName(place.parts)));
  const clashing = requests.filter(({ place }) => printName(place.parts) === clash);
  if (clashing[0]) {
    fail(`multiple subsources would be named ${clashing[0].name}`, {
      detail: `referenced tables with duplicate name: ${clashing
        .map(({ reference }) => reference)
        .sort()
        .join(', ')}`,
      hint: 'Specify target table names using FOR TABLES (foo AS bar), or limit the upstream tables using FOR SCHEMAS (foo)',
    });
  }
  const twice = firstRepeat(requests.map(({ reference }) => reference));
  if (twice) {
    const names = requests.filter(({ reference }) => reference === twice).map(({ name }) => name);
    fail(`multiple subsources refer to table ${twice}`, {
      detail: `subsources referencing table: ${names.sort().join(', ')}`,
    });
  }
  checkTables(
    connector,
    requests.map(({ table }) => table),
    choices,
  );

  for (const { table, place } of requests.toSorted((a, b) => (a.place.name < b.place.name ? -1 : 1))) {
    const { columns, constraints, details, columnOptions } = shapeOf(connector, table, choices);
    const reference: Option = { name: 'EXTERNAL REFERENCE', value: { type: 'name', parts: table.reference } };
    const withOptions = [reference, details, ...columnOptions, ...(inherited ?? [])];
    const of = storedName(draft.catalog, source);
    addItem(
      draft,
      place,
      'source',
      { type: 'create-subsource', name: [], columns, constraints, source: of, withOptions },
      columns,
    );
  }
}

/** The lists of columns that the server keeps up to date on a source. It leaves the others as they were written. */
function maintainedOptions({ connector }: Ingestion): readonly (typeof COLUMN_OPTIONS)[number][] {
  return connector === 'postgres' ? ['TEXT COLUMNS'] : COLUMN_OPTIONS;
}

/** A source's own copy of its subsources' column options, with whole names, each in the place that it had. */
export function withColumnOptions(
  ingestion: Ingestion,
  choices: readonly Choice[],
  kept: readonly Option[] = [],
): Ingestion {
  const lists = new Map<string, Option[]>(
    maintainedOptions(ingestion).map((option) => {
      const added = choices
        .filter((choice) => choice.option === option)
        .map(({ table, column }) => [...table.reference, column]);
      const distinct = new Map(
        [...columnNames(kept, option), ...added].map((parts) => [printName(parts), parts]),
      );
      return [option, namesOption(option, [...distinct.values()])];
    }),
  );
  const placed = ingestion.options.flatMap((option) => lists.get(option.name) ?? option);
  const others = [...lists.values()].flat().filter((option) => !placed.includes(option));
  return { ...ingestion, options: [...placed, ...others] };
}

/** The column options that still belong to a subsource: the stored ones are not pruned when one is dropped. */
export function columnOptionsInUse(catalog: Catalog, source: ItemEntry, { options }: Ingestion): Option[] {
  const exported = exportsOf(catalog, source.id).flatMap((item) => exportOf(item) ?? []);
  const tables = new Set(
    exported.filter(({ form }) => form === 'subsource').map(({ reference }) => printName(reference)),
  );
  return COLUMN_OPTIONS.flatMap((option) =>
    namesOption(
      option,
      columnNames(options, option).filter((parts) => tables.has(printName(parts.slice(0, -1)))),
    ),
  );
}

export async function alterAddSubsources(
  draft: Draft,
  item: ItemEntry,
  source: CreateSource,
  { tables, withOptions }: Extract<AlterAction, { type: 'add-subsources' }>,
): Promise<void> {
  const { catalog } = draft;
  const { ingestion } = source;
  refuseIfTablesAreForced(catalog, 'ALTER SOURCE .. ADD SUBSOURCES ..');
  if (ingestion.connector === 'kafka' || ingestion.connector === 'load-generator') {
    fail(`source ${minimalName(catalog, draft.scope, item)} does not support ALTER SOURCE.`);
  }
  requireDistinctOptions(withOptions);
  if (findOption(withOptions, 'DETAILS')) fail('DETAILS option cannot be explicitly set');
  const available = await discover(draft, ingestion);
  const choices = resolveChoices(available, withOptions);
  const kept = columnOptionsInUse(catalog, item, ingestion);
  const requests = requestsOf(available, { type: 'tables', tables });
  addSubsources(draft, item, { ingestion, requests, choices });
  // The server writes the lists afresh, after the other options.
  const options = withoutOptions(ingestion.options, ...maintainedOptions(ingestion));
  catalog.put(
    redefined(item, { ...source, ingestion: withColumnOptions({ ...ingestion, options }, choices, kept) }),
  );
}

export async function refreshReferences(
  draft: Draft,
  item: ItemEntry,
  { ingestion }: CreateSource,
): Promise<void> {
  recordReferences(draft, item.id, await discover(draft, ingestion));
}
