import type { Decoding } from '../../../core/sql';
import { byteaText } from '../formats/json';
import { optionNumber } from '../../catalog/options';
import { required } from '../types';
import type { Shape } from '../upstream';
import { Dice, output, timestamp, type LoadGenerator, type Update } from './generator';

export const counter: LoadGenerator = {
  outputs: { counter: output('counter int8') },
  ticks: 'always',
  *at(offset, { options }): Iterable<Update> {
    const kept = optionNumber(options, 'MAX CARDINALITY') ?? Infinity;
    yield ['counter', [offset + 1], 1];
    if (offset >= kept) yield ['counter', [offset + 1 - kept], -1];
  },
};

export const clock: LoadGenerator = {
  outputs: { clock: output('time timestamptz') },
  ticks: 'always',
  *at(offset, { timeAt, tickMs }): Iterable<Update> {
    const row = (at: number): string[] => [timestamp(Math.floor(timeAt(at) / tickMs) * tickMs)];
    yield ['clock', row(offset), 1];
    if (offset > 0) yield ['clock', row(offset - 1), -1];
  },
};

const DATUMS = Object.entries({
  '_bool bool': ['true', 'false'],
  '_int16 int2': ['0', '-32768', '32767'],
  '_int32 int4': ['0', '-2147483648', '2147483647'],
  '_int64 int8': ['0', '-9223372036854775808', '9223372036854775807'],
  '_uint16 uint2': ['0', '65535'],
  '_uint32 uint4': ['0', '4294967295'],
  '_uint64 uint8': ['0', '18446744073709551615'],
  '_float32 float4': ['0', '-1.5', 'Infinity', 'NaN'],
  '_float64 float8': ['0', '-1.5', 'Infinity', 'NaN'],
  '_numeric numeric': ['0', '-0.000001', '999999999999999999999999999999999999999', 'NaN'],
  '_date date': ['1970-01-01', '2000-02-29', '9999-12-31'],
  '_time time': ['00:00:00', '23:59:59.999999'],
  '_timestamp timestamp': ['1970-01-01 00:00:00', '9999-12-31 23:59:59.999999'],
  '_timestamptz timestamptz': ['1970-01-01 00:00:00+00', '9999-12-31 23:59:59.999999+00'],
  '_interval interval': ['0', '1 month', '-1 day 00:00:00.000001'],
  '_bytes bytea': ['\\x', '\\x00', '\\xff'],
  '_string text': ['', ' ', "'", '"', '\\', '水'],
  '_jsonb jsonb': ['null', 'true', '0', '""', '[]', '{}'],
  '_uuid uuid': ['00000000-0000-0000-0000-000000000000', 'ffffffff-ffff-ffff-ffff-ffffffffffff'],
  '_oid oid': ['0', '4294967295'],
});

export const datums: LoadGenerator = {
  outputs: { datums: output(['rowid int8', ...DATUMS.map(([column]) => `${column}?`)].join()) },
  ticks: 'never',
  at: () =>
    Array.from({ length: Math.max(...DATUMS.map(([, values]) => values.length)) }, (_, index) => [
      'datums',
      [index + 1, ...DATUMS.map(([, values]) => values[index] ?? null)],
      1,
    ]),
};

/** Which of its optional columns a KEY VALUE export has, by name. */
function keyValueColumns({ include, envelope }: Decoding): { key?: string; offset?: string } {
  const nameOf = (type: string): string | undefined =>
    include.filter((item) => item.type === type).map((item) => item.alias ?? type)[0];
  return {
    key: nameOf('key') ?? (envelope?.type === 'upsert' ? 'key' : undefined),
    offset: nameOf('offset'),
  };
}

export function keyValueShape(decoding: Decoding): Shape {
  const { key, offset } = keyValueColumns(decoding);
  const optional = (name?: string): Shape['columns'] => (name === undefined ? [] : [required(name, 'uint8')]);
  return {
    columns: [
      ...optional(key),
      required('partition', 'uint8'),
      required('value', 'bytea'),
      ...optional(offset),
    ],
    keys: key !== undefined && decoding.envelope?.type === 'upsert' ? [[key]] : [],
  };
}

/** Messages go round the keys in turn: the snapshot's rounds at offset 0, then one batch a partition at each tick. */
export const keyValue: LoadGenerator = {
  outputs: { key_value: keyValueShape({ include: [] }) },
  ticks: 'on request',
  *at(offset, { options, decoding }): Iterable<Update> {
    const option = (name: string): number => optionNumber(options, name) ?? 1;
    const [keys, partitions, rounds] = [option('KEYS'), option('PARTITIONS'), option('SNAPSHOT ROUNDS')];
    const batch = option('BATCH SIZE') * partitions;
    const columns = keyValueColumns(decoding);
    const row = (message: number): (string | number)[] => {
      const dice = new Dice(option('SEED'), message);
      const value = Buffer.from(Array.from({ length: option('VALUE SIZE') }, () => dice.between(0, 255)));
      const sinceSnapshot = message - rounds * keys;
      const sentAt =
        sinceSnapshot < 0 ? Math.floor(message / keys) : rounds + Math.floor(sinceSnapshot / batch);
      const key = message % keys;
      return [
        ...(columns.key ? [key] : []),
        key % partitions,
        byteaText(value),
        ...(columns.offset ? [sentAt] : []),
      ];
    };
    const end = rounds * keys + offset * batch;
    for (let message = offset === 0 ? 0 : end - batch; message < end; message++) {
      yield ['key_value', row(message), 1];
      if (decoding.envelope?.type === 'upsert' && message >= keys)
        yield ['key_value', row(message - keys), -1];
    }
  },
};
