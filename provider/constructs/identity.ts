import { createHash } from 'node:crypto';
import { Token } from 'cdktf';
import {
  type Address,
  type Name,
  defaultIndexName,
  isSetting,
  item,
  namespaceOf,
  sibling,
} from '../../core/model';
import type { Kind } from '../../core/model';
import { queryReferences } from '../../core/sql';
import type { Block, ResourceDescription } from '../schema';
import { NAMING, NAMING_ROLES } from '../schema/prop-names';
import { type Plain, isPlain } from '../schema/values';
import { withoutTokens } from './tokens';

const strings = (...values: unknown[]): string[] => values.filter((value) => typeof value === 'string');

/** The name that some attributes, or a reference block, hold. They may be invalid, which is reported elsewhere. */
export function nameIn(attributes: unknown): Name {
  return isPlain(attributes)
    ? strings(attributes.database_name, attributes.schema_name, attributes.name)
    : [];
}

export function blocksIn(value: unknown): Plain[] {
  return [value].flat().filter(isPlain);
}

/** An object's whole name. A setting has none, so for it this is what it is about. */
export function identityOf({ kind, block }: ResourceDescription, attributes: Plain): Name {
  if (kind === 'replica') return strings(attributes.cluster_name, attributes.name);
  if (kind === 'index') {
    const on = nameIn(attributes.obj_name);
    const keys = attributes.default
      ? undefined
      : strings(...blocksIn(attributes.col_expr).map(({ field }) => field));
    return typeof attributes.name === 'string' ? sibling(on, attributes.name) : defaultIndexName(on, keys);
  }
  if ('name' in block.attributes) return nameIn(attributes);
  const about = Object.keys(block.attributes).filter(
    (name) => !['variable_value', 'comment', 'region'].includes(name),
  );
  return strings(
    ...about.map((name) =>
      name === 'privilege' ? String(attributes[name]).toLowerCase() : attributes[name],
    ),
  );
}

export function addressIn({ kind }: ResourceDescription, name: Name): Address | undefined {
  return isSetting({ kind }) ? undefined : { namespace: namespaceOf(kind as Kind), name };
}

/** A name in Terraform, which no other qualified name has. Parts that Terraform computes cannot be in it. */
export function logicalId(name: Name): string {
  const parts = name.map((part) => (Token.isUnresolved(part) ? '_' : part));
  const readable = parts.map((part) => part.replace(/\W/g, '_')).join('-');
  // cdktf keeps these names as the keys of a plain object, where `__proto__` would be lost.
  if (parts.every((part) => /^\w+$/.test(part)) && !/^\d|^__proto__$/.test(readable)) return readable;
  return `_${readable}--${createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 8)}`;
}

/** The objects that attributes name, at any depth, and the schemas and databases that those are in. */
export function mentionedIn(block: Block, attributes: Plain): Address[] {
  const { database_name: database, schema_name: schema } = attributes;
  const named = Object.keys(NAMING).flatMap((attribute): Address[] => {
    const value = attributes[attribute];
    if (typeof value !== 'string') return [];
    if (attribute === 'database_name') return [{ namespace: 'database', name: [value] }];
    if (attribute === 'schema_name') return [{ namespace: 'schema', name: strings(database, value) }];
    if (attribute === 'cluster_name') return [{ namespace: 'cluster', name: [value] }];
    if (attribute in NAMING_ROLES) return [{ namespace: 'role', name: [value] }];
    return [item(strings(database, schema, value))];
  });
  const nested = Object.entries(block.blocks).flatMap(([name, inner]) =>
    blocksIn(attributes[name]).flatMap((entry) => {
      // A source creates its progress collection, and does not wait for it.
      const target = inner.reference && name !== 'expose_progress' ? [item(nameIn(entry))] : [];
      return [...target, ...mentionedIn(inner, entry)];
    }),
  );
  return [...named, ...nested];
}

const TYPE_ATTRIBUTES = ['type', 'element_type', 'key_type', 'value_type', 'field_type'];

/** The relations and types that a view's query, or the columns of a table or type, refer to, as they are written. */
export function writtenReferences(block: Block, attributes: Plain): Name[] {
  const types = Object.keys(block.blocks)
    .flatMap((name) => blocksIn(attributes[name]))
    .flatMap((entry) => strings(...TYPE_ATTRIBUTES.map((name) => entry[name])));
  const queries = [...strings(attributes.statement), ...types.map((type) => `SELECT NULL::${type}`)];
  return queries.flatMap((sql) =>
    queryReferences(withoutTokens(sql).replace(/[;\s]+$/, '')).map(({ parts }) => parts),
  );
}
