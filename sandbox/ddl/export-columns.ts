import { printName } from '../../core/sql';
import type { Column, Ingestion, KeyConstraint, Option } from '../../core/sql';
import { firstRepeat, listOption, optionList, textOption } from '../catalog/options';
import { fail } from '../catalog/sql-error';
import { builtinType } from '../catalog/types';
import { encodeDetails } from '../upstream';
import type { UpstreamTable } from '../upstream';
import { invalidSource, resolveReference } from './references';

type Connector = Ingestion['connector'];

export const COLUMN_OPTIONS = ['TEXT COLUMNS', 'EXCLUDE COLUMNS'] as const;
type ColumnOption = (typeof COLUMN_OPTIONS)[number];

/** A column that an option names. */
export interface Choice {
  readonly option: ColumnOption;
  readonly table: UpstreamTable;
  readonly column: string;
}

export interface ExportShape {
  readonly columns: readonly Column[];
  readonly constraints: readonly KeyConstraint[];
  readonly details: Option;
  /** With bare names, sorted. */
  readonly columnOptions: readonly Option[];
}

export function columnNames(options: readonly Option[], option: ColumnOption): (readonly string[])[] {
  return optionList(options, option).map((value) =>
    'parts' in value ? value.parts : fail(`invalid ${option}: must provide an object name`),
  );
}

/** On a source the names are `table.column`; on a table they are bare, and `within` is its reference. */
export function resolveChoices(
  available: readonly UpstreamTable[],
  options: readonly Option[],
  within: readonly string[] = [],
): Choice[] {
  return COLUMN_OPTIONS.flatMap((option) => {
    const invalid = (problem: string, hint?: string): never =>
      fail(`invalid ${option} option value: ${problem}`, { hint });
    const choices = columnNames(options, option).map((written) => {
      const parts = [...within, ...written];
      const column = parts.at(-1) ?? '';
      if (parts.length < 2) invalid(`column name '${column}' must have at least a table qualification`);
      const table = resolveReference(available, parts.slice(0, -1));
      if (!table.columns.some(({ name }) => name === column)) {
        const similar = table.columns.find(({ name }) => name.toLowerCase() === column.toLowerCase());
        invalid(
          `column "${table.name}.${column}" does not exist`,
          similar &&
            `The similarly named column "${table.name}.${similar.name}" does exist. ` +
              'Make sure to surround case sensitive names in double quotes.',
        );
      }
      return { option, table, column };
    });
    const repeated = firstRepeat(choices.map(({ table, column }) => printName([...table.reference, column])));
    return repeated ? invalid(`unexpected multiple references to ${repeated}`) : choices;
  });
}

export function namesOption(option: ColumnOption, names: readonly (readonly string[])[]): Option[] {
  const sorted = names.toSorted((a, b) => (a.join('\0') < b.join('\0') ? -1 : 1));
  return sorted.length === 0
    ? []
    : [
        listOption(
          option,
          sorted.map((parts) => ({ type: 'name', parts })),
        ),
      ];
}

/** Validates the tables that a statement adds, whichever statement it is and whatever form they take. */
export function checkTables(
  connector: Connector,
  tables: readonly UpstreamTable[],
  choices: readonly Choice[],
): void {
  const list = (
    matches: (table: UpstreamTable) => boolean,
    name = ({ schema, name }: UpstreamTable) => `${schema}.${name}`,
  ): string => [...new Set(tables.filter(matches).map(name))].sort().join(', ');
  const refuse = (problem: string, detail: string, found: string, hint?: string): void => {
    if (found) invalidSource(connector, problem, { detail: detail + found, hint });
  };
  refuse(
    'insufficient privileges',
    'user lacks USAGE privileges for schemas ',
    list(
      (t) => t.lacks === 'usage',
      (t) => t.schema,
    ),
  );
  refuse(
    'insufficient privileges',
    'user lacks SELECT privileges for tables ',
    list(
      (t) => t.lacks === 'select',
      (t) => printName([t.schema, t.name]),
    ),
  );
  refuse(
    'one or more tables requires BYPASSRLS',
    'user must have BYPASSRLS attribute to read tables ',
    list((t) => t.lacks === 'bypassrls'),
  );
  refuse(
    'referenced items not tables with REPLICA IDENTITY FULL',
    'referenced items: ',
    list((t) => !t.replicaIdentityFull),
  );

  const unsupported = tables.flatMap((table) => {
    const chosen = choices.filter((choice) => choice.table === table).map(({ column }) => column);
    const both = chosen.filter((column, index) => chosen.indexOf(column) < index).sort();
    if (both.length > 0)
      invalidSource(
        connector,
        `duplicated column name references: [${both.map((name) => JSON.stringify(name)).join(', ')}]`,
      );
    return table.columns
      .filter(({ name, dataType }) => !dataType && !chosen.includes(name))
      .map(
        ({ name, typeOid, upstreamType }) =>
          `${[...table.reference, name].join('.')} (${typeOid ? `OID ${typeOid}` : upstreamType})`,
      );
  });
  refuse(
    'referenced tables use unsupported types',
    'the following columns contain unsupported types:\n',
    unsupported.sort().join('\n'),
    'Use the TEXT COLUMNS option naming the listed columns, and Materialize can ingest their values as text.',
  );
  for (const option of COLUMN_OPTIONS) {
    const dangling = choices.filter((choice) => choice.option === option && !tables.includes(choice.table));
    const names = [...new Set(dangling.map(({ table }) => `${table.schema}.${table.name}`))]
      .sort()
      .join(', ');
    refuse(
      `${option} refers to table not currently being added`,
      'the following tables are referenced but not added: ',
      names,
    );
  }
}

export function shapeOf(connector: Connector, table: UpstreamTable, choices: readonly Choice[]): ExportShape {
  const chosen = (option: ColumnOption): string[] =>
    choices
      .filter((choice) => choice.table === table && choice.option === option)
      .map(({ column }) => column);
  const [asText, excluded] = [chosen('TEXT COLUMNS'), chosen('EXCLUDE COLUMNS')];
  return {
    columns: table.columns
      .filter(({ name }) => !excluded.includes(name))
      .map(({ name, dataType, notNull }) => ({
        name,
        dataType: dataType && !asText.includes(name) ? dataType : builtinType('text'),
        notNull,
      })),
    constraints: table.keys.filter((key) => !key.columns.some((name) => excluded.includes(name))),
    details: textOption('DETAILS', encodeDetails(connector === 'load-generator' ? {} : { table })),
    columnOptions: COLUMN_OPTIONS.flatMap((option) =>
      namesOption(
        option,
        chosen(option).map((name) => [name]),
      ),
    ),
  };
}
