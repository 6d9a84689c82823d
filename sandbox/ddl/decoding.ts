import type { Column, Decoding, Ingestion, Option, SchemaRegistry } from '../../core/sql';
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
  const registry = ({ glue, connection, options }: SchemaRegistry): Endpoint => {
    if (ingestion.connector !== 'kafka')
      fail(`${glue ? 'AWS Glue' : 'Confluent'} Schema Registry is only supported with Kafka sources`);
    const complaint = (shown: string): string =>
      `${shown} is not ${glue ? 'an AWS GLUE SCHEMA REGISTRY CONNECTION' : 'a schema registry connection'}`;
    const type = glue ? 'AWS GLUE SCHEMA REGISTRY' : 'CONFLUENT SCHEMA REGISTRY';
    const endpoint = endpointFor(draft, connectionOf(draft, connection, type, complaint));
    if (glue) checkGlueOptions(options);
    return endpoint ?? fail(complaint(connection.parts.join('.')));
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

function checkGlueOptions(options: readonly Option[]): void {
  if (options.some(({ name }) => name !== 'SCHEMA NAME')) {
    fail(
      'KEY SCHEMA NAME, VALUE SCHEMA NAME, KEY COMPATIBILITY LEVEL, and VALUE COMPATIBILITY LEVEL ' +
        'are not supported for AWS Glue Schema Registry sources, use SCHEMA NAME instead',
    );
  }
  if (options.length === 0) fail('SCHEMA NAME option is required');
}
