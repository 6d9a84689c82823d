import type { Column, DataType, Decoding, Format, Formats, Option } from '../../core/sql';
import { formatAcls } from '../catalog/acl';
import type { Catalog } from '../catalog/catalog';
import { clusterIdOf, definitionOf } from '../catalog/definition';
import type { ItemEntry, OwnedEntry } from '../catalog/entries';
import { exportOf } from '../catalog/sources';
import { asBuiltinType, typeOid } from '../catalog/types';
import type { SystemRow } from '../engine/engine';
import { redactedSql } from './redact';

export const HEAD = 'id, oid oid, schema_id, name';
export const ACL = 'owner_id, privileges _mz_aclitem';
export const SQL = 'create_sql, redacted_create_sql';
export const NULLABLE_SQL = 'create_sql?, redacted_create_sql?';

export function head({ id, oid, schemaId, name }: ItemEntry): SystemRow {
  return { id, oid, schema_id: schemaId, name };
}

export function acl({ owner, privileges }: OwnedEntry): SystemRow {
  return { owner_id: owner, privileges: formatAcls(privileges) };
}

export function sql({ createSql }: ItemEntry): SystemRow {
  return createSql === '' ? {} : { create_sql: createSql, redacted_create_sql: redactedSql(createSql) };
}

export function described(item: ItemEntry): SystemRow {
  return { ...head(item), ...acl(item), ...sql(item) };
}

/** A subsource is listed in its source's cluster; a table from a source in none. */
export function listedClusterId(catalog: Catalog, item: ItemEntry): string | undefined {
  const exported = exportOf(item);
  return clusterIdOf(exported?.form === 'subsource' ? catalog.get('item', exported.sourceId) : item);
}

/** As in `mz_connections.type`. */
export function connectionType(item: ItemEntry): string {
  const definition = definitionOf(item);
  return definition?.type === 'create-connection'
    ? definition.connectionType.replace('AWS GLUE', 'GLUE').toLowerCase().replaceAll(' ', '-')
    : 'unknown';
}

export function connectionOptions(item: ItemEntry, type: string): readonly Option[] | undefined {
  const definition = definitionOf(item);
  return definition?.type === 'create-connection' && definition.connectionType === type
    ? definition.options
    : undefined;
}

function formatName(format: Format | undefined): string | undefined {
  return format?.type.replace(/-(inline|array)$/, '');
}

export function formats(format: Formats | undefined, hasKey: boolean): SystemRow {
  return {
    key_format: formatName(format?.key ?? (hasKey ? format?.value : undefined)),
    value_format: formatName(format?.value),
  };
}

export function decoded({ format, envelope }: Decoding): SystemRow {
  // A registry gives a bare format its key as well.
  const hasKey =
    format !== undefined &&
    'registry' in format.value &&
    /KEY/.test(format.value.registry.seed?.slice(0, 3) ?? '');
  return { envelope_type: envelope?.type ?? 'none', ...formats(format, hasKey) };
}

/** As in `mz_columns.type`. */
export function typeLabel(dataType: DataType): string {
  return (
    asBuiltinType(dataType)?.label ??
    (dataType.type === 'named' ? (dataType.name.parts.at(-1) ?? '') : dataType.type)
  );
}

export function columnTypeOid(catalog: Catalog, { dataType }: Column): number {
  const isUsers = dataType.type === 'named' && !asBuiltinType(dataType);
  return (isUsers ? catalog.find('item', dataType.name.id ?? '')?.oid : undefined) ?? typeOid(dataType);
}

/** Postgres's packing of a type's modifiers. */
export function typeModifier({ dataType }: Column): number {
  const [first, second] = dataType.type === 'named' ? dataType.modifiers : [];
  if (first === undefined) return -1;
  const name = asBuiltinType(dataType)?.name;
  if (name === 'numeric') return second === undefined ? -1 : ((39 << 16) | second) + 4;
  return name === 'varchar' || name === 'bpchar' ? first + 4 : first;
}
