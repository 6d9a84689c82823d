import type { VariableValue } from '../ast/alter';
import type { SessionStatement, TransactionModes } from '../ast/session';
import { compact, type Cursor, type Reader } from './cursor';
import { expressionText } from './expression';
import { literalText, optionalLiteral, unsignedInteger } from './literals';
import { atIdentifier, identifier } from './names';
import { plain, withOptions } from './options';

const ISOLATION_LEVELS = [
  'READ UNCOMMITTED',
  'READ COMMITTED',
  'REPEATABLE READ',
  'SERIALIZABLE',
  'STRONG SESSION SERIALIZABLE',
  'STRICT SERIALIZABLE',
];

/** Each reader starts after its key, the statement's first word. */
export const SESSION_STATEMENTS: Readonly<Record<string, Reader<SessionStatement>>> = {
  SET: set,
  RESET: (cursor) => ({
    type: 'reset',
    variable: cursor.take('SCHEMA') ? 'search_path' : identifier(cursor),
  }),
  DISCARD: (cursor) => ({
    type: 'discard',
    target: cursor.choose({
      ALL: 'all',
      PLANS: 'plans',
      SEQUENCES: 'sequences',
      TEMP: 'temp',
      TEMPORARY: 'temp',
    } as const),
  }),
  BEGIN: (cursor) => {
    cursor.takeOneOf('TRANSACTION', 'WORK');
    return { type: 'begin', modes: transactionModes(cursor, false) };
  },
  START: (cursor) => {
    cursor.expect('TRANSACTION');
    return { type: 'begin', modes: transactionModes(cursor, false) };
  },
  COMMIT: (cursor) => ({ type: 'commit', chain: chain(cursor) }),
  ROLLBACK: (cursor) => ({ type: 'rollback', chain: chain(cursor) }),
  ABORT: (cursor) => ({ type: 'rollback', chain: chain(cursor) }),
  FETCH: fetch,
  CLOSE: (cursor) => ({ type: 'close', cursor: identifier(cursor) }),
  EXECUTE: (cursor) => ({
    type: 'execute',
    name: identifier(cursor),
    parameters: cursor.at('(') ? cursor.tuple(expressionText) : [],
  }),
  DEALLOCATE: (cursor) => {
    cursor.take('PREPARE');
    return cursor.take('ALL') ? { type: 'deallocate' } : { type: 'deallocate', name: identifier(cursor) };
  },
  RAISE: (cursor) => ({
    type: 'raise',
    severity: cursor.choose({
      DEBUG: 'debug',
      INFO: 'info',
      LOG: 'log',
      NOTICE: 'notice',
      WARNING: 'warning',
    } as const),
  }),
};

function set(cursor: Cursor): SessionStatement {
  const scope = cursor.takeOneOf('SESSION', 'LOCAL');
  const local = scope === 'LOCAL';
  const name = identifier(cursor);
  const assigned = cursor.takeOneOf('=', 'TO') !== undefined;
  if (name === 'schema') {
    const value = cursor.take('DEFAULT') ? 'default' : [settingText(cursor)];
    return { type: 'set', variable: 'search_path', value, local };
  }
  if (assigned) return { type: 'set', variable: name, value: variableValue(cursor), local };
  if (name === 'names')
    return { type: 'set', variable: 'client_encoding', value: variableValue(cursor), local };
  if (name === 'time') {
    cursor.expect('ZONE');
    return { type: 'set', variable: 'timezone', value: variableValue(cursor), local };
  }
  const forSession = scope === 'SESSION' && name === 'characteristics' && cursor.take('AS TRANSACTION');
  if (!forSession && (scope || name !== 'transaction')) cursor.expected('equals sign or TO');
  return { type: 'set-transaction', modes: transactionModes(cursor, true), local: !forSession };
}

function settingText(cursor: Cursor): string {
  const literal = optionalLiteral(cursor);
  if (literal) return literalText(literal);
  return atIdentifier(cursor) ? identifier(cursor) : cursor.expected('variable value');
}

function variableValue(cursor: Cursor): VariableValue {
  return cursor.take('DEFAULT') ? 'default' : cursor.list(settingText);
}

/** `variable = value`, as `ALTER SYSTEM SET` and `ALTER ROLE … SET` take it. */
export function assignment(cursor: Cursor): { variable: string; value: VariableValue } {
  const variable = identifier(cursor);
  if (!cursor.takeOneOf('TO', '=')) cursor.expected('TO or equals sign');
  return { variable, value: variableValue(cursor) };
}

function transactionModes(cursor: Cursor, atLeastOne: boolean): TransactionModes {
  let modes: TransactionModes = {};
  for (let required = atLeastOne; ; required = cursor.take(',')) {
    if (cursor.take('ISOLATION LEVEL')) {
      const level = cursor.takeOneOf(...ISOLATION_LEVELS) ?? cursor.expected('isolation level');
      modes = { ...modes, isolation: level.toLowerCase() };
    } else if (cursor.take('READ ONLY')) modes = { ...modes, access: 'read only' };
    else if (cursor.take('READ WRITE')) modes = { ...modes, access: 'read write' };
    else return required ? cursor.expected('transaction mode') : modes;
  }
}

function chain(cursor: Cursor): boolean {
  cursor.takeOneOf('TRANSACTION', 'WORK');
  if (!cursor.take('AND')) return false;
  const chained = !cursor.take('NO');
  cursor.expect('CHAIN');
  return chained;
}

function fetch(cursor: Cursor): SessionStatement {
  cursor.take('FORWARD');
  const count =
    cursor.peek()?.kind === 'number' ? unsignedInteger(cursor) : cursor.take('ALL') ? 'all' : undefined;
  cursor.take('FROM');
  const name = identifier(cursor);
  const limit = withOptions(cursor, plain('TIMEOUT'))[0]?.value;
  const timeout = limit?.type === 'string' || limit?.type === 'number' ? limit.value : undefined;
  return compact({ type: 'fetch', cursor: name, count, timeout });
}
