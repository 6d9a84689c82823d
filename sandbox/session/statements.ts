import type { Discard, Execute, Fetch, NamedStatement, ParsedStatement, Statement } from '../../core/sql';
import { fail } from '../catalog/sql-error';
import type { Description } from '../engine/description';
import { translate, type Translation } from '../engine/translation';
import { explainField, explainPlan } from '../explain/explain';
import { expandShows, isCatalogShow, showQuery, type CatalogShow } from '../show/show';
import { copy } from './copy';
import { ddlContext, discardTemporaryItems, refuseInBlock, runDdl } from './ddl';
import { notInSandbox } from './errors';
import { done, selected, type Arguments, type Outcome, type Rows } from './outcome';
import { authorizeRead, read } from './reads';
import { clusterFor } from './routing';
import type { Session } from './session';
import { setVariable, showVariable } from './settings';
import { begin, endTransaction, setTransaction } from './transaction-control';
import { translateWrite, write } from './writes';

export async function runStatement(
  session: Session,
  parsed: ParsedStatement,
  given: Arguments,
): Promise<Outcome> {
  const { statement } = parsed;
  if (isCatalogShow(statement)) {
    // A listing is a read like any other, but SHOW CREATE goes with every kind of transaction.
    if (statement.type !== 'show-create') session.transaction.admit('read');
    const query = translateShow(session, statement);
    if (statement.type !== 'show-create')
      authorizeRead(session, query, clusterFor(session, { inputs: query.inputs }));
    return selected(await session.environment.engine.read({ statement: query }, session.caller()));
  }
  switch (statement.type) {
    case 'select':
      if (statement.asOf !== undefined) notInSandbox('AS OF, since it keeps no history');
      return selected(await read(session, translateSelect(session, statement.sql), given));
    case 'insert':
    case 'update':
    case 'delete':
      return write(session, statement, given);
    case 'copy':
      return copy(session, statement);
    case 'begin':
      return begin(session, statement);
    case 'commit':
    case 'rollback':
      return endTransaction(session, statement);
    case 'set-transaction':
      return setTransaction(session, statement);
    case 'set':
      setVariable(session, statement.variable, statement.value, statement.local);
      return done('SET');
    case 'reset':
      setVariable(session, statement.variable, 'default');
      return done('RESET');
    case 'show-variable':
      return selected(showVariable(session, statement.variable));
    case 'discard':
      return discard(session, statement);
    case 'prepare':
      await session.prepare(statement.name, { ...statement, offset: 0 }, []);
      return done('PREPARE');
    case 'execute':
      return execute(session, statement);
    case 'deallocate':
      if (statement.name === undefined) session.preparedStatements.clear();
      else if (!session.preparedStatements.delete(statement.name)) session.prepared(statement.name);
      return done(statement.name === undefined ? 'DEALLOCATE ALL' : 'DEALLOCATE');
    case 'declare':
      return declare(session, statement, given);
    case 'fetch':
      return fetch(session, statement);
    case 'close':
      cursor(session, statement.cursor);
      session.cursors.delete(statement.cursor);
      return done('CLOSE CURSOR');
    case 'explain': {
      const fields = [explainField(statement)];
      const rows = [[await explainPlan(statement, ddlContext(session))]];
      session.notify({
        message: 'the sandbox has no optimizer, so this plan shows only what the query reads',
      });
      return selected({ fields, rows });
    }
    case 'raise':
    case 'subscribe':
      return notInSandbox(statement.type.toUpperCase());
    default:
      return runDdl(session, statement, parsed.sql);
  }
}

/** The parameters and columns of a statement, without running it. */
export async function describeStatement(
  session: Session,
  statement: Statement,
  oids: readonly number[],
): Promise<Description> {
  const describe = (translation: Translation): Promise<Description> =>
    session.environment.engine.describe(translation, oids, session.signal);
  if (isCatalogShow(statement)) return describe(translateShow(session, statement));
  switch (statement.type) {
    case 'select':
      return describe(translateSelect(session, statement.sql));
    case 'insert':
    case 'update':
    case 'delete':
      return describe(translateWrite(session, statement));
    case 'show-variable':
      return { parameters: [], fields: showVariable(session, statement.variable).fields };
    case 'explain':
      return { parameters: [], fields: [explainField(statement)] };
    case 'execute':
      return { parameters: [], fields: session.prepared(statement.name).fields };
    case 'declare':
      return { parameters: (await describeStatement(session, statement.statement, oids)).parameters };
    case 'fetch':
      return { parameters: [], fields: cursor(session, statement.cursor).fields };
    default:
      return { parameters: [] };
  }
}

function translateSelect({ catalog, scope, versionNumber }: Session, sql: string): Translation {
  const expanded = expandShows(sql, { catalog, scope, version: versionNumber });
  const translation = translate(catalog, expanded, scope);
  return expanded === sql ? translation : { ...translation, written: undefined };
}

function translateShow(session: Session, statement: CatalogShow): Translation {
  const { work } = session.transaction;
  const catalog = work?.type === 'ddl' ? work.draft : session.catalog;
  const query = showQuery(statement, { catalog, scope: session.scope, version: session.versionNumber });
  return translate(catalog, query, session.scope);
}

async function discard(session: Session, { target }: Discard): Promise<Outcome> {
  if (target === 'plans' || target === 'sequences')
    fail(`DISCARD ${target.toUpperCase()} not yet supported`, { code: '0A000' });
  if (target === 'all' && session.transaction.isBlock) refuseInBlock('DISCARD ALL');
  await discardTemporaryItems(session);
  if (target === 'temp') return done('DISCARD TEMP');
  session.preparedStatements.clear();
  session.variables.resetAll();
  return done('DISCARD ALL');
}

async function execute(session: Session, { name, parameters }: Execute): Promise<Outcome> {
  const prepared = session.prepared(name);
  if (parameters.length !== prepared.parameters.length) {
    const counts = `expected ${prepared.parameters.length}, got ${parameters.length}`;
    fail(`wrong number of parameters for prepared statement "${name}": ${counts}`, { code: '42601' });
  }
  const statement = translate(session.catalog, `SELECT ${parameters.join()}`, session.scope);
  if (statement.inputs.length > 0) fail('EXECUTE does not allow subqueries');
  const [values] = (await session.environment.engine.read({ statement }, session.caller())).rows;
  return prepared.parsed ? session.execute(prepared.parsed, { prepared, values }) : done('EXECUTE');
}

async function declare(
  session: Session,
  { name, statement, sql }: NamedStatement,
  given: Arguments,
): Promise<Outcome> {
  if (!session.transaction.isBlock)
    fail('DECLARE CURSOR can only be used in transaction blocks', { code: '25P01' });
  if (session.cursors.has(name)) fail(`cursor "${name}" already exists`, { code: '42P03' });
  const givesRows =
    statement.type === 'select' || statement.type === 'subscribe' || statement.type.startsWith('show-');
  const outcome = givesRows ? await runStatement(session, { statement, sql, offset: 0 }, given) : undefined;
  if (outcome?.type !== 'rows') notInSandbox('a cursor for anything but a query');
  session.cursors.set(name, outcome);
  return done('DECLARE CURSOR');
}

function fetch(session: Session, { cursor: name, count = 1 }: Fetch): Outcome {
  const { fields, rows } = cursor(session, name);
  const taken = count === 'all' ? rows.length : count;
  session.cursors.set(name, { fields, rows: rows.slice(taken) });
  return selected({ fields, rows: rows.slice(0, taken) }, 'FETCH');
}

function cursor(session: Session, name: string): Rows {
  return session.cursors.get(name) ?? fail(`cursor "${name}" does not exist`, { code: '34000' });
}
