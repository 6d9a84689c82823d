import type { Catalog } from '../catalog/catalog';
import { isBuiltin, updatesOf, type ItemEntry } from '../catalog/entries';
import { fail } from '../catalog/sql-error';
import type { CatalogStore } from '../log/store';
import type { Subscriber, Transaction } from '../log/subscriber';
import { assembleToDescribe, assembleToRun, upstreamOf } from './assembly';
import { BinaryCodec } from './binary';
import { publishDataflows } from './dataflow-reports';
import { declaredTypes, describeSteps, readDescription, type Description } from './description';
import type { Change, CollectionState, Cursor, Engine, RelationColumn, SystemRow, TextRow } from './engine';
import { cannotEvaluate } from './errors';
import { Postgres, type Limits, type Send } from './postgres';
import type { SessionFacts } from './prelude/functions';
import { Readiness } from './readiness';
import { Snapshot, Snapshots } from './snapshots';
import type { Step } from './steps';
import { Storage, changeSteps, cursorStep, tableOf } from './storage';
import { SystemTables, visibleRows } from './system-tables';
import { translate, translateView, type Translation } from './translation';
import type { Field } from './types';
import { respell } from './values';

const REMEMBERED_DESCRIPTIONS = 200;
const LONGEST_REMEMBERED = 50_000;

/** A translated statement with its arguments. */
export interface Bound {
  readonly statement: Translation;
  readonly oids?: readonly number[];
  readonly values?: TextRow;
  /** For `COPY … FROM STDIN`. */
  readonly input?: Uint8Array;
}

export interface Caller extends Limits {
  readonly facts?: SessionFacts;
  readonly snapshot?: Snapshot;
}

export interface Evaluated {
  readonly fields: readonly Field[];
  readonly rows: readonly TextRow[];
  readonly count: number;
}

/** The engine over PGlite. With no folder it keeps nothing, and serves the catalog alone. */
export class RowEngine implements Engine, Subscriber {
  readonly cursor: number;
  readonly codec: BinaryCodec;
  readonly #catalog: Catalog;
  readonly #postgres: Postgres;
  readonly #storage: Storage;
  readonly #snapshots: Snapshots;
  readonly #readiness: Readiness;
  readonly #systemTables = new SystemTables();
  readonly #descriptions = new Map<string, Description>();

  constructor(
    private readonly store: CatalogStore,
    private readonly folder?: string,
  ) {
    this.cursor = store.position;
    this.#catalog = store.catalog;
    this.#postgres = new Postgres({ folder }, () => this.#systemTables.forget());
    this.#storage = new Storage(store.catalog);
    this.#snapshots = new Snapshots(this.#storage);
    this.#readiness = new Readiness(store.catalog);
    this.codec = new BinaryCodec(this.#postgres);
    publishDataflows(this, store.catalog, () => this.#readiness.dataflows());
  }

  open(): Promise<void> {
    return this.#postgres.exclusively((send) => this.#storage.load(send));
  }

  close(): Promise<void> {
    return this.#postgres.close();
  }

  apply({ updates }: Transaction): void {
    this.#readiness.apply(updates);
    for (const snapshot of this.#snapshots.open) snapshot.undo(updates);
    const dropped = updatesOf('item', updates).flatMap(({ before, after }) =>
      before && !after && ['table', 'source', 'type'].includes(before.type) ? [before.id] : [],
    );
    if (dropped.length > 0) this.#cleanUp((send) => this.#storage.drop(send, dropped));
  }

  write(changes: readonly Change[], cursors: readonly Cursor[] = []): Promise<void> {
    return this.#postgres.exclusively(async (send) => {
      const exists = ({ id }: { id: string }): boolean => this.#catalog.find('item', id) !== undefined;
      const kept = changes.filter(exists);
      const items = [...new Set(kept.map(({ id }) => this.#catalog.get('item', id)))];
      for (const item of items) await this.#prepareToChange(send, item);
      const results = await send([...kept.flatMap(changeSteps), ...cursors.filter(exists).map(cursorStep)]);
      const rows = results.reduce((sum, { count }) => sum + count, 0);
      await this.#storage.changed(send, items, rows);
    });
  }

  async cursors(): Promise<ReadonlyMap<string, string>> {
    const [stored] = await this.#postgres.exclusively((send) => send([{ sql: 'TABLE data.cursors' }]));
    return new Map(stored?.rows.map(([id, position]) => [id ?? '', position ?? '']));
  }

  setState(id: string, state: CollectionState): void {
    this.#readiness.set(id, state);
  }

  /** Resolves once the sink is writing. */
  awaitSink(id: string, signal: AbortSignal): Promise<void> {
    return this.#readiness.running(id, signal);
  }

  publish(relation: string, rows: () => Iterable<SystemRow>): void {
    this.#systemTables.publish(relation, rows);
  }

  async evaluate(query: string, values: TextRow = []): Promise<readonly TextRow[]> {
    return (await this.read({ statement: translate(this.#catalog, query), values }, {})).rows;
  }

  async describeQuery(storedQuery: string): Promise<readonly RelationColumn[]> {
    const { parameters, fields = [] } = await this.describe(translate(this.#catalog, storedQuery));
    if (parameters.length > 0) fail('views cannot have parameters');
    return fields.map(({ name, dataType }) => ({ name, dataType }));
  }

  describe(statement: Translation, oids: readonly number[] = [], signal?: AbortSignal): Promise<Description> {
    return this.#postgres.exclusively((send) => this.#describe(send, statement, oids), signal);
  }

  async read(query: Bound, caller: Caller): Promise<Evaluated> {
    await this.#awaitInputs(query.statement, caller);
    return this.#postgres.exclusively(async (send) => {
      const { fields = [] } = await this.#describe(send, query.statement, query.oids ?? []);
      const step = await this.#stepFor(send, query, caller.snapshot);
      const { rows = [] } = (await send([factsStep(caller), step], caller)).at(-1) ?? {};
      return { fields, rows: respell(fields, rows), count: rows.length };
    }, caller.signal);
  }

  /** Runs clients' writes in one transaction, and gives the result of the last. A rehearsal is rolled back. */
  async modify(writes: readonly Bound[], caller: Caller, end: 'commit' | 'rehearse'): Promise<Evaluated> {
    for (const { statement } of writes) await this.#awaitInputs(statement, caller);
    return this.#postgres.exclusively(async (send) => {
      const targets = writes.flatMap(({ statement: { target } }) =>
        target ? [this.#catalog.get('item', target.id)] : [],
      );
      for (const target of targets) await this.#prepareToChange(send, target);
      const steps: Step[] = [];
      for (const write of writes) steps.push(await this.#stepFor(send, write));
      const last = writes.at(-1);
      const { fields = [] } = last?.statement.returns
        ? await this.#describe(send, last.statement, last.oids ?? [])
        : {};
      const { rows = [], count = 0 } =
        (await send([{ sql: 'BEGIN' }, factsStep(caller), ...steps], caller)).at(-1) ?? {};
      // Sent apart and never interrupted, so that a write reported as canceled has not happened.
      await send([{ sql: end === 'commit' && !this.store.readOnly ? 'COMMIT' : 'ROLLBACK' }]);
      if (this.store.readOnly) fail('cannot write in read-only mode', { code: '25006' });
      await this.#storage.changed(send, targets, count);
      return { fields, rows: respell(fields, rows), count };
    }, caller.signal);
  }

  /** Fixes what a read transaction sees, once its first query can be answered. */
  async pin(first: Translation, timedomain: ReadonlySet<string>, caller: Caller): Promise<Snapshot> {
    await this.#awaitInputs(first, caller);
    return this.#postgres.exclusively(() => {
      const snapshot = new Snapshot(this.#catalog, this.store.position, timedomain);
      this.#snapshots.open.add(snapshot);
      return Promise.resolve(snapshot);
    }, caller.signal);
  }

  unpin(snapshot: Snapshot): void {
    this.#snapshots.open.delete(snapshot);
    this.#cleanUp((send) => this.#snapshots.discard(send, snapshot));
  }

  /** Nobody waits for this, and what it fails to remove is removed at the next start. */
  #cleanUp(work: (send: Send) => Promise<void>): void {
    this.#postgres.exclusively(work).catch(() => undefined);
  }

  async #prepareToChange(send: Send, item: ItemEntry): Promise<void> {
    // An upstream's snapshot counts as having always been there: no transaction may see a part of it.
    if (!this.#readiness.isSnapshotting(item.id)) await this.#snapshots.preserve(send, item);
    await this.#storage.ensure(send, item);
  }

  async #awaitInputs(statement: Translation, { signal }: Caller): Promise<void> {
    const upstream = upstreamOf(this.#catalog, statement.inputs);
    const views = upstream.flatMap((item) => translateView(this.#catalog, item) ?? []);
    const obstacle = [statement, ...views].find(({ unevaluable }) => unevaluable)?.unevaluable;
    if (obstacle) throw cannotEvaluate(obstacle);
    const collection = upstream.find((item) => !isBuiltin(item) && !translateView(this.#catalog, item));
    if (collection && this.folder === undefined) {
      fail(`a follower serves the catalog alone, and has no rows of "${collection.name}"`, {
        code: '0A000',
        hint: 'Ask the sandbox that it follows, or promote it.',
      });
    }
    await this.#readiness.readable(upstream, signal);
  }

  async #describe(send: Send, statement: Translation, oids: readonly number[]): Promise<Description> {
    const { sql, types } = assembleToDescribe(this.#catalog, statement);
    for (const item of [...types, ...(statement.target ? [statement.target] : [])])
      await this.#storage.ensure(send, item);
    // Except for a write, whose table can gain a column, the text settles the answer.
    const key = `${oids.join()} ${statement.target?.columns.length ?? ''} ${sql}`;
    const description =
      this.#descriptions.get(key) ??
      readDescription(this.#catalog, sql, await send(describeSteps(sql, oids)));
    if (this.#descriptions.size >= REMEMBERED_DESCRIPTIONS) this.#descriptions.clear();
    // A user's type is described by its name, which can change.
    if (types.length === 0 && sql.length < LONGEST_REMEMBERED) this.#descriptions.set(key, description);
    return statement.returns ? description : { parameters: description.parameters };
  }

  async #stepFor(
    send: Send,
    { statement, oids = [], values, input }: Bound,
    snapshot?: Snapshot,
  ): Promise<Step> {
    const upstream = upstreamOf(this.#catalog, statement.inputs);
    const { sql, types } = assembleToRun(this.#catalog, statement, (item) => {
      if (isBuiltin(item)) return visibleRows(item);
      if (snapshot?.copies.has(item.id)) return snapshot.copies.get(item.id);
      return this.#storage.has(item.id) ? tableOf(item) : undefined;
    });
    await this.#systemTables.refresh(send, upstream.filter(isBuiltin), snapshot ?? this.store);
    for (const item of [...types, ...upstream.filter(({ id }) => this.#storage.has(id))])
      await this.#storage.ensure(send, item);
    return { sql, types: declaredTypes(oids), values, input };
  }
}

function factsStep({ facts, snapshot }: Caller): Step {
  const now = (snapshot?.now ?? new Date()).toISOString();
  return {
    sql: `SELECT pg_catalog.set_config('mz.session', $1, true)`,
    values: [JSON.stringify({ ...facts, now })],
  };
}
