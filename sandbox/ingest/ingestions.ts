import type { Catalog } from '../catalog/catalog';
import { updatesOf, type Update } from '../catalog/entries';
import { delayMs } from '../delay';
import type { Engine } from '../engine/engine';
import type { Upstreams } from '../upstream';
import { FixtureFolder } from '../upstream/fixtures/folder';
import { ClonedReader } from './cloned-reader';
import { FixtureReader } from './fixture-reader';
import { GeneratorReader } from './generator-reader';
import { sourcePlans } from './plan';
import { PostgresReader } from './postgres/reader';
import type { SlotLedger } from './postgres/slot-ledger';
import { Reports } from './reports';
import { Runner, type RunnerContext } from './runner';
import { Source, type Reader } from './source';

const SLOT_SWEEP_MS = 2000;

export interface Surroundings {
  readonly catalog: Catalog;
  readonly engine: Engine;
  readonly upstreams: Upstreams;
  readonly ledger: SlotLedger;
  /** As they were at the start. */
  readonly cursors: ReadonlyMap<string, string>;
}

/** Keeps one runner for each source in the catalog, and no slot for any other. */
export class Ingestions {
  /** By the id of the source's progress. */
  readonly #runners = new Map<string, Runner>();
  readonly #reports: Reports;
  readonly #sweeper: NodeJS.Timeout;
  /** Runners that are stopping and slots that are being dropped, in that order. */
  #cleanup: Promise<unknown> = Promise.resolve();
  #sweepQueued = false;

  readonly #context: RunnerContext = {
    open: (source, signal) => this.#open(source, signal),
    onStatus: (source) => this.#reports.observe(source),
    snapshotDelayMs: () =>
      delayMs(this.around.catalog.find('parameter', 'sandbox_snapshot_delay')?.value ?? '0'),
  };

  constructor(private readonly around: Surroundings) {
    this.#reports = new Reports(around.catalog, () =>
      [...this.#runners.values()].map(({ source }) => source),
    );
    this.#reports.publishTo(around.engine);
    this.#reconcile();
    this.#sweepSlots();
    this.#sweeper = setInterval(() => this.#sweepSlots(), SLOT_SWEEP_MS);
  }

  /** Synchronous, so that a read which follows a `CREATE` already waits for the snapshot. */
  apply(updates: readonly Update[]): void {
    if (updates.some(concernsIngestion)) this.#reconcile();
    for (const { before, after } of updatesOf('item', updates))
      if (before && !after) this.#reports.dropped(before.id);
  }

  async stop(): Promise<void> {
    clearInterval(this.#sweeper);
    await Promise.all([...this.#runners.values()].map((runner) => runner.stop()));
    await this.#cleanup;
  }

  #reconcile(): void {
    const { catalog, engine, cursors, ledger } = this.around;
    const plans = new Map(sourcePlans(catalog).map((plan) => [plan.progressId, plan]));
    for (const [id, runner] of this.#runners) {
      if (plans.has(id)) continue;
      this.#runners.delete(id);
      const { slot = '' } = runner.source.plan;
      this.#cleanup = Promise.all([this.#cleanup, runner.stop()]).then(() => ledger.drop(slot));
    }
    for (const [id, plan] of plans) {
      const runner = this.#runners.get(id) ?? new Runner(new Source(plan, engine, cursors), this.#context);
      this.#runners.set(id, runner);
      const { plan: before } = runner.source;
      runner.source.replan(plan);
      // A paused source's slot must still be dropped with its latest password.
      if (plan.slot && plan.endpoint && ledger.has(plan.slot)) ledger.record(plan.slot, plan.endpoint);
      this.#reports.observe(runner.source);
      if (plan.replicaId !== before.replicaId || runner.source.awaitingSnapshot.length > 0) runner.wake();
    }
  }

  /** For slots whose upstream was down, or whose sandbox was killed, when their source was dropped. */
  #sweepSlots(): void {
    if (this.#sweepQueued) return;
    const { ledger } = this.around;
    const inUse = new Set([...this.#runners.values()].map(({ source }) => source.plan.slot));
    const abandoned = ledger.names.filter((name) => !inUse.has(name));
    this.#sweepQueued = true;
    this.#cleanup = this.#cleanup.then(async () => {
      for (const slot of abandoned) await ledger.drop(slot);
      this.#sweepQueued = false;
    });
  }

  async #open(source: Source, signal: AbortSignal): Promise<Reader> {
    const { engine, upstreams, ledger } = this.around;
    const { ingestion, endpoint, slot = '' } = source.plan;
    if (source.plan.cloned) return new ClonedReader(source);
    if (ingestion.connector === 'load-generator')
      return new GeneratorReader(source, ingestion.generator, signal);
    if (!endpoint) throw new Error('the connection names no upstream');
    const target = upstreams.targetOf(endpoint);
    if (target instanceof FixtureFolder) return new FixtureReader(source, target, endpoint, engine);
    ledger.record(slot, endpoint);
    const reader = new PostgresReader(source, target, endpoint, signal);
    try {
      await reader.open();
      return reader;
    } catch (error) {
      await reader.close();
      throw error;
    }
  }
}

function concernsIngestion({ before, after }: Update): boolean {
  const entry = after ?? before;
  if (entry?.kind === 'item') return ['source', 'table', 'connection'].includes(entry.type);
  return entry?.kind === 'replica' || entry?.kind === 'secret-value';
}
