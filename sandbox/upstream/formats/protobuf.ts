import { Enum, parse, Root, Type, type Field as ProtobufField } from 'protobufjs';
import { FileDescriptorSet } from 'protobufjs/ext/descriptor.js';
import { builtin } from '../types';
import { reasonOf, UpstreamError } from '../upstream';
import type { Field } from './fields';
import { byteaText, columnText, unquoted } from './json';

/** Each Materialize type, with the Protobuf types that become it and the value of a field that is left out. */
const SCALARS: readonly (readonly [string, RegExp, string])[] = [
  ['bool', /^bool$/, 'false'],
  ['int4', /^(s?int|sfixed)32$/, '0'],
  ['int8', /^(s?int|sfixed)64$/, '0'],
  ['uint4', /^(uint|fixed)32$/, '0'],
  ['uint8', /^(uint|fixed)64$/, '0'],
  ['float4', /^float$/, '0'],
  ['float8', /^double$/, '0'],
  ['text', /^string$/, '""'],
  ['bytea', /^bytes$/, '""'],
];

/** A `.proto` file as the server pins it: a descriptor set in bytea's text form, and its first message. */
export function compileProtobuf(source: string): { schema: string; message: string } {
  const { root, package: packageName } = parse(source, { keepCase: true });
  root.resolveAll();
  const scope = packageName ? root.lookup(packageName) : root;
  const first = scope && 'nestedArray' in scope ? scope.nestedArray.find((n) => n instanceof Type) : null;
  if (!first) throw new Error('the schema defines no message');
  const descriptors = FileDescriptorSet.encode(root.toDescriptor('proto3')).finish();
  return { schema: byteaText(Buffer.from(descriptors)), message: first.fullName };
}

export function protobufFields(schema: string, message: string): Field[] {
  try {
    const descriptors = Buffer.from(schema.replace(/^\\x/, ''), 'hex');
    return Root.fromDescriptor(descriptors, { keepCase: true })
      .resolveAll()
      .lookupType(message)
      .fieldsArray.map(fieldOf);
  } catch (error) {
    throw new UpstreamError(`invalid protobuf schema: ${reasonOf(error)}`);
  }
}

function fieldOf({ name, type, repeated, resolvedType }: ProtobufField): Field {
  const field = (typeName: string, fallback: string): Field => {
    const dataType = builtin(typeName);
    const read = (json = fallback): string | null =>
      typeName === 'bytea' ? byteaText(Buffer.from(unquoted(json), 'base64')) : columnText(json, dataType);
    return { name, member: name, dataType, notNull: fallback !== 'null', read };
  };
  if (repeated) return field('jsonb', '[]');
  if (resolvedType instanceof Enum) return field('text', JSON.stringify(Object.keys(resolvedType.values)[0]));
  const [typeName = 'jsonb', , fallback = 'null'] = SCALARS.find(([, names]) => names.test(type)) ?? [];
  return field(typeName, fallback);
}
