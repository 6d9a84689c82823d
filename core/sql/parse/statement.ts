import type { NamedStatement, ParsedStatement, Statement } from '../ast/statement';
import { SqlSyntaxError } from '../syntax-error';
import { grantOrRevoke, reassignOwned } from './access';
import { alter } from './alter';
import { comment } from './comment';
import { create } from './create';
import { Cursor, type ParseOptions, type Reader } from './cursor';
import { drop } from './drop';
import { explain } from './explain';
import { identifier, itemName } from './names';
import { atQuery } from './query';
import { copy, selectStatement, subscribe } from './read';
import { SESSION_STATEMENTS } from './session';
import { show } from './show';
import { atWrite, write } from './write';

/** Each reader starts after its key, the statement's first word. */
const STATEMENTS: Readonly<Record<string, Reader<Statement>>> = {
  ...SESSION_STATEMENTS,
  CREATE: create,
  ALTER: alter,
  DROP: drop,
  COMMENT: comment,
  SHOW: show,
  GRANT: (cursor) => grantOrRevoke(cursor, 'grant'),
  REVOKE: (cursor) => grantOrRevoke(cursor, 'revoke'),
  REASSIGN: reassignOwned,
  DECLARE: declare,
  PREPARE: prepare,
  TAIL: (cursor) => cursor.refuse('TAIL has been renamed to SUBSCRIBE'),
  VALIDATE: (cursor) => {
    cursor.expect('CONNECTION');
    return { type: 'validate-connection', connection: itemName(cursor) };
  },
};

export function parseStatements(sql: string, options?: ParseOptions): ParsedStatement[] {
  const cursor = new Cursor(sql, options);
  const statements: ParsedStatement[] = [];
  while (cursor.peek()) {
    if (cursor.take(';')) continue;
    const { offset } = cursor;
    statements.push({ statement: statement(cursor), sql: cursor.textFrom(offset), offset });
    if (cursor.peek() && !cursor.at(';')) cursor.expected('end of statement');
  }
  return statements;
}

/** Exactly one statement, which a semicolon may follow. */
export function parseStatement(sql: string, options?: ParseOptions): Statement {
  const [first, second] = parseStatements(sql, options);
  if (!first) throw new SqlSyntaxError('Expected SQL statement, found EOF', sql.length);
  if (second) throw new SqlSyntaxError('Expected one statement, found another', second.offset);
  return first.statement;
}

function statement(cursor: Cursor): Statement {
  const word = cursor.symbol();
  const read = STATEMENTS[word];
  if (read && cursor.take(word)) return read(cursor);
  if (atQuery(cursor) || word === '(') return selectStatement(cursor);
  if (word === 'COPY') return copy(cursor);
  if (word === 'EXPLAIN') return explain(cursor);
  if (word === 'SUBSCRIBE') return subscribe(cursor);
  if (atWrite(cursor)) {
    const start = cursor.offset;
    const { type, table } = write(cursor);
    return { type, table, sql: cursor.textFrom(start) };
  }
  if (cursor.peek()?.kind === 'keyword')
    cursor.fail(`Unexpected keyword ${word} at the beginning of a statement`);
  return cursor.expected(cursor.peek() ? 'a keyword at the beginning of a statement' : 'SQL statement');
}

function inner(cursor: Cursor): Pick<NamedStatement, 'statement' | 'sql'> {
  const start = cursor.offset;
  return { statement: cursor.nested(statement), sql: cursor.textFrom(start) };
}

function declare(cursor: Cursor): NamedStatement {
  const name = identifier(cursor);
  cursor.expect('CURSOR');
  if (cursor.at('WITH HOLD')) cursor.fail('WITH HOLD is unsupported for cursors');
  cursor.take('WITHOUT HOLD');
  cursor.expect('FOR');
  return { type: 'declare', name, ...inner(cursor) };
}

function prepare(cursor: Cursor): NamedStatement {
  const name = identifier(cursor);
  cursor.expect('AS');
  const start = cursor.offset;
  const prepared = inner(cursor);
  if (!['select', 'insert', 'update', 'delete', 'fetch'].includes(prepared.statement.type)) {
    cursor.fail('unpreparable statement', start);
  }
  return { type: 'prepare', name, ...prepared };
}
