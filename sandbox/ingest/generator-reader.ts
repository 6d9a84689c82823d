import type { Generator } from '../../core/sql';
import { optionDuration, optionNumber } from '../catalog/options';
import { GENERATORS } from '../upstream/generators';
import type { LoadGenerator } from '../upstream/generators/generator';
import { RowDiff } from './row-diff';
import type { Batch, ExportState, Reader, Source } from './source';

const DEFAULT_TICK_MS = 1000;
const BATCH_ROWS = 10_000;
const MAX_OFFSETS_A_STEP = 1000;

/** The time at which the source reached an offset. Each start adds one, so that downtime leaves no backlog. */
type Anchor = readonly [offset: number, time: number];

interface Position {
  /** The next offset. Every export that has its snapshot is exactly here. */
  readonly next: number;
  readonly anchors: readonly Anchor[];
}

export class GeneratorReader implements Reader {
  readonly restMs = 250;
  readonly #source: Source;
  readonly #signal: AbortSignal;
  readonly #generator: LoadGenerator;
  readonly #tickMs: number;
  readonly #upTo: number;
  readonly #anchor: Anchor;
  readonly #anchors: readonly Anchor[];
  #next: number;

  constructor(source: Source, name: Generator, signal: AbortSignal) {
    const { options } = source.plan.ingestion;
    const interval = optionDuration(options, 'TICK INTERVAL');
    this.#source = source;
    this.#signal = signal;
    this.#generator = GENERATORS[name];
    this.#tickMs = Math.max(1, interval ?? DEFAULT_TICK_MS);

    let asOf = optionNumber(options, 'AS OF') ?? 0;
    let upTo = optionNumber(options, 'UP TO') ?? Infinity;
    // A clock's bounds are times.
    if (name === 'CLOCK') [asOf, upTo] = [0, Math.ceil((upTo - asOf) / this.#tickMs)];
    const { ticks } = this.#generator;
    const goesOn = ticks === 'always' || (ticks === 'on request' && interval !== undefined);
    this.#upTo = upTo <= asOf ? 0 : goesOn ? upTo : 1;

    const stored =
      source.stored.position === undefined ? undefined : (JSON.parse(source.stored.position) as Position);
    this.#next = stored?.next ?? Math.min(this.#upTo, asOf + 1);
    this.#anchor = [stored?.next ?? asOf, Date.now()];
    this.#anchors = [...(stored?.anchors ?? []), this.#anchor];
    source.offset = BigInt(this.#next);
  }

  async step(): Promise<void> {
    const source = this.#source;
    const exports = source.live;
    if (source.stored.position === undefined) await source.commit({ progress: this.#progress(this.#next) });
    for (const state of exports) if (state.position === undefined) await this.#snapshot(state);

    const [offset, time] = this.#anchor;
    const due = offset + 1 + Math.floor((Date.now() - time) / this.#tickMs);
    const end = Math.min(due, this.#upTo, this.#next + MAX_OFFSETS_A_STEP);
    if (end <= this.#next) return;
    const changes = exports.flatMap((state) => [...this.#batches(state, this.#next, end)].flat());
    await source.commit({ changes, progress: this.#progress(end) });
    this.#next = end;
  }

  async #snapshot(state: ExportState): Promise<void> {
    await this.#source.beginSnapshot(state);
    for (const changes of this.#batches(state, 0, this.#next)) {
      this.#signal.throwIfAborted();
      await this.#source.commit({ changes });
    }
    await this.#source.commit({ positions: new Map([[state, String(this.#next)]]) });
  }

  *#batches({ plan }: ExportState, from: number, to: number): Iterable<NonNullable<Batch['changes']>> {
    const setting = {
      options: this.#source.plan.ingestion.options,
      decoding: plan.decoding,
      tickMs: this.#tickMs,
      timeAt: (offset: number) => this.#timeAt(offset),
    };
    const diff = new RowDiff();
    let updates = 0;
    for (let offset = from; offset < to; offset++) {
      for (const [output, values, sign] of this.#generator.at(offset, setting)) {
        if (output === plan.reference.at(-1)) {
          diff.add(
            values.map((value) => (value === null ? null : String(value))),
            sign,
          );
        }
        if (++updates % BATCH_ROWS === 0) yield diff.drain(plan.id);
      }
    }
    yield diff.drain(plan.id);
  }

  #timeAt(offset: number): number {
    const [start, time] = this.#anchors.findLast(([at]) => at <= offset) ?? this.#anchors[0] ?? this.#anchor;
    return time + (offset - start) * this.#tickMs;
  }

  #progress(next: number): Batch['progress'] {
    const position: Position = { next, anchors: this.#anchors };
    return { position: JSON.stringify(position), offset: BigInt(next), rows: [[String(next)]] };
  }
}
