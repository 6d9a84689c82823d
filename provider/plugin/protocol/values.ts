import { decode, encode, ExtData } from '@msgpack/msgpack';
import { type AttributeType, type Block, UNKNOWN, type Value, type Values } from '../../schema/description';
import { isPlain, mapValues } from '../../schema/values';
import type { DynamicValue } from './messages';

/** An unknown value with nothing known about it. Terraform also sends refined ones, as other extensions. */
const WIRE_UNKNOWN = new ExtData(0, new Uint8Array([0]));

const types = new WeakMap<Block, AttributeType>();

function typeOf(block: Block): AttributeType {
  const type = types.get(block) ?? [
    'object',
    {
      ...mapValues(block.attributes, (attribute) => attribute.type),
      ...mapValues(block.blocks, (nested) => ['list', typeOf(nested)] as const),
    },
  ];
  types.set(block, type);
  return type;
}

/** `null` stands for a resource that does not exist. */
export function decodeValues(block: Block, value: DynamicValue): Values | null {
  return fromWire(typeOf(block), decode(value.msgpack, { useBigInt64: true })) as Values | null;
}

export function encodeValues(block: Block, values: Values | null): DynamicValue {
  return { msgpack: encode(toWire(typeOf(block), values)) };
}

/** Parses stored state. Its numbers may be too large for a double, so those go through as strings. */
export function decodeState(block: Block, json: Uint8Array): Values {
  const text = Buffer.from(json).toString('utf8');
  const quoted = text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g, (token) =>
    /^-?\d{16,}$/.test(token) ? `"${token}"` : token,
  );
  return fromWire(typeOf(block), JSON.parse(quoted)) as Values;
}

function fromWire(type: AttributeType, wire: unknown): Value {
  if (wire === null || wire === undefined) return null;
  if (wire instanceof ExtData) return UNKNOWN;
  if (type === 'number') return toNumber(wire as string | number | bigint);
  if (typeof type === 'string') return wire as string | boolean;
  if (type[0] === 'list') return [wire].flat().map((item) => fromWire(type[1], item));
  if (!isPlain(wire)) return null;
  if (type[0] === 'object') return mapValues(type[1], (of, name) => fromWire(of, wire[name]));
  return mapValues(wire, (item) => fromWire(type[1], item));
}

/** A number that no double holds exactly, such as 0.1 or 2^64, arrives as a string. */
function toNumber(wire: string | number | bigint): number | bigint | null {
  if (wire === '') return null;
  const whole = /^-?\d+$/.test(String(wire));
  return whole && !Number.isSafeInteger(Number(wire)) ? BigInt(wire) : Number(wire);
}

/** An object gets exactly the attributes of its type: Terraform refuses one more or one fewer. */
function toWire(type: AttributeType, value: Value | undefined): unknown {
  if (value === null || value === undefined) return null;
  if (value === UNKNOWN) return WIRE_UNKNOWN;
  if (typeof value !== 'object')
    return type === 'bool' || (type === 'number' && isSmall(value)) ? value : String(value);
  if (typeof type === 'string') throw new TypeError(`expected a ${type}, and found a collection`);
  if (type[0] === 'list') return (value as readonly Value[]).map((item) => toWire(type[1], item));
  const values = value as Values;
  if (type[0] === 'object') return mapValues(type[1], (of, name) => toWire(of, values[name]));
  return mapValues(values, (item) => toWire(type[1], item));
}

function isSmall(value: unknown): boolean {
  return Number.isSafeInteger(value);
}
