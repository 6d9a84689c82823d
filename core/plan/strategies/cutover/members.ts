import type { Catalog } from '../../../catalog/catalog';
import type { LiveObject, LiveSource, Readable } from '../../../catalog/live';
import { uniqueBy } from '../../../collections';
import { formatName, keyOf, type Name } from '../../../model';
import { didYouMean } from '../../../suggest';
import { mixedExports } from '../../checks/mixed-sources';
import type { Context } from '../../context';
import { isScratch } from '../../scratch';
import { lossMessage, losesRows } from './costs';

/** It has the old syntax, in whole or in part. */
export function needsCutover(live: LiveObject, catalog: Catalog): boolean {
  if (live.kind === 'webhook') return live.form === 'source';
  return live.kind === 'source' && (live.syntax === 'legacy' || mixedExports(live, catalog).length > 0);
}

/** A source with its progress and its exports, or any other object alone. */
export function partsOf(live: Readable, catalog: Catalog): Readable[] {
  const readers = live.kind === 'source' ? catalog.readersOf(live.name) : [];
  const parts = readers.filter((part) => part.kind === 'export' || part.kind === 'progress');
  return [live, ...parts.filter(({ name }) => !isScratch(name))];
}

/** The serving objects that a cutover of these names is about. `start` is absent for the end of one. */
export function chooseMembers(
  names: readonly Name[],
  context: Context,
  start?: { readonly newSource: boolean },
): Readable[] {
  const { catalog } = context;
  const all = [...catalog.named()]
    .filter((live) => live.kind === 'source' || live.kind === 'webhook')
    .filter(({ name }) => !isScratch(name));

  const named = (name: Name): Readable[] => {
    const live = isScratch(name) ? undefined : catalog.item(name);
    if (live?.kind === 'source' || live?.kind === 'webhook') return [live];
    const source = live?.kind === 'export' ? catalog.item(live.source) : undefined;
    if (live?.kind === 'export' && source?.kind === 'source') return [throughExport(live, source)];
    const known = all.map((each) => formatName(each.name));
    const hint = didYouMean(formatName(name), known) || ' Check the name.';
    context.problem({}, `There is no source ${formatName(name)}.${hint}`);
    return [];
  };
  // A Kafka source's name passes to its table, and must still end its cutover. On the old source, one export may go alone.
  const throughExport = (live: Readable, source: LiveSource): Readable => {
    if (start?.newSource && needsCutover(source, catalog)) {
      const message = `${formatName(live.name)} cannot move to a new source alone.`;
      context.problem({}, `${message} Name its source, ${formatName(source.name)}.`);
    }
    return source.syntax === 'legacy' ? live : source;
  };
  const isTakenUnnamed = (live: Readable): boolean => {
    if (!start || !needsCutover(live, catalog)) return true;
    if (!partsOf(live, catalog).some((part) => losesRows(part, start.newSource, catalog))) return true;
    context.note('cutover', live.name, `${lossMessage(live)} So it is left out, unless it is named.`);
    return false;
  };

  const chosen = names.length > 0 ? names.flatMap(named) : all.filter(isTakenUnnamed);
  context.check();
  return uniqueBy(
    chosen.flatMap((live) => partsOf(live, catalog)),
    keyOf,
  );
}
