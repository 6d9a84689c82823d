import { tempFolder } from '../support/folders';

const table = (name: string) => `
  ${name}:
    columns: { id: integer not null, note: varchar(40), extra: varchar(40) }
    primary_key: [id]`;

const TABLES = ['public.orders', 'public.items', 'public.refunds', 'shop.users', 'dbo.stock'];

/** One folder of fixtures for every host that these tests name. */
export function fixtureUpstreams(moreTables: string[] = []) {
  const tables = [...TABLES, ...moreTables];
  const folder = tempFolder({
    'upstream.yml': `version: 1\ntables:${tables.map(table).join('')}\ntopics:\n  events: { partitions: 1 }\n`,
    'topics/clicks.jsonl': '{"key": "ann", "value": {"page": "/"}}\n',
    ...Object.fromEntries(tables.map((name) => [`tables/${name}.csv`, 'id,note,extra\n1,one,x\n2,two,y\n'])),
  });
  const hosts = ['pg', 'pg2', 'mysql', 'mssql', 'kafka', 'registry'];
  return Object.fromEntries(
    hosts.flatMap((host) => [`${host}.example.com`, `${host}.test`]).map((host) => [host, folder]),
  );
}
