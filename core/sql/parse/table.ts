import type { CreateStatement, CreateSubsource, CreateTableFromSource } from '../ast/create';
import type { Column, KeyConstraint } from '../ast/parts';
import { compact, type Cursor } from './cursor';
import { dataType } from './data-type';
import { expressionText } from './expression';
import { decoding } from './format';
import { unsignedInteger } from './literals';
import { atIdentifier, columnList, dottedName, identifier, ifNotExists, itemName } from './names';
import { bareColumns, type OptionTable, plain, RETAIN_HISTORY, withOptions } from './options';
import { webhookRequest } from './webhook';

const COLUMN_OPTIONS: OptionTable = {
  'TEXT COLUMNS': bareColumns,
  'EXCLUDE COLUMNS': bareColumns,
  'IGNORE COLUMNS': bareColumns,
  ...plain('DETAILS'),
};
const TABLE_OPTIONS: OptionTable = { ...plain('PARTITION BY'), ...RETAIN_HISTORY };
const EXPORT_OPTIONS: OptionTable = {
  ...COLUMN_OPTIONS,
  ...plain('EXCLUDE CONSTRAINTS', 'EXCLUDE ALL CONSTRAINTS'),
  ...TABLE_OPTIONS,
};
const SUBSOURCE_OPTIONS: OptionTable = {
  ...plain('EXTERNAL REFERENCE', 'PROGRESS'),
  ...COLUMN_OPTIONS,
  ...RETAIN_HISTORY,
};

interface Elements {
  readonly columnNames: string[];
  readonly columns: Column[];
  readonly constraints: KeyConstraint[];
}

/** After the word `TABLE`. */
export function createTable(cursor: Cursor, temporary: boolean): CreateStatement {
  const fromSource = comesFromSource(cursor);
  if (fromSource && temporary) cursor.refuse('temporary tables FROM SOURCE are not supported');
  const head = { ifExists: ifNotExists(cursor), name: dottedName(cursor) };
  if (cursor.take('FROM WEBHOOK')) {
    return compact({ type: 'create-webhook', ...head, form: 'table', request: webhookRequest(cursor) });
  }
  if (fromSource) return tableFromSource(cursor, head);
  const { columns, constraints } = elements(cursor, { typesOptional: false });
  return compact({
    type: 'create-table',
    ...head,
    temporary: temporary || undefined,
    columns,
    constraints,
    withOptions: cursor.take('WITH ( )') ? [] : withOptions(cursor, TABLE_OPTIONS),
  });
}

function comesFromSource(cursor: Cursor): boolean {
  for (let ahead = 0; cursor.peek(ahead) && !cursor.at(';', ahead); ahead++) {
    if (cursor.at('FROM SOURCE', ahead) || cursor.at('FROM WEBHOOK', ahead)) return true;
  }
  return false;
}

function tableFromSource(
  cursor: Cursor,
  head: Pick<CreateTableFromSource, 'name' | 'ifExists'>,
): CreateTableFromSource {
  const found = cursor.at('(')
    ? elements(cursor, { typesOptional: true })
    : { columnNames: [], columns: [], constraints: [] };
  if (found.columns.length > 0 && found.columnNames.length > 0) {
    cursor.refuse('cannot mix column definitions and column names');
  }
  cursor.expect('FROM SOURCE');
  return compact({
    type: 'create-table-from-source',
    ...head,
    ...found,
    source: itemName(cursor),
    reference: cursor.at('(') ? cursor.parenthesized(reference) : undefined,
    decoding: decoding(cursor),
    withOptions: withOptions(cursor, EXPORT_OPTIONS),
  });
}

function reference(cursor: Cursor): string[] {
  cursor.expect('REFERENCE');
  cursor.take('=');
  return dottedName(cursor);
}

export function createSubsource(cursor: Cursor): CreateSubsource {
  const head = { ifExists: ifNotExists(cursor), name: dottedName(cursor) };
  const { columns, constraints } = elements(cursor, { typesOptional: false });
  const source = cursor.after('OF SOURCE', itemName);
  return compact({
    type: 'create-subsource',
    ...head,
    columns,
    constraints,
    source,
    withOptions: withOptions(cursor, SUBSOURCE_OPTIONS),
  });
}

function elements(cursor: Cursor, { typesOptional }: { typesOptional: boolean }): Elements {
  const found: Elements = { columnNames: [], columns: [], constraints: [] };
  if (!cursor.take('(')) cursor.expected('a list of columns in parentheses');
  if (cursor.take(')')) return found;
  do {
    if (cursor.atOneOf('CONSTRAINT', 'PRIMARY', 'UNIQUE', 'FOREIGN', 'CHECK')) {
      found.constraints.push(tableConstraint(cursor));
    } else {
      const name = atIdentifier(cursor)
        ? identifier(cursor)
        : cursor.expected('column name or constraint definition');
      if (typesOptional && cursor.atOneOf(',', ')')) found.columnNames.push(name);
      else found.columns.push(column(cursor, name, found.constraints));
    }
  } while (cursor.take(','));
  if (!cursor.take(')')) cursor.expected("',' or ')' after column definition");
  return found;
}

/** The server parses these, and refuses them a moment later. */
function refuseUnsupported(cursor: Cursor): void {
  if (cursor.atOneOf('FOREIGN', 'REFERENCES'))
    cursor.fail('CREATE TABLE with a foreign key is not supported');
  if (cursor.at('CHECK')) cursor.fail('CREATE TABLE with a check constraint is not supported');
}

function tableConstraint(cursor: Cursor): KeyConstraint {
  const name = cursor.after('CONSTRAINT', identifier);
  refuseUnsupported(cursor);
  if (!cursor.atOneOf('PRIMARY', 'UNIQUE')) cursor.expected('PRIMARY, UNIQUE, FOREIGN, or CHECK');
  const syntax = cursor.oneOf('PRIMARY KEY', 'UNIQUE', 'UNIQUE NULLS NOT DISTINCT');
  return compact({
    kind: syntax === 'PRIMARY KEY' ? 'primary' : 'unique',
    name,
    columns: columnList(cursor),
    nullsNotDistinct: syntax === 'UNIQUE NULLS NOT DISTINCT' || undefined,
  });
}

/** A key that is written on the column joins the table's `constraints`. */
function column(cursor: Cursor, name: string, constraints: KeyConstraint[]): Column {
  let result: Column = { name, dataType: dataType(cursor), notNull: false };
  cursor.after('COLLATE', dottedName);
  while (cursor.peek() && !cursor.atOneOf(',', ')')) {
    const constraintName = cursor.after('CONSTRAINT', identifier);
    refuseUnsupported(cursor);
    const word =
      cursor.takeOneOf('NOT NULL', 'NULL', 'DEFAULT', 'PRIMARY KEY', 'UNIQUE', 'VERSION ADDED') ??
      cursor.expected('column option');
    if (word === 'NOT NULL') result = { ...result, notNull: true };
    else if (word === 'DEFAULT') result = { ...result, default: expressionText(cursor) };
    else if (word === 'VERSION ADDED') unsignedInteger(cursor);
    else if (word !== 'NULL') {
      constraints.push(
        compact({ kind: word === 'UNIQUE' ? 'unique' : 'primary', name: constraintName, columns: [name] }),
      );
    }
  }
  return result;
}
