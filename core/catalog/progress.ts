import { itemKey, type Name } from '../model';
import type { LiveObject } from './live';

/** The whole query of the view that the server's migration leaves where a progress collection was. */
export const PROGRESS_VIEW =
  /^CREATE VIEW (?:"(?:[^"]|"")*"\.?)+ AS TABLE \[\w+ AS (?:"(?:[^"]|"")*"\.?)+\]$/;

/** Makes each progress collection or view belong to its source. */
export function linkProgress(items: readonly LiveObject[]): LiveObject[] {
  const sources = new Map(
    items.flatMap((live) => (live.kind === 'source' ? [[itemKey(live.name), live]] : [])),
  );
  const sourceByProgress = new Map<string, Name>();
  const progressBySource = new Map<string, Name>();
  const link = (source: Name, progress: Name): void => {
    sourceByProgress.set(itemKey(progress), source);
    progressBySource.set(itemKey(source), progress);
  };
  for (const source of sources.values()) if (source.progress) link(source.name, source.progress);
  for (const { kind, name, reads, createSql = '' } of items) {
    const [read = []] = reads;
    const isUnlinkedSource =
      kind === 'view' && sources.has(itemKey(read)) && !progressBySource.has(itemKey(read));
    if (isUnlinkedSource && PROGRESS_VIEW.test(createSql)) link(read, name);
  }

  return items.map((live): LiveObject => {
    const source = sourceByProgress.get(itemKey(live.name));
    if (source && live.kind === 'progress') return { ...live, source, reads: [source] };
    if (source && live.kind === 'view') {
      const { query, columnNames, ...rest } = live;
      return { ...rest, kind: 'progress', form: 'view', source };
    }
    const progress = progressBySource.get(itemKey(live.name));
    if (!progress) return live;
    const reads = live.reads.filter((name) => itemKey(name) !== itemKey(progress));
    return live.kind === 'source' ? { ...live, progress, reads } : { ...live, reads };
  });
}
