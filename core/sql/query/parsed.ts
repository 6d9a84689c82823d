import type { Phrase, Term } from '../ast/phrase';
import { Cursor } from '../parse/cursor';
import { expression } from '../parse/expression';
import { query, subselect } from '../parse/query';
import { asOf } from '../parse/read';
import { atWrite, write } from '../parse/write';
import { termsOf } from '../print/render';
import { Memo } from './memo';
import type { Scope } from './scope';

export interface Parsed {
  readonly sql: string;
  /** Where `sql` starts in the text that the spans of its terms count from. */
  readonly offset: number;
  readonly phrase: Phrase;
  readonly terms: readonly Term[];
}

/** The select list that names a query's columns. Few ask for it, so the query is parsed again. */
export function parseSelect(sql: string): Parsed & { readonly select?: Scope } {
  const { phrase, select } = Cursor.whole(sql, 'statement', (cursor) => {
    const whole = subselect(cursor);
    asOf(cursor);
    cursor.take(';');
    return whole;
  });
  return { ...parsed(sql, phrase), select };
}

/** A tree takes some fifty times the room of its text, and keeping many costs more than parsing again. */
const FEW_TREES = 5000;

function parsed(sql: string, phrase: Phrase, offset = 0): Parsed {
  return { sql, offset, phrase, terms: termsOf(phrase) };
}

function wholeQuery(cursor: Cursor): Phrase {
  const phrase = atWrite(cursor) ? write(cursor).phrase : query(cursor);
  asOf(cursor);
  cursor.take(';');
  return phrase;
}

const queries = new Memo(FEW_TREES, (sql) => parsed(sql, Cursor.whole(sql, 'statement', wholeQuery)));
const expressions = new Memo(FEW_TREES, (sql) => parsed(sql, Cursor.whole(sql, 'expression', expression)));

/** A query, or an `INSERT`, `UPDATE` or `DELETE`. An `AS OF` and a semicolon may follow, and are left out. */
export function parseQuery(sql: string): Parsed {
  return queries.get(sql);
}

export function parseExpression(sql: string): Parsed {
  return expressions.get(sql);
}

/** The text of a query inside a statement. Its tree is kept, since the next question is nearly always about it. */
export function queryText(cursor: Cursor): string {
  const { offset } = cursor;
  const phrase = query(cursor);
  const sql = cursor.textFrom(offset);
  queries.set(sql, parsed(sql, phrase, offset));
  return sql;
}
