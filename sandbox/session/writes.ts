import { tokenize, type ItemName, type Write } from '../../core/sql';
import { isWritable } from '../catalog/definition';
import { isBuiltin, type ItemEntry } from '../catalog/entries';
import { fullName, resolveCluster, resolveItem, typeInWords } from '../catalog/names';
import { requirePrivilege, requireSchemaUsage } from '../catalog/privileges';
import { fail } from '../catalog/sql-error';
import type { Bound, Evaluated } from '../engine/row-engine';
import { translate, type Translation } from '../engine/translation';
import { refuseInBlock, requireWritable } from './ddl';
import { done, selected, type Arguments, type Outcome } from './outcome';
import { authorizeRead } from './reads';
import type { Session } from './session';

const PRIVILEGES = { insert: 'INSERT', update: 'UPDATE', delete: 'DELETE' } as const;

/** The plain table that a statement changes, once it is known that the session may. */
export function writableTable(session: Session, name: ItemName, action: Write['type']): ItemEntry {
  const { catalog, scope, roleId } = session;
  const table = resolveItem(catalog, scope, name);
  if (!isWritable(table)) {
    const what =
      table.type === 'table' ? `${isBuiltin(table) ? 'system' : 'non-writeable'} table` : typeInWords(table);
    fail(`cannot ${action === 'insert' ? 'insert into' : 'mutate'} ${what} '${fullName(catalog, table)}'`);
  }
  requireSchemaUsage(catalog, roleId, table);
  requirePrivilege(catalog, roleId, table, PRIVILEGES[action]);
  if (action !== 'insert') requirePrivilege(catalog, roleId, table, 'SELECT');
  requireWritable(session);
  return table;
}

export function translateWrite(session: Session, { table, type, sql }: Write): Translation {
  writableTable(session, table, type);
  const returns =
    /returning/i.test(sql) &&
    tokenize(sql).some(({ kind, value }) => kind === 'keyword' && value === 'RETURNING');
  return { ...translate(session.catalog, sql, session.scope), returns };
}

export async function write(session: Session, written: Write, given: Arguments): Promise<Outcome> {
  const statement = translateWrite(session, written);
  const isBlind = written.type === 'insert' && statement.inputs.length === 0 && !statement.returns;
  if (session.transaction.isBlock && !isBlind) refuseInBlock(written.sql);
  if (written.type !== 'insert' || statement.inputs.length > 0)
    authorizeRead(session, statement, resolveCluster(session.catalog, session.scope));

  const result = await perform(session, { statement, ...given });
  const verb = written.type === 'insert' ? 'INSERT 0' : PRIVILEGES[written.type];
  return statement.returns ? selected(result, verb) : done(`${verb} ${result.count}`);
}

/** In a block a write is tried and undone, so that its errors show at once, and is kept for `COMMIT`. */
export async function perform(session: Session, bound: Bound): Promise<Evaluated> {
  const { transaction, environment } = session;
  transaction.admit('writes');
  const result = await environment.engine.modify(
    [bound],
    session.caller(),
    transaction.isBlock ? 'rehearse' : 'commit',
  );
  if (transaction.work?.type === 'writes') transaction.work.writes.push(bound);
  else if (transaction.isBlock) transaction.work = { type: 'writes', writes: [bound] };
  transaction.clusterId = undefined;
  return result;
}
