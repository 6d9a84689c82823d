import { Catalog } from '../../core/catalog/catalog';
import type { LiveObject, LiveSource } from '../../core/catalog/live';
import { formatName, sameName } from '../../core/model';
import type { Capture } from '../../sandbox/clone';
import { cutoverCost } from './cutover-cost';
import { holderOf } from './lineage';
import { movedBetween } from './moved';
import type { Rehearsal } from './rehearsal';
import type { LimitUse, NameChange, SourceReport } from './report';

/** What became of each source in the rehearsal. */
export function reportSources(rehearsal: Rehearsal, { parameters, sizes }: Capture): SourceReport[] {
  const { whole, obstacles, refusals } = rehearsal;
  const [before, after] = [rehearsal.before.catalog, rehearsal.after.catalog];
  // The clone was not given the server's own flag.
  const asCaptured = new Catalog({ ...whole.rows, variables: parameters });
  const heirs = new Map(
    after.objects.filter(({ name }) => name.length === 3).map((live) => [live.id, live.name]),
  );

  const changeOf = (live: LiveObject): NameChange => {
    const known = { name: formatName(live.name), before: holderOf(live) };
    if (!before.item(live.name) || refusals.length > 0) return { ...known, leftOut: true };
    const successor = after.item(live.name);
    return { ...known, after: successor && holderOf(successor) };
  };

  const report = (source: LiveSource): SourceReport => {
    const progress = whole.item(source.progress ?? []);
    const exports = whole.exportsOf(source.name);
    const members = [
      source,
      ...(progress ? [progress] : []),
      ...exports.filter(({ form }) => form !== 'primary'),
    ];
    const renamed = members.flatMap((live) => {
      const to = heirs.get(live.id);
      return to && !sameName(to, live.name) ? [{ live, to }] : [];
    });
    const isOld = source.syntax === 'legacy';
    const isMixed = obstacles.some(({ mixedWith }) => sameName(mixedWith, source.name));
    const newTables = isOld ? exports.filter(({ form }) => form !== 'table').length : 0;
    const { ingestion } = source;
    return {
      name: formatName(source.name),
      connector:
        'generator' in ingestion ? `${ingestion.generator.toLowerCase()} generator` : ingestion.connector,
      state: isMixed ? 'mixed' : isOld ? 'migrates' : 'untouched',
      nameAfter: formatName((isOld && progress ? heirs.get(progress.id) : undefined) ?? source.name),
      names: members.map(changeOf),
      ids: renamed.map(({ live, to }) => ({ id: live.id, from: formatName(live.name), to: formatName(to) })),
      moved: isOld ? movedBetween(source, before, after) : [],
      newTables,
      cutover: newTables > 0 || isMixed ? cutoverCost(source.name, asCaptured, sizes) : undefined,
    };
  };

  return whole.objects.flatMap((live): SourceReport[] => {
    if (live.kind === 'source') return [report(live)];
    if (live.kind !== 'webhook' || live.form !== 'source') return [];
    const name = formatName(live.name);
    const nothing = { ids: [], moved: [], newTables: 0 };
    return [
      {
        name,
        connector: 'webhook',
        state: 'untouched',
        nameAfter: name,
        names: [changeOf(live)],
        ...nothing,
      },
    ];
  });
}

/** Whatever holds data counts against one of the two. Progress, and a source with no data of its own, are free. */
export function reportLimits(
  whole: Catalog,
  sources: readonly SourceReport[],
  { parameters }: Capture,
): LimitUse[] {
  const holders = whole.objects.filter(
    (live) => (live.kind === 'export' || live.kind === 'webhook') && live.form !== 'table',
  );
  const tables = whole.rows.items.filter(({ type }) => type === 'table');
  const moving = sources.reduce((sum, { newTables }) => sum + newTables, 0);
  const use = (name: LimitUse['name'], before: number, change: number): LimitUse => ({
    name,
    limit: /^\d+$/.test(parameters[name] ?? '') ? Number(parameters[name]) : undefined,
    before,
    after: before + change,
  });
  return [use('max_sources', holders.length, -moving), use('max_tables', tables.length, moving)];
}
