import type { ItemName } from '../ast/parts';
import type { Phrase, Relation } from '../ast/phrase';
import type { Write } from '../ast/statement';
import { clause, commas, ident, optionalTuple, stack, words } from '../print/phrases';
import type { Cursor } from './cursor';
import { expression } from './expression';
import { joinedTables, ranged, relation, tableAlias } from './from';
import { identifier, optionalColumnList } from './names';
import { query } from './query';
import { selectItem, where } from './select';

interface WritePhrase {
  readonly type: Write['type'];
  readonly table: ItemName;
  readonly phrase: Phrase;
}

export function atWrite(cursor: Cursor): boolean {
  return cursor.atOneOf('INSERT', 'UPDATE', 'DELETE');
}

export function write(cursor: Cursor): WritePhrase {
  const read = cursor.choose({ 'INSERT INTO': insert, UPDATE: update, 'DELETE FROM': remove });
  if (read !== insert && cursor.at('[')) cursor.expected('identifier');
  return cursor.within({ ranges: [] }, () => read(cursor, relation(cursor, 'target')));
}

function insert(cursor: Cursor, target: Relation): WritePhrase {
  const phrase = stack(
    words('INSERT INTO', target, optionalTuple(optionalColumnList(cursor).map(ident))),
    cursor.takeOneOf('DEFAULT VALUES') ?? query(cursor),
    clause('RETURNING', cursor.take('RETURNING') && commas(cursor.list(selectItem))),
  );
  return { type: 'insert', table: target.name, phrase };
}

function update(cursor: Cursor, target: Relation): WritePhrase {
  const table = ranged(cursor, target, tableAlias(cursor, { columns: false }));
  cursor.expect('SET');
  const assignments = cursor.list(() => {
    const column = identifier(cursor);
    cursor.expect('=');
    return words(ident(column), '=', expression(cursor));
  });
  const phrase = stack(words('UPDATE', table), clause('SET', commas(assignments)), where(cursor));
  return { type: 'update', table: target.name, phrase };
}

function remove(cursor: Cursor, target: Relation): WritePhrase {
  const phrase = stack(
    words('DELETE FROM', ranged(cursor, target, tableAlias(cursor))),
    clause('USING', cursor.take('USING') && commas(cursor.list(joinedTables))),
    where(cursor),
  );
  return { type: 'delete', table: target.name, phrase };
}
