import { RowDiff } from '../row-diff';
import { altered } from '../schema-change';
import type { ExportState } from '../source';
import type { Relation, RowChange } from './pgoutput';
import type { Transaction } from './stream';

const PARTIAL_ROW =
  'old row missing from replication stream. Did you forget to set REPLICA IDENTITY to FULL for your table?';

/** What a run of transactions does to one export. */
export interface Effect {
  readonly diff: RowDiff;
  broken?: string;
}

/** Routes the stream's changes to exports. It remembers each table's layout, which is sent only when it changes. */
export class Router {
  readonly #relations = new Map<number, Relation>();

  effectsOf(transactions: readonly Transaction[], exports: readonly ExportState[]): Map<ExportState, Effect> {
    const readers = new Map<number | undefined, ExportState[]>();
    for (const state of exports) {
      const oid = state.plan.table?.oid;
      readers.set(oid, [...(readers.get(oid) ?? []), state]);
    }
    const effects = new Map<ExportState, Effect>();
    for (const { lsn, changes } of transactions) {
      for (const change of changes) {
        if (change.type === 'relation') {
          this.#relations.set(change.relation.oid, change.relation);
          continue;
        }
        for (const state of readers.get(change.oid) ?? []) {
          // Its snapshot holds this already, or the upstream is sending it again after a crash.
          if (state.position === undefined || lsn < BigInt(state.position)) continue;
          const effect = effects.get(state) ?? { diff: new RowDiff() };
          effects.set(state, effect);
          effect.broken ??= this.#apply(change, state, effect.diff);
        }
      }
    }
    return effects;
  }

  /** Gives the reason if the change breaks the export. */
  #apply(
    change: Exclude<RowChange, { type: 'relation' }>,
    { plan }: ExportState,
    diff: RowDiff,
  ): string | undefined {
    if (change.type === 'truncate') return 'table was truncated';
    if (change.type === 'partial-row') return PARTIAL_ROW;
    const sent = this.#relations.get(change.oid)?.columns ?? [];
    const positions = plan.columns.map(({ name }) => {
      const expected = plan.table?.columns.find((column) => column.name === name)?.typeOid;
      return sent.findIndex(
        (column) => column.name === name && (column.typeOid === expected || plan.textColumns.includes(name)),
      );
    });
    if (plan.table && positions.includes(-1)) return altered('postgres', plan.table);
    const { before, after } = change;
    if (before)
      diff.add(
        positions.map((at) => before[at] ?? null),
        -1,
      );
    if (after)
      diff.add(
        positions.map((at) => after[at] ?? null),
        1,
      );
    return undefined;
  }
}
