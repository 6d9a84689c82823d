import type { Catalog } from '../../../core/catalog/catalog';
import type { Name } from '../../../core/model';

/** The ids that make up one old-syntax source, before the migration. */
export interface OldSource {
  readonly source: string;
  readonly progress: string;
  readonly subsources: readonly string[];
  readonly connection?: string;
  /** It is a Kafka or single-output source, whose own id holds its data. */
  readonly holdsData: boolean;
  readonly names: { readonly source: Name; readonly progress: Name };
}

export function oldSources(catalog: Catalog): OldSource[] {
  return catalog.objects.flatMap((live): OldSource[] => {
    if (live.kind !== 'source' || live.syntax !== 'legacy') return [];
    const progress = catalog.item(live.progress ?? []);
    if (!progress) return [];
    const { ingestion } = live;
    return [
      {
        source: live.id,
        progress: progress.id,
        subsources: catalog.exportsOf(live.name).flatMap(({ id, form }) => (form === 'subsource' ? id : [])),
        connection: 'connection' in ingestion ? catalog.item(ingestion.connection.parts)?.id : undefined,
        holdsData: live.primary !== undefined,
        names: { source: live.name, progress: progress.name },
      },
    ];
  });
}
