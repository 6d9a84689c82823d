import type { Column, Decoding, Ingestion, Option } from '../../core/sql';
import type { Catalog } from '../catalog/catalog';
import { definitionOf } from '../catalog/definition';
import type { ItemEntry } from '../catalog/entries';
import { optionText, optionTexts } from '../catalog/options';
import { exportOf, exportsOf, secretValue, sourceOf } from '../catalog/sources';
import { decodeDetails, endpointOf, type Details, type Endpoint, type UpstreamTable } from '../upstream';

export interface ExportPlan {
  readonly id: string;
  readonly reference: readonly string[];
  readonly columns: readonly Column[];
  readonly decoding: Decoding;
  readonly textColumns: readonly string[];
  /** For a database: the upstream table as it was when the export was created. */
  readonly table?: UpstreamTable;
}

/** What the catalog asks of one source. */
export interface SourcePlan {
  readonly id: string;
  /** Where its progress rows go. The server's migration changes `id` and keeps this, so it is the identity. */
  readonly progressId: string;
  readonly ingestion: Ingestion;
  /** It has no upstream here, and so no slot. */
  readonly cloned?: true;
  readonly endpoint?: Endpoint;
  readonly slot?: string;
  /** Absent while its cluster has no replica. */
  readonly replicaId?: string;
  readonly exports: readonly ExportPlan[];
}

export function sourcePlans(catalog: Catalog): SourcePlan[] {
  return catalog.all('item').flatMap((item) => {
    const source = item.type === 'source' ? sourceOf(item) : undefined;
    if (!source) return [];
    const { ingestion, cluster, progress } = source;
    const clusterId = cluster && 'id' in cluster ? cluster.id : '';
    return {
      id: item.id,
      progressId: progress?.id ?? item.id,
      ingestion,
      endpoint: 'connection' in ingestion ? endpointNamed(catalog, ingestion.connection.id ?? '') : undefined,
      cloned: item.cloned,
      slot: detailsIn(item, ingestion.options).slot,
      replicaId: catalog.within({ kind: 'cluster', id: clusterId }, 'replica')[0]?.id,
      exports: exportsOf(catalog, item.id).map(exportPlan),
    };
  });
}

function endpointNamed(catalog: Catalog, connectionId: string): Endpoint | undefined {
  const connection = definitionOf(catalog.get('item', connectionId));
  if (connection?.type !== 'create-connection') return undefined;
  return endpointOf(connection, (secret) => secretValue(catalog, secret.id ?? ''));
}

function detailsIn({ cloned }: ItemEntry, options: readonly Option[]): Details {
  const hex = optionText(options, 'DETAILS');
  return hex && !cloned ? decodeDetails(hex) : {};
}

/** Plans are made again after every change to a source, and most entries are then the same. */
const exportPlans = new WeakMap<ItemEntry, ExportPlan>();

function exportPlan(item: ItemEntry): ExportPlan {
  const known = exportPlans.get(item);
  if (known) return known;
  const definition = definitionOf(item);
  const options = definition && 'withOptions' in definition ? definition.withOptions : [];
  const { reference = [], decoding = { include: [] } } = exportOf(item) ?? {};
  const plan = {
    id: item.id,
    reference,
    columns: item.columns,
    decoding,
    textColumns: optionTexts(options, 'TEXT COLUMNS'),
    table: detailsIn(item, options).table,
  };
  exportPlans.set(item, plan);
  return plan;
}
