import { fail } from '../catalog/sql-error';
import { findBuiltinType } from '../catalog/types';
import { decodeText } from '../wire/frames';
import type { TextRow } from './engine';
import type { Postgres } from './postgres';
import type { WireType } from './types';

const TEXT_OID = 25;
const UNSIGNED_BYTES: Partial<Record<string, number>> = { uint2: 2, uint4: 4, uint8: 8 };

/** Whether Postgres has this type too, under the same oid. */
export function isPostgresType(oid: number): boolean {
  return findBuiltinType(oid)?.schema === 'pg_catalog';
}

function unsignedBytes({ oid }: WireType): number | undefined {
  return UNSIGNED_BYTES[findBuiltinType(oid)?.name ?? ''];
}

/** Between the wire's text and binary formats. Postgres converts its own types, as parameters that it selects. */
export class BinaryCodec {
  constructor(private readonly postgres: Postgres) {}

  async encode(
    types: readonly WireType[],
    rows: readonly TextRow[],
    binary: readonly boolean[],
  ): Promise<(string | Buffer | null)[][]> {
    const oids = types.map((type, index) => (binary[index] ? this.#carrier(type, 'output') : TEXT_OID));
    const steps = rows.map((values) => ({ ...echo(oids), values, mode: 'binary' as const }));
    const results = await this.postgres.exclusively((send) => send(steps));
    return rows.map((row, rowIndex) =>
      types.map((type, index) => {
        const text = row[index] ?? null;
        if (text === null || !binary[index]) return text;
        const width = unsignedBytes(type);
        if (width)
          return Buffer.from(
            BigInt(text)
              .toString(16)
              .padStart(2 * width, '0'),
            'hex',
          );
        return Buffer.from(results[rowIndex]?.rows[0]?.[index] ?? '', 'base64');
      }),
    );
  }

  async decode(
    types: readonly WireType[],
    given: readonly (Buffer | null)[],
    binary: readonly boolean[],
  ): Promise<TextRow> {
    const oids = types.map((type, index) => (binary[index] ? this.#carrier(type, 'input') : TEXT_OID));
    const values = types.map((type, index) => {
      const bytes = given[index] ?? null;
      if (bytes === null) return null;
      if (!binary[index]) return decodeText(bytes);
      return unsignedBytes(type) ? BigInt(`0x0${bytes.toString('hex')}`).toString() : new Uint8Array(bytes);
    });
    const [result] = await this.postgres.exclusively((send) => send([{ ...echo(oids), values }]));
    return result?.rows[0] ?? [];
  }

  #carrier(type: WireType, direction: 'input' | 'output'): number {
    const name = findBuiltinType(type.oid)?.name;
    if (isPostgresType(type.oid) && !name?.endsWith('record')) return type.oid;
    if (unsignedBytes(type) || name === 'mz_timestamp') return TEXT_OID;
    return fail(`no binary ${direction} function available for type ${name ?? 'list or map'}`, {
      code: '0A000',
    });
  }
}

function echo(types: readonly number[]): { sql: string; types: readonly number[] } {
  return { sql: `SELECT ${types.map((_, index) => `$${index + 1}`).join()}`, types };
}
