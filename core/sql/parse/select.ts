import { isTerm, type Phrase } from '../ast/phrase';
import { ALWAYS_RESERVED, RESERVED_AS_COLUMN_ALIAS } from '../keywords';
import { clause, commas, group, hang, join, SPACE, tuple, words } from '../print/phrases';
import type { Cursor } from './cursor';
import { expression } from './expression';
import { alias, joinedTables } from './from';
import { options, plain } from './options';
import { defined } from './names';

const HINTS = plain(
  'EXPECTED GROUP SIZE',
  'AGGREGATE INPUT GROUP SIZE',
  'DISTINCT ON INPUT GROUP SIZE',
  'LIMIT INPUT GROUP SIZE',
);

/** After the word `SELECT`, up to any set operator or `ORDER BY`. */
export function select(cursor: Cursor): Phrase {
  const clauses = [
    hang(hang('SELECT', distinct(cursor)), projection(cursor)),
    clause('FROM', cursor.take('FROM') && commas(cursor.list(joinedTables))),
    where(cursor),
    clause('GROUP BY', cursor.take('GROUP BY') && commas(cursor.list(expression))),
    clause('HAVING', cursor.after('HAVING', expression)),
    clause('QUALIFY', cursor.after('QUALIFY', expression)),
    cursor.after('OPTIONS', (): Phrase => ({ type: 'hints', options: options(cursor, HINTS) })),
  ];
  return group(join(clauses, SPACE));
}

export function where(cursor: Cursor): Phrase | undefined {
  return clause('WHERE', cursor.after('WHERE', expression));
}

function distinct(cursor: Cursor): Phrase | undefined {
  const all = cursor.take('ALL');
  if (!cursor.take('DISTINCT')) return undefined;
  if (all) cursor.refuse('Cannot specify both ALL and DISTINCT in SELECT');
  return cursor.take('ON') ? tuple(cursor.tuple(expression), 'DISTINCT ON ') : 'DISTINCT';
}

function projection(cursor: Cursor): Phrase | undefined {
  if (!cursor.peek() || ALWAYS_RESERVED.has(cursor.symbol()) || cursor.atOneOf('AS', ';', ')'))
    return undefined;
  return commas(
    cursor.list(() =>
      cursor.at('FROM') ? cursor.refuse('invalid trailing comma in SELECT list') : selectItem(cursor),
    ),
  );
}

export function selectItem(cursor: Cursor): Phrase {
  const { outputs } = cursor.scope;
  if (cursor.take('*')) {
    outputs?.push('star');
    return { type: 'star' };
  }
  const value = expression(cursor);
  const name = alias(cursor, RESERVED_AS_COLUMN_ALIAS);
  if (name === undefined) {
    outputs?.push(isTerm(value, 'column') ? value : 'expression');
    return value;
  }
  outputs?.push({ alias: name });
  return hang(value, words('AS', defined(cursor, name, 'column')));
}
