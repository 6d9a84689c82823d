import type { Column, Decoding, Ingestion, WebhookRequest } from '../../core/sql';
import { topicDecoder } from './formats/envelope';
import { singleOutputShape } from './generators';
import { builtin, nullable, required } from './types';
import { UpstreamError, type Shape } from './upstream';

// The columns that stored SQL leaves unsaid, because they follow from the rest of the statement.

export function progressColumns(connector: Ingestion['connector']): Column[] {
  switch (connector) {
    case 'postgres':
      return [nullable('lsn', 'uint8')];
    case 'mysql':
      return [
        required('source_id_lower', 'uuid'),
        required('source_id_upper', 'uuid'),
        nullable('transaction_id', 'uint8'),
      ];
    case 'sql-server':
      return [nullable('lsn', 'bytea')];
    case 'kafka':
      return [required('partition', 'numrange'), nullable('offset', 'uint8')];
    case 'load-generator':
      return [nullable('offset', 'uint8')];
  }
}

/** An export of a topic, or of a generator with a single output. */
export function decodedShape(ingestion: Ingestion, decoding: Decoding): Shape {
  if (ingestion.connector === 'load-generator') return singleOutputShape(ingestion.generator, decoding);
  const { columns, keys } = topicDecoder(decoding);
  return { columns, keys };
}

const BODY_TYPES = { bytes: 'bytea', text: 'text', json: 'jsonb', 'json-array': 'jsonb' };

export function webhookShape({ bodyFormat, includeHeaders, includeHeader }: WebhookRequest): Shape {
  const headers: Column = {
    name: 'headers',
    dataType: { type: 'map', key: builtin('text'), value: builtin('text') },
    notNull: true,
  };
  const columns = [
    required('body', BODY_TYPES[bodyFormat]),
    ...(includeHeaders ? [headers] : []),
    ...includeHeader.map(({ alias, bytes }) => nullable(alias, bytes ? 'bytea' : 'text')),
  ];
  const repeated = columns.find((column) => columns.find(({ name }) => name === column.name) !== column);
  if (repeated) throw new UpstreamError(`column reference "${repeated.name}" is ambiguous`);
  return { columns, keys: [] };
}
