import type { Catalog } from '../../core/catalog/catalog';
import type { LiveObject } from '../../core/catalog/live';
import type { Name } from '../../core/model';
import type { OpaqueObject } from '../clone/clone';

/** An object that the migration cannot be rehearsed with. */
export interface Obstacle {
  readonly live: LiveObject;
  readonly type: 'SOURCE' | 'TABLE';
  /** The source of the other syntax that it is on. Without one, it stops only the sandbox, not the server. */
  readonly mixedWith?: Name;
}

export function findObstacles(catalog: Catalog, opaque: readonly OpaqueObject[]): Obstacle[] {
  const opaqueSources = new Set(opaque.filter(({ type }) => type === 'source').map(({ id }) => id));
  return [...catalog.named()].flatMap((live): Obstacle[] => {
    if (live.name.length < 3) return [];
    const type = live.kind === 'unreadable' ? live.itemType : live.kind === 'export' ? live.form : undefined;
    const source = live.reads.map((name) => catalog.item(name)).find((read) => read?.kind === 'source');
    if (type === 'table' && source?.syntax === 'legacy')
      return [{ live, type: 'TABLE', mixedWith: source.name }];
    if (type === 'subsource' && source?.syntax === 'tables')
      return [{ live, type: 'SOURCE', mixedWith: source.name }];
    // The progress of a source that cannot be read seems to have no source.
    const isOrphan = live.kind === 'progress' && live.source.length === 0;
    return type === 'source' || isOrphan || opaqueSources.has(live.id) ? [{ live, type: 'SOURCE' }] : [];
  });
}
