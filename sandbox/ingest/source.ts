import type { Change, CollectionState, Engine, TextRow } from '../engine/engine';
import type { ExportPlan, SourcePlan } from './plan';

const CURSOR_VERSION = 1;
const NEWLINE = 0x0a;

/** What is kept of a collection, in the same transaction as its rows. */
interface Stored {
  /** In the reader's own terms. Absent until the snapshot is committed. */
  position?: string;
  /** Why it is broken for good. */
  broken?: string;
}

export interface ExportState extends Stored {
  readonly plan: ExportPlan;
  readonly seenAt: number;
  /** When its snapshot was committed, if that was since the sandbox started. */
  snapshotAt?: number;
  /** A fault in its fixtures, which lasts until they are mended. */
  problem?: string;
  /** Counted since the sandbox started, as on the server. */
  readonly counts: { updates: number; bytes: number; snapshotKnown?: number; snapshotStaged?: number };
}

export interface Batch {
  readonly changes?: readonly Change[];
  readonly positions?: ReadonlyMap<ExportState, string>;
  readonly progress?: {
    readonly position: string;
    readonly offset: bigint;
    readonly rows: readonly TextRow[];
  };
}

/** A way of reading one kind of upstream. */
export interface Reader {
  /** How long to rest between steps. */
  readonly restMs: number;
  /** How far the upstream is known to go, where that can be past what is committed. */
  readonly offsetKnown?: bigint;
  /** Snapshots the exports that have no position, and brings the others up to date. */
  step(): Promise<void>;
  close?(): Promise<void>;
}

/** One source and its exports: how far they have come, and the only way in which that changes. */
export class Source {
  readonly exports = new Map<string, ExportState>();
  readonly stored: Stored;
  /** The one that has it open. */
  reader?: Reader;
  /** Why it cannot be read just now. */
  error?: string;
  offset?: bigint;
  /** When it was last known to be up to date. */
  frontier?: number;
  readonly #engine: Engine;
  readonly #cursors: ReadonlyMap<string, string>;
  #plan: SourcePlan;

  constructor(plan: SourcePlan, engine: Engine, cursors: ReadonlyMap<string, string>) {
    this.#engine = engine;
    this.#cursors = cursors;
    this.#plan = plan;
    this.stored = this.#load(plan.progressId);
    this.#showProgress();
    this.replan(plan);
  }

  get plan(): SourcePlan {
    return this.#plan;
  }

  /** The exports that can still be read. */
  get live(): ExportState[] {
    return [...this.exports.values()].filter((state) => (state.broken ?? this.stored.broken) === undefined);
  }

  get awaitingSnapshot(): ExportState[] {
    return this.live.filter((state) => state.position === undefined);
  }

  replan(plan: SourcePlan): void {
    this.#plan = plan;
    const wanted = new Set(plan.exports.map(({ id }) => id));
    for (const id of this.exports.keys()) if (!wanted.has(id)) this.exports.delete(id);
    for (const added of plan.exports.filter(({ id }) => !this.exports.has(id))) {
      const state = {
        ...this.#load(added.id),
        plan: added,
        seenAt: Date.now(),
        counts: { updates: 0, bytes: 0 },
      };
      this.exports.set(added.id, state);
      this.#show(state);
    }
  }

  async commit({ changes = [], positions = new Map<ExportState, string>(), progress }: Batch): Promise<void> {
    const id = this.#plan.progressId;
    const cursors = [...positions].map(([state, position]) => cursor(state.plan.id, { position }));
    if (progress) {
      const rows: Change[] = [
        { id, type: 'clear' },
        { id, type: 'insert', rows: progress.rows },
      ];
      await this.#engine.write(
        [...changes, ...rows],
        [...cursors, cursor(id, { position: progress.position })],
      );
      this.stored.position = progress.position;
      this.offset = progress.offset;
      this.#showProgress();
    } else {
      await this.#engine.write(changes, cursors);
    }
    for (const change of changes) this.#count(change);
    for (const [state, position] of positions) {
      if (state.position === undefined) {
        state.counts.snapshotKnown = state.counts.snapshotStaged ?? 0;
        state.snapshotAt = Date.now();
      }
      state.position = position;
      this.#show(state);
    }
  }

  /** Starts a snapshot over, whatever an earlier try left. */
  async beginSnapshot(state: ExportState, records?: number): Promise<void> {
    await this.#engine.write([{ id: state.plan.id, type: 'clear' }]);
    Object.assign(state.counts, { snapshotKnown: records, snapshotStaged: 0 });
  }

  async breakExport(state: ExportState, cause: string): Promise<void> {
    await this.#engine.write([], [cursor(state.plan.id, { position: state.position, broken: cause })]);
    state.broken = cause;
    this.#show(state);
  }

  async breakSource(cause: string): Promise<void> {
    await this.#engine.write([], [cursor(this.#plan.progressId, { ...this.stored, broken: cause })]);
    this.stored.broken = cause;
    this.#showProgress();
    for (const state of this.exports.values()) this.#show(state);
  }

  setProblem(state: ExportState, problem: string | undefined): void {
    state.problem = problem;
    this.#show(state);
  }

  #count(change: Change): void {
    const state = this.exports.get(change.id);
    if (!state || change.type === 'clear') return;
    const { counts } = state;
    const updates = change.type === 'copy' ? lineCount(change.data) : change.rows.length;
    counts.updates += updates;
    counts.bytes += change.type === 'copy' ? change.data.length : Buffer.byteLength(change.rows.join(''));
    if (state.position === undefined) counts.snapshotStaged = (counts.snapshotStaged ?? 0) + updates;
  }

  #show({ plan, position, broken = this.stored.broken, problem }: ExportState): void {
    const state: CollectionState =
      broken === undefined && problem !== undefined
        ? { type: 'broken', message: problem }
        : stateOf({ position, broken });
    this.#engine.setState(plan.id, state);
  }

  #showProgress(): void {
    this.#engine.setState(this.#plan.progressId, stateOf(this.stored));
  }

  #load(id: string): Stored {
    const text = this.#cursors.get(id);
    if (text === undefined) return {};
    const { version, ...stored } = JSON.parse(text) as Stored & { version: number };
    if (version !== CURSOR_VERSION)
      throw new Error(`the rows of ${id} were written by another version of headwater`);
    return stored;
  }
}

function lineCount(data: Uint8Array): number {
  let lines = 0;
  for (let end = data.indexOf(NEWLINE); end !== -1; end = data.indexOf(NEWLINE, end + 1)) lines++;
  return lines;
}

function cursor(id: string, stored: Stored): { id: string; position: string } {
  return { id, position: JSON.stringify({ version: CURSOR_VERSION, ...stored }) };
}

function stateOf({ position, broken }: Stored): CollectionState {
  if (broken === undefined) return { type: position === undefined ? 'snapshotting' : 'ready' };
  return {
    type: 'broken',
    message: `Source error: source must be dropped and recreated due to failure: ${broken}`,
  };
}
