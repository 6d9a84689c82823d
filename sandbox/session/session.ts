import { randomUUID } from 'node:crypto';
import { parseStatements, SqlSyntaxError, type ParsedStatement } from '../../core/sql';
import type { Catalog } from '../catalog/catalog';
import { searchSchemas, type Scope } from '../catalog/names';
import { versionNumber } from '../catalog/parameters';
import { hasPrivilege, isSuperuser } from '../catalog/privileges';
import { SqlError, fail, type Notice } from '../catalog/sql-error';
import type { BinaryCodec } from '../engine/binary';
import type { TextRow } from '../engine/engine';
import type { Caller } from '../engine/row-engine';
import { discardTemporaryItems } from './ddl';
import type { Environment } from './environment';
import type { Outcome, Prepared, Rows } from './outcome';
import { visibleSettings } from './settings';
import { describeStatement, runStatement } from './statements';
import { Transaction } from './transaction';
import { commitWork } from './transaction-control';
import { MESSAGE_LEVELS, splitSearchPath } from './variable-definitions';
import { Variables } from './variables';

const MAX_BATCH_BYTES = 1_000_000;
/** Stands where a real build has its commit. */
const BUILD = '5a2db0c00';
/** How long a query may keep others waiting when its session has no `statement_timeout`. */
const DEFAULT_PATIENCE_MS = 60_000;
const POWERS = ['CREATEROLE', 'CREATEDB', 'CREATECLUSTER', 'CREATENETWORKPOLICY'] as const;

export interface Execution {
  /** Whether it is one of several statements in a simple query. */
  readonly batched?: boolean;
  readonly prepared?: Prepared;
  readonly values?: TextRow;
}

/** The state of one connection. */
export class Session {
  readonly id = randomUUID();
  readonly connectedAt = new Date();
  readonly connectionId: number;
  readonly catalog: Catalog;
  readonly codec: BinaryCodec;
  readonly versionNumber: number;
  readonly variables: Variables;
  readonly preparedStatements = new Map<string, Prepared>();
  readonly cursors = new Map<string, Rows>();
  readonly transaction = new Transaction({
    commit: (work) => commitWork(this, work),
    release: (work, action) => {
      if (work?.type === 'reads' && work.snapshot) this.environment.engine.unpin(work.snapshot);
      this.cursors.clear();
      this.variables.endTransaction(action);
    },
  });
  #notices: Notice[] = [];
  #cancellation = new AbortController();

  constructor(
    readonly environment: Environment,
    readonly user: string,
    readonly roleId: string,
  ) {
    this.connectionId = environment.nextConnectionId();
    this.catalog = environment.store.catalog;
    this.codec = environment.engine.codec;
    this.versionNumber = versionNumber(environment.version);
    this.variables = new Variables({
      mz_version: `${environment.version} (${BUILD})`,
      is_superuser: isSuperuser(this.catalog, roleId) ? 'on' : 'off',
    });
  }

  get scope(): Scope {
    const { roleId, connectionId, variables } = this;
    const searchPath = splitSearchPath(variables.get('search_path'));
    return {
      roleId,
      connectionId,
      searchPath,
      database: variables.get('database'),
      cluster: variables.get('cluster'),
    };
  }

  /** Fires when the statement that is running is canceled. */
  get signal(): AbortSignal {
    return this.#cancellation.signal;
  }

  cancel(): void {
    this.#cancellation.abort(new SqlError('canceling statement due to user request', { code: '57014' }));
  }

  /** A request that came while nothing was running cancels nothing. */
  clearCancellation(): void {
    if (this.signal.aborted) this.#cancellation = new AbortController();
  }

  /** Who is asking, for the engine. */
  caller(): Caller {
    const { user, connectionId, catalog, scope, variables, signal } = this;
    const facts = {
      user,
      connectionId,
      database: scope.database,
      databaseId: catalog.named('database', scope.database)?.id,
      schemas: searchSchemas(catalog, scope).map(({ name }) => name),
      superuser: isSuperuser(catalog, this.roleId),
      powers: Object.fromEntries(
        POWERS.map((power) => [power, hasPrivilege(catalog, this.roleId, 'system', power)]),
      ),
      startedAt: this.environment.startedAt.toISOString(),
      version: variables.get('mz_version'),
      versionNumber: this.versionNumber,
      variables: Object.fromEntries(
        visibleSettings(this).map(([name, value]) => [name.toLowerCase(), value]),
      ),
    };
    return { facts, signal, patienceMs: variables.duration('statement_timeout') || DEFAULT_PATIENCE_MS };
  }

  notify(notice: Notice): void {
    const threshold = MESSAGE_LEVELS.indexOf(this.variables.get('client_min_messages'));
    if (MESSAGE_LEVELS.indexOf(notice.severity?.toLowerCase() ?? 'notice') >= threshold)
      this.#notices.push(notice);
  }

  takeNotices(): Notice[] {
    return this.#notices.splice(0);
  }

  parse(sql: string): readonly ParsedStatement[] {
    this.environment.statementLog?.record(this, sql);
    if (Buffer.byteLength(sql) > MAX_BATCH_BYTES)
      fail('statement batch size cannot exceed 976.6 KiB', { code: '54000' });
    try {
      return parseStatements(sql);
    } catch (error) {
      if (!(error instanceof SqlSyntaxError)) throw error;
      // The wire counts characters, of which some take two places in a string.
      return fail(error.message, {
        code: '42601',
        position: Array.from(sql.slice(0, error.offset)).length + 1,
      });
    }
  }

  async prepare(name: string, parsed: ParsedStatement | undefined, oids: readonly number[]): Promise<void> {
    if (name !== '' && this.preparedStatements.has(name))
      fail(`prepared statement "${name}" already exists`, { code: '42P05' });
    if (parsed) this.#requireUsable(parsed);
    const description = parsed ? await describeStatement(this, parsed.statement, oids) : { parameters: [] };
    this.preparedStatements.set(name, { ...description, parsed });
  }

  prepared(name: string): Prepared {
    return (
      this.preparedStatements.get(name) ??
      fail(`prepared statement "${name}" does not exist`, { code: '26000' })
    );
  }

  async execute(parsed: ParsedStatement, { batched = false, prepared, values }: Execution): Promise<Outcome> {
    this.#requireUsable(parsed);
    this.transaction.enter(batched);
    const outcome = await runStatement(this, parsed, {
      values,
      oids: prepared?.parameters.map(({ oid }) => oid),
    });
    const types = ({ fields = [] }: Pick<Prepared, 'fields'>): string =>
      fields.map(({ type }) => type.oid).join();
    if (prepared && outcome.type === 'rows' && types(prepared) !== types(outcome)) {
      fail('cached plan must not change result type', { code: '0A000' });
    }
    return outcome;
  }

  async close(): Promise<void> {
    this.transaction.rollback();
    try {
      await discardTemporaryItems(this);
    } finally {
      this.environment.sessions.delete(this);
    }
  }

  #requireUsable({ statement }: ParsedStatement): void {
    if (statement.type === 'commit' || statement.type === 'rollback') return;
    this.transaction.requireNotFailed();
    if (!this.catalog.find('role', this.roleId))
      fail(`role ${this.roleId} was concurrently dropped`, { code: '42704' });
  }
}
