import type { Decoding, Generator } from '../../../core/sql';
import { UpstreamError, type Shape, type UpstreamTable } from '../upstream';
import { auction } from './auction';
import type { LoadGenerator } from './generator';
import { marketing } from './marketing';
import { clock, counter, datums, keyValue, keyValueShape } from './single-output';
import { tpch } from './tpch';

export const GENERATORS: Readonly<Record<Generator, LoadGenerator>> = {
  AUCTION: auction,
  CLOCK: clock,
  COUNTER: counter,
  DATUMS: datums,
  'KEY VALUE': keyValue,
  MARKETING: marketing,
  TPCH: tpch,
};

export function isMultiOutput(generator: Generator): boolean {
  return Object.keys(GENERATORS[generator].outputs).length > 1;
}

export function generatorTables(generator: Generator): UpstreamTable[] {
  const schema = generator.toLowerCase().replace(' ', '_');
  return Object.entries(GENERATORS[generator].outputs).map(([name, { columns, keys }], oid) => ({
    reference: ['mz_load_generators', schema, name],
    schema,
    name,
    oid,
    columns: columns.map((column) => ({ ...column, upstreamType: '' })),
    keys: keys.map((key) => ({ kind: 'unique', columns: key })),
    replicaIdentityFull: true,
  }));
}

export function singleOutputShape(generator: Generator, decoding: Decoding): Shape {
  if (decoding.format) {
    throw new UpstreamError('The schema produced by the source is incompatible with format decoding');
  }
  if (generator === 'KEY VALUE') {
    if (decoding.include.some(({ type }) => type !== 'key' && type !== 'offset')) {
      throw new UpstreamError('only `INCLUDE OFFSET` and `INCLUDE KEY` is supported');
    }
    return keyValueShape(decoding);
  }
  if (decoding.include.length > 0) {
    throw new UpstreamError('INCLUDE metadata only supported with `KEY VALUE` load generators');
  }
  if (decoding.envelope && decoding.envelope.type !== 'none') {
    throw new UpstreamError('UPSERT requires a key/value format: None not yet supported');
  }
  const [only, ...others] = Object.values(GENERATORS[generator].outputs);
  return only && others.length === 0 ? only : { columns: [], keys: [] };
}
