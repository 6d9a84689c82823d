import type { CreateSource, Decoding, Ingestion } from '../../core/sql';
import type { Catalog } from './catalog';
import { definitionOf, isOpaque } from './definition';
import { byId } from './entries';
import type { ItemEntry } from './entries';
import { findOption, optionText } from './options';

export const NO_DECODING: Decoding = { include: [] };
const GENERATOR_DATABASE = 'mz_load_generators';

/** One upstream table or topic under one name. Its id outlives the server's migration; its source's does not. */
export interface SourceExport {
  readonly form: 'subsource' | 'table' | 'primary';
  readonly sourceId: string;
  readonly reference: readonly string[];
  readonly decoding: Decoding;
}

/** The statement of an ingestion: not of a subsource, a progress collection or a webhook. */
export function sourceOf(item: ItemEntry): CreateSource | undefined {
  const definition = definitionOf(item);
  return definition?.type === 'create-source' ? definition : undefined;
}

/** What a Kafka source or a single-output generator reads. Other ingestions read many tables. */
export function soleReference(ingestion: Ingestion): string[] | undefined {
  if (ingestion.connector === 'kafka') return [optionText(ingestion.options, 'TOPIC') ?? ''];
  if (ingestion.connector !== 'load-generator') return undefined;
  if (['AUCTION', 'MARKETING', 'TPCH'].includes(ingestion.generator)) return undefined;
  const name = ingestion.generator.toLowerCase().replace(' ', '_');
  return [GENERATOR_DATABASE, name, name];
}

export function exportOf(item: ItemEntry): SourceExport | undefined {
  const definition = definitionOf(item);
  switch (definition?.type) {
    case 'create-source': {
      const reference = definition.progress && soleReference(definition.ingestion);
      return reference && { form: 'primary', sourceId: item.id, reference, decoding: definition.decoding };
    }
    case 'create-subsource': {
      const sourceId = definition.source?.id;
      const name = findOption(definition.withOptions, 'EXTERNAL REFERENCE')?.value;
      if (!sourceId || !name || !('parts' in name)) return undefined;
      return { form: 'subsource', sourceId, reference: name.parts, decoding: NO_DECODING };
    }
    case 'create-table-from-source': {
      const { source, reference = [], decoding } = definition;
      return { form: 'table', sourceId: source.id ?? '', reference, decoding };
    }
    default:
      return undefined;
  }
}

/** An old Kafka source is among its own exports. */
export function exportsOf(catalog: Catalog, sourceId: string): ItemEntry[] {
  return [catalog.get('item', sourceId), ...catalog.dependents(sourceId)]
    .filter((item) => exportOf(item)?.sourceId === sourceId)
    .sort(byId);
}

export function isProgress(item: ItemEntry): boolean {
  const definition = definitionOf(item);
  return definition?.type === 'create-subsource' && !definition.source;
}

/** The source whose progress this item's rows are: a progress collection's, or a new-syntax source itself. */
export function progressSourceOf(catalog: Catalog, item: ItemEntry): ItemEntry | undefined {
  if (isProgress(item))
    return catalog.dependents(item.id).find((other) => sourceOf(other)?.progress?.id === item.id);
  const source = sourceOf(item);
  return source && !source.progress ? item : undefined;
}

export function holdsData(item: ItemEntry): boolean {
  return exportOf(item) !== undefined || definitionOf(item)?.type === 'create-webhook';
}

/** As in `mz_sources.type`. */
export function sourceType(item: ItemEntry): string {
  if (isOpaque(item)) return 'unknown';
  if (definitionOf(item)?.type === 'create-webhook') return 'webhook';
  return sourceOf(item)?.ingestion.connector ?? (isProgress(item) ? 'progress' : 'subsource');
}

/** A secret that came with a clone has no value, and reads as empty. */
export function secretValue(catalog: Catalog, id: string): string {
  return Buffer.from(catalog.find('secret-value', id)?.base64 ?? '', 'base64').toString();
}
