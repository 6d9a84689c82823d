import type { Column, DataType } from '../../core/sql';
import type { DatabaseConnector } from './upstream';

export function builtin(name: string, ...modifiers: number[]): DataType {
  const schema = /^(uint\d|mz_)/.test(name) ? 'mz_catalog' : 'pg_catalog';
  return { type: 'named', name: { type: 'item', parts: [schema, name] }, modifiers };
}

export function isBuiltin(dataType: DataType, name: string): boolean {
  return dataType.type === 'named' && dataType.name.parts.at(-1) === name;
}

export function required(name: string, type: string): Column {
  return { name, dataType: builtin(type), notNull: true };
}

export function nullable(name: string, type: string): Column {
  return { name, dataType: builtin(type), notNull: false };
}

/** Each Materialize type, with the upstream's names for it. */
type Spellings = Readonly<Record<string, readonly string[]>>;

const SAME_IN_POSTGRES = [
  ...['bytea', 'date', 'interval', 'text', 'uuid', 'name', 'oid', 'regclass', 'regproc', 'regtype'],
  ...['int2vector', 'int4range', 'int8range', 'daterange', 'numrange', 'tsrange', 'tstzrange'],
];

const SPELLINGS: Record<DatabaseConnector, Spellings> = {
  postgres: {
    ...Object.fromEntries(SAME_IN_POSTGRES.map((name) => [name, [name]])),
    bool: ['bool', 'boolean'],
    int2: ['int2', 'smallint', 'smallserial'],
    int4: ['int4', 'int', 'integer', 'serial'],
    int8: ['int8', 'bigint', 'bigserial'],
    float4: ['float4', 'real'],
    float8: ['float8', 'float', 'double precision'],
    numeric: ['numeric', 'decimal'],
    char: ['"char"'],
    bpchar: ['bpchar', 'char', 'character'],
    varchar: ['varchar', 'character varying'],
    jsonb: ['json', 'jsonb'],
    time: ['time', 'time without time zone'],
    timestamp: ['timestamp', 'timestamp without time zone'],
    timestamptz: ['timestamptz', 'timestamp with time zone'],
  },
  mysql: {
    int2: ['tinyint', 'smallint', 'bool', 'boolean'],
    int4: ['mediumint', 'int', 'integer'],
    int8: ['bigint'],
    uint2: ['tinyint unsigned', 'smallint unsigned'],
    uint4: ['mediumint unsigned', 'int unsigned', 'integer unsigned'],
    uint8: ['bigint unsigned', 'serial', 'bit'],
    float4: ['float'],
    float8: ['double', 'double precision', 'real'],
    numeric: ['numeric', 'decimal'],
    bpchar: ['char'],
    varchar: ['varchar'],
    text: ['tinytext', 'text', 'mediumtext', 'longtext'],
    bytea: ['binary', 'varbinary', 'tinyblob', 'blob', 'mediumblob', 'longblob'],
    jsonb: ['json'],
    date: ['date'],
    time: ['time'],
    timestamp: ['datetime', 'timestamp'],
  },
  'sql-server': {
    bool: ['bit'],
    int2: ['tinyint', 'smallint'],
    int4: ['int', 'integer'],
    int8: ['bigint'],
    float4: ['real'],
    float8: ['float', 'double precision'],
    numeric: ['numeric', 'decimal', 'money', 'smallmoney'],
    bpchar: ['char'],
    varchar: ['varchar'],
    text: ['nchar', 'nvarchar', 'sysname', 'xml'],
    bytea: ['binary', 'varbinary'],
    uuid: ['uniqueidentifier'],
    date: ['date'],
    time: ['time'],
    timestamp: ['smalldatetime', 'datetime', 'datetime2'],
    timestamptz: ['datetimeoffset'],
  },
};

const KEEPS_MODIFIERS = new Set(['numeric', 'bpchar', 'varchar']);

/** The type that Materialize gives a column declared as, say, `character varying(10)[]`. */
export function materializeType(connector: DatabaseConnector, declared: string): DataType | undefined {
  const element = declared.replace(/(\s*\[\d*\])+$/, '');
  if (element !== declared) {
    const dataType = connector === 'postgres' ? materializeType(connector, element) : undefined;
    return dataType && { type: 'array', element: dataType };
  }
  const spelling = declared
    .toLowerCase()
    .replace(/\(.*\)/, ' ')
    .replace(/^interval .*/, 'interval')
    .replace(/\s+/g, ' ')
    .trim();
  const name = Object.entries(SPELLINGS[connector]).find(([, names]) => names.includes(spelling))?.[0];
  if (name === undefined) return undefined;
  const modifiers = /\(([\d\s,]+)\)/.exec(declared)?.[1]?.split(',').map(Number) ?? [];
  return builtin(name, ...(KEEPS_MODIFIERS.has(name) ? modifiers : []));
}
