import type { LiveExport, LiveSource } from '../../catalog/live';
import {
  columnsOfTable,
  type Export,
  formatName,
  generatorOutputs,
  lastPart,
  type Name,
  plainExport,
  retarget,
  sameName,
  sameReference,
  type Selection,
  sibling,
  type Source,
} from '../../model';
import type { Context, Declaration } from '../context';
import { compare } from '../kinds';
import { baseName, scratchName } from '../scratch';

export interface Expansion {
  readonly exports: readonly Export[];
  /** Exports of the old source that the new one does not select. */
  readonly obsolete: readonly LiveExport[];
  readonly listing?: Declaration['listing'];
  /** The source's own statement does the selecting. */
  readonly direct?: boolean;
}

/** Spells out the exports that `FOR ALL TABLES` or `FOR SCHEMAS` stands for: the upstream tables as at creation. */
export function expandSelection(
  source: Source,
  selection: Selection,
  live: LiveSource | undefined,
  built: boolean,
  context: Context,
): Expansion {
  const { catalog, scope } = context;
  const exportOf = (reference: Name): Export => ({
    ...plainExport(sibling(source.name, lastPart(reference)), source.name, reference, 'subsource'),
    textColumns: columnsOfTable(selection.textColumns, reference),
    excludeColumns: columnsOfTable(selection.excludeColumns, reference),
    origin: source.origin,
  });
  const isSelected = (reference: Name): boolean =>
    selection.schemas?.includes(reference.at(-2) ?? '') ?? true;
  const liveExports = live ? catalog.exportsOf(live.name) : [];
  const current = liveExports.filter(
    ({ name, reference }) =>
      sameName(name, exportOf(reference).name) && isSelected(reference) && !scope.declared?.(name),
  );
  const asNow = current.map(({ reference }) => exportOf(reference.slice(-2)));

  if (!built) {
    for (const table of live?.upstreamTables?.filter(isSelected) ?? []) {
      if (liveExports.some(({ reference }) => sameReference(reference, table))) continue;
      const message = `Upstream has ${formatName(table)}, which this source does not read: its tables were chosen when it was created. Declare the table to add it.`;
      context.note('new-upstream-table', source.name, message);
    }
    return { exports: asNow, obsolete: [] };
  }

  const listed = (references: readonly Name[]): Expansion => ({
    exports: references.map(exportOf),
    obsolete: current.filter(
      ({ name }) => !references.some((reference) => lastPart(reference) === lastPart(name)),
    ),
  });
  const outputs = generatorOutputs(source.ingestion);
  // Under its own name and with no tables yet, a source would pass for one that selected none, so it is staged.
  const listing = source.syntax === 'tables' ? 'known' : undefined;
  if (outputs) return { ...listed(outputs.map((output) => [output])), listing };
  if (!live && source.syntax === 'legacy') return { exports: [], obsolete: [], direct: true };

  // Only the server can ask the upstream for its tables, so the list comes from the source, once that is staged.
  const staged = catalog.item(scratchName(source.name, 'next'));
  const upToDate =
    staged?.kind === 'source' &&
    staged.syntax === source.syntax &&
    !scope.discardStaged &&
    compare(source, retarget(staged, baseName), catalog).length === 0;
  return upToDate
    ? { ...listed((staged.upstreamTables ?? []).filter(isSelected)), listing: 'known' }
    : { exports: asNow, obsolete: [], listing: 'deferred' };
}
