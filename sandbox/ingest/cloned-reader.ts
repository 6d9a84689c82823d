import type { Reader, Source } from './source';

const POSITION = 'cloned';

/** Stands for the upstream of a source that came with a clone: it dials nothing, and every export is empty. */
export class ClonedReader implements Reader {
  readonly restMs = 1000;

  constructor(private readonly source: Source) {}

  async step(): Promise<void> {
    const { awaitingSnapshot, stored } = this.source;
    if (awaitingSnapshot.length === 0 && stored.position !== undefined) return;
    await this.source.commit({
      positions: new Map(awaitingSnapshot.map((state) => [state, POSITION])),
      progress: { position: POSITION, offset: 0n, rows: [] },
    });
  }
}
