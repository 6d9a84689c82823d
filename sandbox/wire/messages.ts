import type { SqlErrorFields } from '../catalog/sql-error';
import type { Field } from '../engine/types';
import type { TransactionStatus } from '../session/transaction';

export type Value = string | Uint8Array | null;

const STATUS_LETTERS = { idle: 'I', open: 'T', failed: 'E' };

function int16(value: number): Buffer {
  const bytes = Buffer.allocUnsafe(2);
  bytes.writeUInt16BE(value & 0xffff);
  return bytes;
}

function int32(value: number): Buffer {
  const bytes = Buffer.allocUnsafe(4);
  bytes.writeInt32BE(value | 0);
  return bytes;
}

function string(value: string): Buffer {
  return Buffer.from(`${value.replaceAll('\0', '')}\0`);
}

function message(type: string, parts: readonly Uint8Array[] = []): Buffer {
  const length = parts.reduce((sum, part) => sum + part.length, 4);
  return Buffer.concat([Buffer.from(type), int32(length), ...parts]);
}

export const PARSE_COMPLETE = message('1');
export const BIND_COMPLETE = message('2');
export const CLOSE_COMPLETE = message('3');
export const NO_DATA = message('n');
export const EMPTY_QUERY = message('I');
export const PORTAL_SUSPENDED = message('s');
export const COPY_DONE = message('c');
export const AUTHENTICATION_OK = message('R', [int32(0)]);
export const ASK_FOR_PASSWORD = message('R', [int32(3)]);
export const ASK_FOR_SCRAM = message('R', [int32(10), string('SCRAM-SHA-256'), string('')]);

export function scramContinue(data: string): Buffer {
  return message('R', [int32(11), Buffer.from(data)]);
}

export function scramFinal(data: string): Buffer {
  return message('R', [int32(12), Buffer.from(data)]);
}

export function parameterStatus(name: string, value: string): Buffer {
  return message('S', [string(name), string(value)]);
}

export function backendKeyData(connectionId: number, secret: number): Buffer {
  return message('K', [int32(connectionId), int32(secret)]);
}

export function readyForQuery(status: TransactionStatus): Buffer {
  return message('Z', [Buffer.from(STATUS_LETTERS[status])]);
}

export function parameterDescription(oids: readonly number[]): Buffer {
  return message('t', [int16(oids.length), ...oids.map(int32)]);
}

export function rowDescription(fields: readonly Field[], binary: readonly boolean[] = []): Buffer {
  const described = fields.flatMap(({ name, type }, index) => [
    string(name),
    int32(0),
    int16(0),
    int32(type.oid),
    int16(type.size),
    int32(type.modifier),
    int16(binary[index] ? 1 : 0),
  ]);
  return message('T', [int16(fields.length), ...described]);
}

export function dataRow(values: readonly Value[]): Buffer {
  const parts = values.flatMap((value) => {
    if (value === null) return [int32(-1)];
    const bytes = typeof value === 'string' ? Buffer.from(value) : value;
    return [int32(bytes.length), bytes];
  });
  return message('D', [int16(values.length), ...parts]);
}

export function commandComplete(tag: string): Buffer {
  return message('C', [string(tag)]);
}

export function copyResponse(direction: 'in' | 'out', columns: number): Buffer {
  return message(direction === 'in' ? 'G' : 'H', [Buffer.of(0), int16(columns), Buffer.alloc(2 * columns)]);
}

export function copyData(line: string): Buffer {
  return message('d', [Buffer.from(line)]);
}

/** An error or a notice, which have the same fields. */
export function report(severity: string, fields: SqlErrorFields & { readonly message: string }): Buffer {
  const { code = '00000', message: text, detail, hint, position } = fields;
  const parts = Object.entries({
    S: severity,
    V: severity,
    C: code,
    M: text,
    D: detail,
    H: hint,
    P: position,
  });
  return message(severity === 'ERROR' || severity === 'FATAL' ? 'E' : 'N', [
    ...parts.flatMap(([letter, value]) => (value === undefined ? [] : [string(`${letter}${value}`)])),
    string(''),
  ]);
}
