import type { Option } from '../ast/parts';
import type { Cursor, Reader } from './cursor';
import { atIdentifier, identifier, itemName } from './names';
import { value } from './option-values';

/** `(option, …)`, where `read` reads the options that are `known`. Others are kept if the cursor allows it. */
export function optionsBy(cursor: Cursor, read: Reader<Option>, known: readonly string[]): Option[] {
  if (!cursor.options.unknownOptions) return cursor.tuple(read);
  return cursor.tuple(() => wholeElement(cursor, read) ?? unknownOption(cursor, read, known));
}

/** What `read` gives, if that is all that there is before the next comma. `TOPIC` also starts `TOPIC TTL = 1`. */
function wholeElement<T>(cursor: Cursor, read: Reader<T>): T | undefined {
  return cursor.attempt(() => {
    const result = read(cursor);
    return cursor.atOneOf(',', ')') ? result : cursor.expected('right parenthesis');
  });
}

function unknownOption(cursor: Cursor, readKnown: Reader<Option>, known: readonly string[]): Option {
  const start = cursor.index;
  const words: string[] = [];
  while (atWord(cursor) && (words.length === 0 || !atWordValue(cursor))) words.push(identifier(cursor));
  const name = words.join(' ').toUpperCase();
  if (name === '' || known.includes(name)) {
    // It is a mistake and not news, so the grammar's own error applies.
    cursor.index = start;
    return readKnown(cursor);
  }
  if (cursor.atOneOf(',', ')')) return { name, unknown: true };
  cursor.take('=');
  const read = wholeElement(cursor, value) ?? wholeElement(cursor, itemName);
  return { name, value: read ?? { type: 'expression', sql: cursor.text(skipElement) }, unknown: true };
}

/** A quoted identifier is no word of an option's name. */
function atWord(cursor: Cursor): boolean {
  return atIdentifier(cursor) && cursor.sql[cursor.offset] !== '"';
}

/** At the values that start with a word and need no `=` to be told from the option's name. */
function atWordValue(cursor: Cursor): boolean {
  if (cursor.at('SECRET')) return atIdentifier(cursor, 1) && [',', ')', '.'].includes(cursor.symbol(2));
  return cursor.atOneOf('TRUE', 'FALSE');
}

/** Takes everything up to the comma or parenthesis that ends an element of a list. */
function skipElement(cursor: Cursor): void {
  if (cursor.atOneOf(',', ')')) cursor.expected('option value');
  for (let depth = 0; depth > 0 || !cursor.atOneOf(',', ')'); cursor.index++) {
    if (!cursor.peek() || cursor.at(';')) cursor.expected('right parenthesis');
    if (cursor.atOneOf('(', '[')) depth++;
    else if (cursor.atOneOf(')', ']')) depth--;
  }
}
