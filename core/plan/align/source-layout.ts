import type { Catalog } from '../../catalog/catalog';
import type { LiveSource } from '../../catalog/live';
import {
  defaultProgressName,
  type Export,
  hasSingleOutput,
  type Name,
  sameName,
  type Source,
} from '../../model';
import { freeName } from '../scratch';

/** The names and the syntax that a source has, or is to have, on the server. */
export type Layout = Pick<Source, 'name' | 'syntax' | 'progress'>;

/**
 * The server's migration gives a Kafka or counter source's name to its table, so such a source
 * is also found through its exports, or by the progress name that it took.
 */
export function findLiveSource(
  name: Name,
  exports: readonly Name[],
  progress: readonly Name[],
  catalog: Catalog,
): LiveSource | undefined {
  const named = catalog.item(name);
  if (named?.kind === 'source') return named;
  return [...exports.flatMap((exported) => [catalog.export(exported)?.source ?? []]), ...progress]
    .map((candidate) => catalog.item(candidate))
    .find((live): live is LiveSource => live?.kind === 'source' && hasSingleOutput(live.ingestion));
}

/** The names that a declared source's progress would have had, if it was ever made in the old syntax. */
export function progressNames({ name, syntax, progress }: Source): Name[] {
  return syntax === 'legacy' ? [progress ?? defaultProgressName(name)] : [];
}

/** The layout of a source that is about to be built. A successor keeps the names that its readers know. */
export function layoutToBuild(
  declared: Source,
  exports: readonly Export[],
  old: LiveSource | undefined,
  catalog: Catalog,
): Layout {
  const single = hasSingleOutput(declared.ingestion);
  const mayBeLegacy = !catalog.server.forcesTables;
  if (old && hasSingleOutput(old.ingestion) === single) {
    if (old.syntax === 'tables') return old;
    const onlyPrimary = single && exports.every(({ name }) => sameName(name, old.name));
    return mayBeLegacy && (declared.syntax === 'legacy' || onlyPrimary) ? old : migrated(old, single);
  }
  if (declared.syntax === 'tables') return { name: declared.name, syntax: 'tables' };
  const isTaken = (name: Name): boolean => catalog.item(name) !== undefined && !sameName(name, old?.progress);
  const legacy = {
    ...declared,
    progress: declared.progress ?? freeName(defaultProgressName(declared.name), isTaken),
  };
  return mayBeLegacy ? legacy : migrated(legacy, single);
}

/** What the server's migration makes of an old-syntax source. */
function migrated({ name, progress = name }: Layout, single: boolean): Layout {
  return single ? { name: progress, syntax: 'tables' } : { name, syntax: 'tables', progress };
}
