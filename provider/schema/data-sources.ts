import { z } from 'zod';
import { quoteIdentifier } from '../../core/sql';
import { IDENTITY, describe } from './define';
import type { DataSourceDescription, Query, Values } from './description';
import { computed, mark, text, texts } from './fields';
import { type Rule, needs } from './rules';
import { type Plain, mapValues, toPlain, toValues } from './values';

export interface Reading {
  readonly type: string;
  readonly summary: string;
  readonly attributes: z.ZodRawShape;
  readonly rules?: readonly Rule[];
  readonly read: (config: Plain, query: Query) => Promise<Plain>;
}

export function dataSource({ type, attributes, read, ...outline }: Reading): DataSourceDescription {
  const described = describe({
    ...outline,
    type: `materialize_${type}`,
    attributes: { ...attributes, ...IDENTITY },
  });
  return {
    ...described,
    async read(config: Values, query) {
      const plain = toPlain(described.block, config);
      return toValues(described.block, { ...plain, ...(await read(plain, query)) });
    },
  };
}

/** A SQL expression, which is text unless its type is given. */
type Column = string | readonly [string, z.ZodType];

export interface Listing {
  readonly type: string;
  /** The attribute that holds the list. */
  readonly list: string;
  readonly columns: Readonly<Record<string, Column>>;
  readonly from: string;
  /** Each attribute that narrows the list: its field, and the condition up to its value. */
  readonly filters?: Readonly<Record<string, readonly [z.ZodType, string]>>;
  readonly order?: string;
}

const sqlOf = (column: Column): string => (typeof column === 'string' ? `${column}::text` : column[0]);

/** A data source that is one query of the catalog. */
export function listing({
  type,
  list,
  columns,
  from,
  filters = {},
  order = 'o.name, o.id',
}: Listing): DataSourceDescription {
  const row = z.object(mapValues(columns, (column) => (typeof column === 'string' ? z.string() : column[1])));
  const fields = Object.entries(columns).map(([name, column]) => `'${name}', ${sqlOf(column)}`);
  const noun = list.replaceAll('_', ' ');
  return dataSource({
    type,
    summary: `Lists ${noun}.`,
    attributes: {
      ...mapValues(filters, ([field]) => field),
      [list]: computed(mark(z.array(row), { description: `The ${noun}.` })),
    },
    rules: 'schema_name' in filters ? [needs('schema_name', 'database_name')] : [],
    async read(config, query) {
      const used = Object.entries(filters).filter(
        ([name]) => config[name] !== undefined && config[name] !== '',
      );
      const conditions = ['true', ...used.map(([, [, condition]], index) => `${condition} $${index + 1}`)];
      const rows = await query(
        `SELECT jsonb_build_object(${fields.join(', ')})::text AS entry FROM ${from} WHERE ${conditions.join(' AND ')} ORDER BY ${order}`,
        used.map(([name]) => config[name]),
      );
      return { [list]: rows.map(({ entry }): unknown => JSON.parse(String(entry))) };
    },
  });
}

const onlyValue = (rows: readonly Plain[]): unknown => Object.values(rows[0] ?? {})[0];

const current = (variable: string): DataSourceDescription =>
  dataSource({
    type: `current_${variable}`,
    summary: `The session's ${variable}.`,
    attributes: { name: computed(text('Its name.')) },
    read: async (_, query) => ({ name: onlyValue(await query(`SHOW ${variable}`)) }),
  });

const parameter = z.object({ name: z.string(), setting: z.string(), description: z.string() });

/** The data sources that are not listings of the catalog. */
export const SESSION_DATA_SOURCES = [
  current('cluster'),
  current('database'),
  dataSource({
    type: 'egress_ips',
    summary: 'The addresses that the server connects to upstreams from.',
    attributes: { egress_ips: computed(texts('The addresses.')) },
    async read(_, query) {
      const rows = await query('SELECT egress_ip FROM mz_catalog.mz_egress_ips ORDER BY egress_ip');
      return { egress_ips: rows.map((row) => row.egress_ip) };
    },
  }),
  dataSource({
    type: 'system_parameter',
    summary: 'Lists configuration parameters, with the values that the session sees.',
    attributes: {
      name: text('Only this one.').optional(),
      parameters: computed(mark(z.array(parameter), { description: 'The parameters.' })),
    },
    async read({ name }, query) {
      if (typeof name !== 'string' || name === '') return { parameters: await query('SHOW ALL') };
      return {
        parameters: [
          { name, setting: onlyValue(await query(`SHOW ${quoteIdentifier(name)}`)), description: '' },
        ],
      };
    },
  }),
];
