import type { Client } from 'pg';
import { optionText } from '../../catalog/options';
import { MissingPublicationError, UpstreamError, type Endpoint } from '../../upstream';
import { connectPostgres, type PostgresServer } from '../../upstream/postgres/client';
import { publishedTables } from '../../upstream/postgres/discovery';
import { breakage } from '../schema-change';
import type { Batch, Reader, Source } from '../source';
import { Router } from './apply';
import { breakingOnBadValue, isCastFailure } from './cast-failure';
import { parseLsn } from './pgoutput';
import { snapshot } from './snapshot';
import { ReplicationStream } from './stream';

/** The stream does not tell of a dropped table, key or `NOT NULL`. */
const SCHEMA_CHECK_MS = 2000;

const SLOT_LOST = 'replication slot has been invalidated because it exceeded the maximum reserved size';

/** Follows a source's slot. Rows and LSNs are stored together, and the slot is told only afterwards. */
export class PostgresReader implements Reader {
  readonly restMs = 50;
  readonly #clients = new Set<Client>();
  readonly #router = new Router();
  readonly #onAbort = (): void => void this.close();
  #following?: { readonly sql: Client; readonly stream: ReplicationStream };
  #checkedAt = 0;

  constructor(
    private readonly source: Source,
    private readonly server: PostgresServer,
    private readonly endpoint: Endpoint,
    private readonly signal: AbortSignal,
  ) {
    signal.addEventListener('abort', this.#onAbort);
  }

  get offsetKnown(): bigint | undefined {
    return this.#following?.stream.upTo;
  }

  async open(): Promise<void> {
    const { slot = '' } = this.source.plan;
    const sql = await this.#connect('sql');
    const lost = await this.#ensureSlot(sql, slot);
    if (lost !== undefined) return this.source.breakSource(lost);
    this.#following = {
      sql,
      stream: new ReplicationStream(await this.#connect('replication'), slot, this.#publication),
    };
  }

  async step(): Promise<void> {
    if (!this.#following) return;
    const { source } = this;
    const { sql, stream } = this.#following;
    const fresh = new Set(source.awaitingSnapshot);
    if (fresh.size > 0 || Date.now() - this.#checkedAt > SCHEMA_CHECK_MS) await this.#checkSchemas(sql);
    const copied = source.awaitingSnapshot.filter((state) => fresh.has(state));
    if (copied.length > 0) {
      const client = await this.#connect('replication');
      await snapshot(client, source, copied);
      this.#clients.delete(client);
      await client.end();
    }
    await this.#follow(stream);
  }

  async close(): Promise<void> {
    this.signal.removeEventListener('abort', this.#onAbort);
    // A paused socket would not notice its end.
    for (const client of this.#clients) client.connection.stream.resume();
    await Promise.all([...this.#clients].map((client) => client.end()));
  }

  get #publication(): string {
    return optionText(this.source.plan.ingestion.options, 'PUBLICATION') ?? '';
  }

  async #connect(mode: 'sql' | 'replication'): Promise<Client> {
    const client = await connectPostgres(this.server, this.endpoint, mode);
    this.#clients.add(client);
    this.signal.throwIfAborted();
    return client;
  }

  /** Creates the slot the first time. Afterwards, gives the reason if it can no longer supply what is needed. */
  async #ensureSlot(sql: Client, slot: string): Promise<string | undefined> {
    const { source } = this;
    const { rows } = await sql.query<{ lsn: string | null; lost: boolean | null }>(
      `SELECT confirmed_flush_lsn AS lsn, wal_status = 'lost' AS lost FROM pg_replication_slots WHERE slot_name = $1`,
      [slot],
    );
    const [found] = rows;
    if (found?.lsn === null && !found.lost)
      throw new UpstreamError(`replication slot ${slot} is still being created`);
    if (source.stored.position === undefined) {
      const create = `SELECT lsn FROM pg_create_logical_replication_slot($1, 'pgoutput')`;
      const lsn = found?.lsn ?? (await sql.query<{ lsn: string }>(create, [slot])).rows[0]?.lsn;
      await source.commit({ progress: progressAt(parseLsn(lsn ?? '')) });
      return undefined;
    }
    if (!found?.lsn || found.lost) return SLOT_LOST;
    const [confirmed, stored] = [parseLsn(found.lsn), BigInt(source.stored.position)];
    source.offset = stored;
    if (confirmed <= stored) return undefined;
    return `slot compacted past snapshot point. snapshot consistent point=${String(confirmed)} resume_lsn=${String(stored)}`;
  }

  async #checkSchemas(sql: Client): Promise<void> {
    // An export that is added during the query may be of a table that is newer than its answer.
    const exports = this.source.live;
    try {
      const tables = new Map(
        (await publishedTables(sql, this.#publication)).map((table) => [table.oid, table]),
      );
      for (const state of exports) {
        const table = tables.get(state.plan.table?.oid ?? 0);
        const cause = breakage('postgres', state.plan, table);
        if (cause !== undefined) await this.source.breakExport(state, cause);
        else if (state.position === undefined && table?.lacks === 'bypassrls') {
          throw new UpstreamError('one or more tables requires BYPASSRLS');
        }
      }
    } catch (error) {
      if (!(error instanceof MissingPublicationError)) throw error;
      await this.source.breakSource(error.message);
    }
    this.#checkedAt = Date.now();
  }

  async #follow(stream: ReplicationStream): Promise<void> {
    const { source } = this;
    if (source.stored.broken !== undefined) return;
    const { transactions, upTo } = stream.take();
    const effects = [...this.#router.effectsOf(transactions, source.live)];
    if (upTo <= BigInt(source.stored.position ?? 0)) return;
    for (const [state, { broken }] of effects)
      if (broken !== undefined) await source.breakExport(state, broken);
    const writes = effects
      .filter(([, { broken }]) => broken === undefined)
      .map(([state, { diff }]) => ({ state, changes: diff.drain(state.plan.id) }));
    const batchOf = (some: typeof writes): Batch => ({
      changes: some.flatMap(({ changes }) => changes),
      positions: new Map(some.map(({ state }) => [state, String(upTo)])),
    });
    try {
      await source.commit({ ...batchOf(writes), progress: progressAt(upTo) });
    } catch (error) {
      if (!isCastFailure(error)) throw error;
      for (const one of writes)
        await breakingOnBadValue(source, one.state, () => source.commit(batchOf([one])));
      await source.commit({ progress: progressAt(upTo) });
    }
    stream.confirm(upTo);
  }
}

function progressAt(lsn: bigint): Batch['progress'] {
  return { position: String(lsn), offset: lsn, rows: [[String(lsn)]] };
}
