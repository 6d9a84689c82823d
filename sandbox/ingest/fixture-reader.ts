import { createHash } from 'node:crypto';
import { printDataType } from '../../core/sql';
import type { Change, Engine } from '../engine/engine';
import { MissingPublicationError, reasonOf, UpstreamError, type Endpoint } from '../upstream';
import type { FixtureFolder } from '../upstream/fixtures/folder';
import type { PlacedRow } from '../upstream/fixtures/lines';
import { contentsOf, type Contents } from './fixture-contents';
import type { ExportState, Reader, Source } from './source';

/** A file that is being saved is empty or cut short for a moment, and that must not break an export. */
const SETTLE_MS = 150;

interface Pending {
  readonly state: ExportState;
  readonly position: string;
  readonly changes: readonly Change[];
  readonly added: readonly PlacedRow[];
}

/** Makes each export equal to what its files say. A position is the count and the digest of its rows. */
export class FixtureReader implements Reader {
  readonly restMs = 200;
  #seen = { stamp: '', since: 0 };
  #settledStamp = '';

  constructor(
    private readonly source: Source,
    private readonly folder: FixtureFolder,
    private readonly endpoint: Endpoint,
    private readonly engine: Engine,
  ) {}

  async step(): Promise<void> {
    const { source } = this;
    const stamp = this.folder.stamp();
    if (stamp !== this.#seen.stamp) this.#seen = { stamp, since: Date.now() };
    const settled = Date.now() - this.#seen.since >= SETTLE_MS;
    const changed = settled && stamp !== this.#settledStamp;
    const due = changed
      ? source.live
      : source.awaitingSnapshot.filter(({ problem }) => problem === undefined);
    const unchecked = source.stored.position === undefined || source.error !== undefined;
    if (!changed && !unchecked && due.length === 0) return;
    try {
      await this.#update(due, contentsOf(this.folder, source.plan, this.endpoint), settled);
    } catch (error) {
      if (settled && error instanceof MissingPublicationError) return source.breakSource(error.message);
      if (error instanceof MissingPublicationError) return;
      for (const state of source.live) source.setProblem(state, reasonOf(error));
      throw error;
    }
    if (changed) this.#settledStamp = stamp;
  }

  async #update(due: readonly ExportState[], contents: Contents, settled: boolean): Promise<void> {
    const { source } = this;
    const pending: Pending[] = [];
    for (const state of due) {
      try {
        const content = contents.of(state.plan);
        if ('rows' in content) pending.push(pendingFor(state, content.rows));
        else if (settled) await source.breakExport(state, content.broken);
      } catch (error) {
        if (!(error instanceof UpstreamError)) throw error;
        source.setProblem(state, error.message);
      }
    }
    try {
      await this.#commit(pending, contents);
    } catch {
      // Some value does not fit its column. The other exports need not wait for it.
      for (const one of pending) {
        await this.#commit([one], contents).catch(async (error: unknown) => {
          const fault = await this.#findFault(one);
          if (fault === undefined) throw error;
          source.setProblem(one.state, fault);
        });
      }
    }
  }

  async #commit(pending: readonly Pending[], contents: Contents): Promise<void> {
    const { source } = this;
    const moved = pending.filter(({ state, position }) => position !== state.position);
    const revision = BigInt(source.stored.position ?? 0) + (moved.length > 0 ? 1n : 0n);
    await source.commit({
      changes: moved.flatMap(({ changes }) => changes),
      positions: new Map(moved.map(({ state, position }) => [state, position])),
      progress: { position: String(revision), ...contents.progress(revision) },
    });
    for (const { state } of pending) source.setProblem(state, undefined);
  }

  async #findFault({ state, added }: Pending): Promise<string | undefined> {
    const casts = state.plan.columns.map(
      ({ dataType }, index) => `$${index + 1}::text::${printDataType(dataType)}`,
    );
    for (const { place, row } of added) {
      try {
        await this.engine.evaluate(`SELECT ${casts.join(', ')}`, row);
      } catch (error) {
        return `${place}: ${reasonOf(error)}`;
      }
    }
    return undefined;
  }
}

function positionOf(rows: readonly PlacedRow[]): string {
  const hash = createHash('sha256');
  for (const { row } of rows) hash.update(JSON.stringify(row));
  return `${rows.length}:${hash.digest('base64')}`;
}

/** Appended rows are inserted alone. After any other edit the export is filled anew. */
function pendingFor(state: ExportState, rows: readonly PlacedRow[]): Pending {
  const { id } = state.plan;
  const had = Number.parseInt(state.position ?? '0');
  const appended = positionOf(rows.slice(0, had)) === state.position;
  const added = appended ? rows.slice(had) : rows;
  const insert: Change = { id, type: 'insert', rows: added.map(({ row }) => row) };
  return {
    state,
    position: positionOf(rows),
    added,
    changes: appended ? [insert] : [{ id, type: 'clear' }, insert],
  };
}
