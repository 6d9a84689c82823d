import type { Catalog } from '../catalog/catalog';
import { isRelation, queryOf } from '../catalog/definition';
import type { EntryOf, ItemEntry, ItemType } from '../catalog/entries';
import { qualifiedName } from '../catalog/names';
import { findBuiltinType } from '../catalog/types';
import type { SystemRow } from '../engine/engine';
import { columnTypeOid, typeLabel, typeModifier } from './item-facts';
import { defineRelations, each, eachAfresh, eachItem } from './relation';
import type { Definitions, Derive, Rows } from './relation';

const RELATION_KINDS: Partial<Record<ItemType, readonly [letter: string, words?: string]>> = {
  table: ['r', 'BASE TABLE'],
  source: ['r', 'SOURCE'],
  view: ['v', 'VIEW'],
  'materialized-view': ['m', 'MATERIALIZED VIEW'],
  index: ['i'],
};

const PG_CLASS_OID = 1259;

/** What drivers and tools ask of Postgres's own catalog. */
export const PG_CATALOG = defineRelations('pg_catalog', 600, {
  pg_database: [
    'oid oid, datname, datdba oid, encoding int4, datistemplate bool, datallowconn bool, datcollate, datctype, datacl _text?',
    each('database', ({ oid, name, owner }, catalog) => ({
      oid,
      datname: name,
      datdba: roleOid(catalog, owner),
      encoding: 6,
      datistemplate: false,
      datallowconn: true,
      datcollate: 'C',
      datctype: 'C',
    })),
  ],
  pg_namespace: [
    'oid oid, nspname, nspowner oid, nspacl _text?',
    inDatabase('schema', ({ oid, name, owner }, catalog) => ({
      oid,
      nspname: name,
      nspowner: roleOid(catalog, owner),
    })),
  ],
  pg_class: [
    'oid oid, relname, relnamespace oid, reloftype oid, relowner oid, relam oid, reltablespace oid, reltuples float4, reltoastrelid oid, relhasindex bool, relpersistence, ' +
      'relkind, relnatts int2, relchecks int2, relhasrules bool, relhastriggers bool, relhassubclass bool, relrowsecurity bool, relforcerowsecurity bool, relreplident, ' +
      'relispartition bool, relhasoids bool, reloptions _text?',
    inDatabase('item', (item, catalog) => {
      const [relkind] = RELATION_KINDS[item.type] ?? [];
      const schema = catalog.find('schema', item.schemaId);
      if (!relkind || !schema) return undefined;
      return {
        ...constant('reloftype relam reltablespace reltoastrelid relchecks', 0),
        ...constant(
          'relhasrules relhastriggers relhassubclass relrowsecurity relforcerowsecurity relispartition relhasoids',
          false,
        ),
        oid: item.oid,
        relname: item.name,
        relnamespace: schema.oid,
        relowner: roleOid(catalog, item.owner),
        reltuples: -1,
        relhasindex: catalog.dependents(item.id).some(({ type }) => type === 'index'),
        relpersistence: 'p',
        relkind,
        relnatts: item.columns.length,
        relreplident: 'd',
      };
    }),
  ],
  pg_attribute: [
    'attrelid oid, attname, atttypid oid, attlen int2, attnum int2, atttypmod int4, attnotnull bool, atthasdef bool, attidentity, attisdropped bool, attgenerated, attcollation oid',
    inDatabase('item', (item, catalog) =>
      (isRelation(item) ? item.columns : []).map((column, index) => ({
        attrelid: item.oid,
        attname: column.name,
        atttypid: columnTypeOid(catalog, column),
        attlen: -1,
        attnum: index + 1,
        atttypmod: typeModifier(column),
        attnotnull: column.notNull,
        atthasdef: column.default !== undefined,
        ...constant('attidentity attgenerated', ''),
        attisdropped: false,
        attcollation: 0,
      })),
    ),
  ],
  pg_type: [
    'oid oid, typname, typnamespace oid, typowner oid, typlen int2?, typtype, typcategory?, typdelim, typrelid oid, typelem oid, typarray oid, typnotnull bool, typbasetype oid, typtypmod int4, typcollation oid, typdefault?',
    eachItem('type', (item, catalog) => {
      const builtin = findBuiltinType(item.oid);
      return {
        ...constant('typrelid typbasetype typcollation', 0),
        oid: item.oid,
        typname: item.name,
        typnamespace: catalog.get('schema', item.schemaId).oid,
        typowner: roleOid(catalog, item.owner),
        typtype: builtin ? 'b' : 'c',
        typcategory: builtin?.category[0]?.toUpperCase() ?? 'U',
        typdelim: ',',
        typelem: findBuiltinType(builtin?.element ?? '')?.oid ?? 0,
        typarray: (builtin && findBuiltinType(`_${builtin.name}`)?.oid) ?? 0,
        typnotnull: false,
        typtypmod: -1,
      };
    }),
  ],
  pg_description: [
    'objoid oid, classoid oid?, objsubid int4, description',
    each('comment', ({ on, column = 0, text }, catalog) => {
      const entry = catalog.byKey(on);
      return (
        entry?.kind === 'item' && {
          objoid: entry.oid,
          classoid: PG_CLASS_OID,
          objsubid: column,
          description: text,
        }
      );
    }),
  ],
  pg_roles: [
    'rolname, rolsuper bool?, rolinherit bool, rolcreaterole bool?, rolcreatedb bool?, rolcanlogin bool, rolreplication bool, rolconnlimit int4, rolpassword, rolvaliduntil timestamptz?, rolbypassrls bool, rolconfig _text?, oid oid',
    eachAfresh('role', ({ id, oid, name, superuser, inherit, login = false }, catalog) => {
      const held = catalog.find('system-privilege', id)?.privileges ?? '';
      const powers = {
        rolsuper: superuser,
        rolcreaterole: held.includes('R'),
        rolcreatedb: held.includes('B'),
        rolcanlogin: login,
      };
      return {
        oid,
        rolname: name,
        rolinherit: inherit,
        ...powers,
        rolconnlimit: -1,
        rolpassword: '********',
        ...constant('rolreplication rolbypassrls', false),
      };
    }),
  ],
  pg_auth_members: [
    'roleid oid, member oid, grantor oid, admin_option bool',
    each('role', ({ oid, memberOf }, catalog) =>
      memberOf.map(({ role, grantor }) => ({
        roleid: roleOid(catalog, role),
        member: oid,
        grantor: roleOid(catalog, grantor),
        admin_option: false,
      })),
    ),
  ],
  pg_tables: [
    'schemaname?, tablename, tableowner',
    inDatabase(
      'item',
      (item, catalog) =>
        RELATION_KINDS[item.type]?.[0] === 'r' && {
          schemaname: qualifiedName(catalog, item).at(-2),
          tablename: item.name,
          tableowner: catalog.get('role', item.owner).name,
        },
    ),
  ],
  pg_views: views('view', 'view'),
  pg_matviews: views('materialized-view', 'matview'),

  // Empty, and here because psql joins them to describe a table.
  pg_attrdef: ['oid oid?, adrelid oid, adnum int8, adbin, adsrc'],
  pg_collation: ['oid oid, collname, collnamespace oid'],
  pg_index: [
    'indexrelid oid, indrelid oid, indisunique bool, indisprimary bool, indisclustered bool, indisvalid bool, indisreplident bool',
  ],
  pg_constraint: [
    'oid oid, conname, connamespace oid, contype, condeferrable bool, condeferred bool, conrelid oid, conindid oid, confrelid oid',
  ],
  pg_inherits: ['inhrelid oid, inhparent oid, inhseqno int4, inhdetachpending bool'],
  pg_policy: [
    'oid oid, polname, polrelid oid, polcmd, polpermissive bool, polroles _oid, polqual, polwithcheck',
  ],
});

const TABLE = 'table_catalog, table_schema, table_name';

export const INFORMATION_SCHEMA = defineRelations('information_schema', 800, {
  schemata: [
    'catalog_name, schema_name',
    inDatabase('schema', ({ name, databaseId }, catalog) => ({
      catalog_name: databaseName(catalog, databaseId),
      schema_name: name,
    })),
  ],
  tables: [
    `${TABLE}, table_type`,
    inDatabase(
      'item',
      (item, catalog) =>
        isRelation(item) && { ...tableName(catalog, item), table_type: RELATION_KINDS[item.type]?.[1] },
    ),
  ],
  views: [
    `${TABLE}, view_definition`,
    inDatabase(
      'item',
      (item, catalog) =>
        item.type === 'view' && { ...tableName(catalog, item), view_definition: `${queryOf(item) ?? ''};` },
    ),
  ],
  columns: [
    `${TABLE}, column_name, ordinal_position int8, column_default?, is_nullable, data_type, character_maximum_length int4?, numeric_precision int4?, numeric_scale int4?`,
    inDatabase('item', (item, catalog) =>
      (isRelation(item) ? item.columns : []).map((column, index) => ({
        ...tableName(catalog, item),
        column_name: column.name,
        ordinal_position: index + 1,
        column_default: column.default,
        is_nullable: column.notNull ? 'NO' : 'YES',
        data_type: typeLabel(column.dataType),
      })),
    ),
  ],
});

/** As in Postgres, a session sees these rows only for its own database and the system's schemas. */
function inDatabase<K extends 'item' | 'schema'>(kind: K, derive: Derive<EntryOf<K>>): Rows {
  return eachAfresh(kind, (entry, catalog) => {
    const held: EntryOf<'item' | 'schema'> = entry;
    const schema = held.kind === 'item' ? catalog.find('schema', held.schemaId) : held;
    return [derive(entry, catalog) || []]
      .flat()
      .map((row) => ({ ...row, onlyInDatabase: schema?.databaseId }));
  });
}

function constant(columns: string, value: SystemRow[string]): SystemRow {
  return Object.fromEntries(columns.split(' ').map((column) => [column, value]));
}

function roleOid(catalog: Catalog, id: string): number {
  return catalog.get('role', id).oid;
}

function databaseName(catalog: Catalog, id = ''): string {
  return catalog.find('database', id)?.name ?? 'materialize';
}

function tableName(catalog: Catalog, item: ItemEntry): SystemRow {
  const schema = catalog.find('schema', item.schemaId);
  return {
    table_catalog: databaseName(catalog, schema?.databaseId),
    table_schema: schema?.name ?? 'mz_temp',
    table_name: item.name,
  };
}

function views(type: ItemType, prefix: string): Definitions[string] {
  return [
    `schemaname?, ${prefix}name, ${prefix}owner oid, definition`,
    inDatabase(
      'item',
      (item, catalog) =>
        item.type === type && {
          schemaname: qualifiedName(catalog, item).at(-2),
          [`${prefix}name`]: item.name,
          [`${prefix}owner`]: roleOid(catalog, item.owner),
          definition: `${queryOf(item) ?? ''};`,
        },
    ),
  ];
}
