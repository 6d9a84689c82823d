import type { Phrase, Term } from '../ast/phrase';
import { Cursor, type Reader } from '../parse/cursor';
import { expression } from '../parse/expression';
import { query } from '../parse/query';
import { asOf } from '../parse/read';
import { atWrite, write } from '../parse/write';
import { termsOf } from '../print/render';

export interface Parsed {
  readonly sql: string;
  readonly phrase: Phrase;
  readonly terms: readonly Term[];
}

/** In characters of SQL. A tree takes some fifty times the room of its text. */
const CACHE_SIZE = 2_000_000;

/** A plan asks several questions about each of thousands of views. */
function cached(read: Reader<Phrase>, what: string): (sql: string) => Parsed {
  const cache = new Map<string, Parsed>();
  let size = 0;
  return (sql) => {
    let parsed = cache.get(sql);
    if (parsed) return parsed;
    const phrase = Cursor.whole(sql, what, read);
    parsed = { sql, phrase, terms: termsOf(phrase) };
    cache.set(sql, parsed);
    size += sql.length;
    for (const oldest of cache.keys()) {
      if (size <= CACHE_SIZE) break;
      cache.delete(oldest);
      size -= oldest.length;
    }
    return parsed;
  };
}

/** A query, or an `INSERT`, `UPDATE` or `DELETE`. An `AS OF` and a semicolon may follow, and are left out. */
export const parseQuery = cached((cursor) => {
  const phrase = atWrite(cursor) ? write(cursor).phrase : query(cursor);
  asOf(cursor);
  cursor.take(';');
  return phrase;
}, 'statement');

export const parseExpression = cached((cursor) => expression(cursor), 'expression');
