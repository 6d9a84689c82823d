import type { Column, Decoding, Ingestion, ItemName } from '../../core/sql';
import { optionText } from '../catalog/options';
import { requireFeature } from '../catalog/parameters';
import { fail } from '../catalog/sql-error';
import { decodedShape } from '../upstream';
import type { Endpoint } from '../upstream';
import { connectionOf, endpointFor } from './connections';
import type { Draft } from './context';
import { nameColumns } from './new-item';

export function hasDecoding({ format, envelope, include }: Decoding): boolean {
  return format !== undefined || envelope !== undefined || include.length > 0;
}

/** For exports of tables, whose columns the upstream decides. */
export function requireNoDecoding(
  { format, envelope, include }: Decoding,
  what: 'sources' | 'source table',
): void {
  if (include.length > 0)
    fail(`INCLUDE metadata with non-Kafka ${what} not yet supported`, { code: '0A000' });
  if (format?.key) fail('Kafka sources are the only source type that can provide KEY/VALUE formats');
  if (format || (envelope && envelope.type !== 'none'))
    fail('The schema produced by the source is incompatible with format decoding');
}

/** The columns of a topic or a single-output generator, and the decoding to store, with its schemas pinned. */
export function planDecoding(
  draft: Draft,
  ingestion: Ingestion,
  written: { readonly decoding: Decoding; readonly columnNames: readonly string[] },
  what: string,
): { decoding: Decoding; columns: Column[] } {
  if (written.decoding.envelope?.type === 'materialize')
    requireFeature(draft.catalog, 'enable_envelope_materialize');
  const registry = (name: ItemName): Endpoint => {
    if (ingestion.connector !== 'kafka')
      fail('Confluent Schema Registry is only supported with Kafka sources');
    const complaint = (shown: string): string => `${shown} is not a schema registry connection`;
    return (
      endpointFor(draft, connectionOf(draft, name, 'CONFLUENT SCHEMA REGISTRY', complaint)) ??
      fail(complaint(name.parts.join('.')))
    );
  };
  const decoding = draft.upstreams.pinSchemas(
    written.decoding,
    optionText(ingestion.options, 'TOPIC') ?? '',
    registry,
  );
  return {
    decoding,
    columns: nameColumns(what, decodedShape(ingestion, decoding).columns, written.columnNames),
  };
}
