import type { Alter } from '../../core/sql';
import type { Catalog } from '../catalog/catalog';
import type { Update } from '../catalog/entries';
import { findItem, kindInWords } from '../catalog/names';
import { fail } from '../catalog/sql-error';
import { dropTemporaryItems } from '../ddl/boot';
import type { DdlContext } from '../ddl/context';
import { planDdl, type DdlStatement } from '../ddl/plan';
import { done, type Outcome } from './outcome';
import type { Session } from './session';
import { redact } from './statement-log';
import type { Work } from './transaction';
import { variableName } from './variable-definitions';

type Draft = Work & { type: 'ddl' };

export async function runDdl(session: Session, statement: DdlStatement, sql: string): Promise<Outcome> {
  const { transaction } = session;
  if (!transaction.isBlock) {
    if (statement.type === 'alter' && statement.action.type === 'set-from')
      await awaitSink(session, statement);
    return done(await runAlone(session, statement));
  }
  if (canShareTransaction(statement)) return done(await addToDraft(session, statement));

  const tag = transaction.status === 'open' ? tagKnownInAdvance(statement) : undefined;
  if (!tag) return refuseInBlock(sql);
  transaction.admit('single-statement');
  transaction.work = { type: 'single-statement', run: () => runAlone(session, statement) };
  return done(tag);
}

export function refuseInBlock(sql: string): never {
  return fail(`${redact(sql)} cannot be run inside a transaction block`, { code: '25001' });
}

export function requireWritable({ environment }: Session): void {
  if (environment.store.readOnly) fail('cannot write in read-only mode', { code: '25006' });
}

export function commitDraft(session: Session, work: Draft): Promise<void> {
  const { ddl, store } = session.environment;
  return ddl.run(async () => {
    requireUnchanged(session, work);
    await store.commit(work.draft.changes());
  }, session.signal);
}

export async function discardTemporaryItems({
  environment: { ddl, store },
  connectionId,
}: Session): Promise<void> {
  const updates = (): Update[] => dropTemporaryItems(store.catalog, connectionId);
  // Those of a fenced writer are left for the next one to reclaim.
  if (!store.readOnly && updates().length > 0) await ddl.run(() => store.commit(updates()));
}

/** The server moves a sink only once it has written as far as the new input can be read from, however long that takes. */
async function awaitSink(session: Session, statement: Alter): Promise<void> {
  const { catalog, scope, environment, signal } = session;
  // A statement that is to be refused is refused at once.
  await plan(session, statement, catalog);
  const sink = findItem(catalog, scope, { parts: statement.name });
  if (sink) await environment.engine.awaitSink(sink.id, signal);
}

function runAlone(session: Session, statement: DdlStatement): Promise<string> {
  const { ddl, store } = session.environment;
  return ddl.run(
    () => plan(session, statement, store.catalog, (updates) => store.commit(updates)),
    session.signal,
  );
}

function addToDraft(session: Session, statement: DdlStatement): Promise<string> {
  const { transaction, environment } = session;
  const { ddl, store } = environment;
  transaction.admit('ddl');
  return ddl.run(() => {
    const work: Draft =
      transaction.work?.type === 'ddl'
        ? transaction.work
        : { type: 'ddl', draft: store.catalog.fork(), position: store.position };
    transaction.work = work;
    requireUnchanged(session, work);
    return plan(session, statement, work.draft, (updates) => work.draft.apply(updates));
  }, session.signal);
}

async function plan(
  session: Session,
  statement: DdlStatement,
  catalog: Catalog,
  keep?: (updates: readonly Update[]) => void | Promise<void>,
): Promise<string> {
  requireWritable(session);
  const { updates, notices, tag } = await planDdl(statement, ddlContext(session, catalog));
  session.signal.throwIfAborted();
  if (!keep) return tag;
  await keep(updates);
  for (const notice of notices) session.notify(notice);
  return tag;
}

export function ddlContext(session: Session, catalog = session.catalog): DdlContext {
  const { engine, upstreams } = session.environment;
  return {
    catalog,
    scope: session.scope,
    version: session.versionNumber,
    upstreams,
    engine,
    isSessionVariable: (name) => variableName(name) !== undefined,
  };
}

function requireUnchanged(session: Session, { position }: Draft): void {
  if (session.environment.store.position === position) return;
  fail('another session modified the catalog while this DDL transaction was open', {
    code: '40001',
    hint: 'Run the transaction again.',
  });
}

function canShareTransaction(statement: DdlStatement): boolean {
  if (statement.type === 'alter')
    return statement.action.type === 'rename' || statement.action.type === 'swap';
  return statement.type === 'create-source' || statement.type === 'create-table-from-source';
}

/** The server puts off until `COMMIT` only a statement whose answer it can give without running it. */
function tagKnownInAdvance(statement: DdlStatement): string | undefined {
  const words = (kind: string): string => kindInWords(kind).toUpperCase();
  switch (statement.type) {
    case 'alter':
      return statement.action.type === 'owner' || statement.kind === 'role'
        ? `ALTER ${words(statement.kind)}`
        : undefined;
    case 'drop':
      return `DROP ${words(statement.kind)}`;
    case 'alter-system':
    case 'create-webhook':
      return undefined;
    default:
      return statement.type.replace('replica', 'cluster replica').replaceAll('-', ' ').toUpperCase();
  }
}
