import type { LiveExport } from '../catalog/live';
import type { Session } from '../client/session';
import { type Export, sameName, sameReference } from '../model';
import { quoteName } from '../sql';
import { describe, Refusal } from './answers';
import { compareColumns } from './columns';
import type { PlannedRelations } from './outlook';

/**
 * The columns of a new export are the upstream's to tell. But one that only excludes more columns, or reads more of them
 * as text, has those of its predecessor otherwise, since a successor leaves out what the upstream has gained.
 */
export async function describeNarrowedExports(session: Session, outlook: PlannedRelations): Promise<void> {
  for (const entry of outlook.affected) {
    const { object, live } = entry;
    if (object.kind !== 'export' || live?.kind !== 'export') continue;
    if (outlook.affectedInputs(entry).length > 0 || !isNarrowed(object, live)) continue;
    const before = await describe(session, `SELECT * FROM ${quoteName(outlook.nameOnServer(live))}`, [live]);
    if (before instanceof Refusal) continue;
    const columns = before
      .filter(({ name }) => !object.excludeColumns.includes(name))
      .map((column) =>
        object.textColumns.includes(column.name) ? { ...column, type: 'text', isExact: true } : column,
      );
    const difference = compareColumns(before, columns);
    if (difference && columns.every(({ isExact }) => isExact))
      outlook.record(entry, { type: 'described', columns, difference, isLikeLive: false });
  }
}

function isNarrowed(successor: Export, live: LiveExport): boolean {
  const { excludeColumns, textColumns } = successor;
  return (
    sameName(successor.source, live.source) &&
    sameReference(successor.reference, live.reference) &&
    successor.columnNames.length + live.columnNames.length === 0 &&
    live.excludeColumns.every((name) => excludeColumns.includes(name)) &&
    live.textColumns.every((name) => [...textColumns, ...excludeColumns].includes(name)) &&
    textColumns.every((name) => live.shape.some((column) => column.name === name))
  );
}
