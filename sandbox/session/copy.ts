import { printName, quoteString, type Copy, type ItemName } from '../../core/sql';
import { optionFlag, optionText } from '../catalog/options';
import { fail } from '../catalog/sql-error';
import type { TextRow } from '../engine/engine';
import { physicalColumn, tableOf } from '../engine/storage';
import { translate } from '../engine/translation';
import { copyLine } from '../engine/values';
import { notInSandbox } from './errors';
import type { Outcome } from './outcome';
import { read } from './reads';
import type { Session } from './session';
import { perform, writableTable } from './writes';

const TEXT_OPTIONS = ['DELIMITER', 'NULL', 'QUOTE', 'ESCAPE'];

export async function copy(session: Session, statement: Copy): Promise<Outcome> {
  const { relation, columns, options, target, direction } = statement;
  const format = optionText(options, 'FORMAT')?.toLowerCase() ?? 'text';
  if (target !== undefined) notInSandbox('COPY to or from a URL');
  if (format !== 'text' && format !== 'csv') notInSandbox(`COPY in the format ${format}`);
  if (relation.type === 'subscribe') notInSandbox('SUBSCRIBE');
  if (direction === 'from') {
    return relation.type === 'item'
      ? copyIn(session, relation, statement, format)
      : fail('COPY FROM takes a table');
  }

  const unsupported = options.find(({ name }) => name !== 'FORMAT');
  if (unsupported) fail(`COPY TO does not support ${unsupported.name} option yet`);
  const selection = columns.map((column) => printName([column])).join() || '*';
  const query =
    relation.type === 'item' ? `SELECT ${selection} FROM ${printName(relation.parts)}` : relation.sql;
  const { fields, rows } = await read(session, translate(session.catalog, query, session.scope));
  return { type: 'copy-out', columns: fields.length, lines: rows.map(format === 'csv' ? csvLine : copyLine) };
}

function copyIn(session: Session, name: ItemName, { columns, options }: Copy, format: string): Outcome {
  const table = writableTable(session, name, 'insert');
  const settings = TEXT_OPTIONS.flatMap((option) => {
    const value = optionText(options, option);
    return value === undefined ? [] : [`${option} ${quoteString(value)}`];
  });
  if (optionFlag(options, 'HEADER')) settings.push('HEADER');
  const list = columns.length > 0 ? `(${columns.map(physicalColumn).join()})` : '';
  const sql = `COPY ${tableOf(table)} ${list} FROM STDIN (${[`FORMAT ${format}`, ...settings].join()})`;
  const statement = { sql, inputs: [], types: [], target: table, returns: false };
  return {
    type: 'copy-in',
    columns: columns.length || table.columns.length,
    load: async (input) => (await perform(session, { statement, input })).count,
  };
}

function csvLine(row: TextRow): string {
  const cell = (value: string): string =>
    /^$|[",\r\n]/.test(value) ? `"${value.replaceAll('"', '""')}"` : value;
  return `${row.map((value) => (value === null ? '' : cell(value))).join()}\n`;
}
