import { parseUpstreamFlags, Upstreams, type Endpoint } from '../../../sandbox/upstream';
import { FixtureFolder } from '../../../sandbox/upstream/fixtures/folder';
import { fixtureRows, fixtureTables } from '../../../sandbox/upstream/fixtures/tables';
import { readTopic } from '../../../sandbox/upstream/fixtures/topics';
import { builtin, materializeType } from '../../../sandbox/upstream/types';
import { tempFolder } from '../../support/folders';

const endpoint: Endpoint = { connector: 'postgres', addresses: ['db:5432'], database: 'shop', user: 'u' };
const MANIFEST = 'tables:\n  s.t:\n    columns:\n      id: int\n      v: text[]\n    primary_key: [id]\n';

function read(files: Record<string, string | Buffer>) {
  const folder = new FixtureFolder(tempFolder({ 'upstream.yml': MANIFEST, 'topics/k.jsonl': '', ...files }));
  readTopic(folder, 'k');
  const [table] = fixtureTables(folder, endpoint);
  const columns = table.columns.map((column) => ({
    ...column,
    dataType: column.dataType ?? builtin('text'),
  }));
  return fixtureRows(folder, table, columns).map(({ row }) => row);
}

test.each([
  [
    'tables/s.t.csv',
    '\uFEFFv, id\r\n"{a}" , 1\r\n  \r\n ,2',
    [
      ['1', '{a}'],
      ['2', null],
    ],
  ],
  [
    'tables/s.t.jsonl',
    '\uFEFF{"id": 9007199254740993, "v": ["a\\"", null]}\r\n\r\n{"id": 2}',
    [
      ['9007199254740993', '{"a\\"",NULL}'],
      ['2', null],
    ],
  ],
])('%s is read as editors save it', (path, content, rows) => {
  expect(read({ [path]: content })).toEqual(rows);
});

test.each([
  ['upstream.yml', 'tables:\n  s.t:\n\tcolumns: {}', 'upstream.yml:3: Tabs'],
  ['upstream.yml', 'version: 2', 'upstream.yml:1: version: this version of headwater reads version 1'],
  ['upstream.yml', `${MANIFEST}    primary: [id]`, 'upstream.yml:7: tables.s.t.primary: Unrecognized key'],
  ['upstream.yml', `${MANIFEST}    unique: [[w]]`, 'upstream.yml:7: tables.s.t.unique: there is no column w'],
  [
    'upstream.yml',
    `${MANIFEST}publications:\n  p: [s.u]`,
    'upstream.yml:8: publications.p.0: there is no table s.u',
  ],
  ['upstream.yml', 'tables:\n  t: { columns: {} }', 'upstream.yml:2: tables.t: name it as schema.table'],
  ['tables/s.t.csv', 'id;v\n1;a', 's.t.csv:1: separate the columns with commas'],
  ['tables/s.t.csv', 'ID\n1', 's.t.csv:1: unknown column "ID"; expected id, v'],
  ['tables/s.t.csv', 'id,v\n1,\n2', 's.t.csv:3: expected 2 fields, found 1'],
  ['tables/s.t.csv', 'id,v\n,{}', 's.t.csv:2: column "id" may not be NULL'],
  ['tables/s.t.csv', 'id\n1\n1', /s\.t\.csv:3: the key \(id\) repeats that of .*s\.t\.csv:2/],
  ['tables/s.t.csv', Buffer.from([0x69, 0x64, 0x0a, 0xe9]), 's.t.csv as UTF-8 text'],
  ['tables/s.t.jsonl', '{"id": 1}\n[2]', 's.t.jsonl:2: expected a JSON object'],
  ['topics/k.jsonl', '{"value": 1}\n{"page": "/"}', 'k.jsonl:2: unknown field "page"'],
  ['topics/k.jsonl', '{"value": 1, "partition": 1}', 'k.jsonl:1: the topic has no partition 1'],
  ['topics/k.jsonl', '{"value": 1, "timestamp": "01/02/2026"}', 'k.jsonl:1: "01/02/2026" is neither'],
])('a fault in %s names its place (%#)', (path, content, message) => {
  expect(() => read({ [path]: content })).toThrow(message);
});

test.each([
  ['postgres', 'character varying(10)', builtin('varchar', 10)],
  ['postgres', 'timestamp(3) with time zone', builtin('timestamptz')],
  ['postgres', 'NUMERIC(10, 2)', builtin('numeric', 10, 2)],
  ['postgres', 'inet', undefined],
  ['mysql', 'int(11) unsigned', builtin('uint4')],
  ['mysql', "enum('a')", undefined],
  ['sql-server', 'bit', builtin('bool')],
] as const)('%s type %s', (connector, declared, expected) => {
  expect(materializeType(connector, declared)).toEqual(expected);
});

test('a publication holds the tables that it lists, and a host may be mapped with its port', async () => {
  const folder = tempFolder({
    'upstream.yml': `${MANIFEST}  s.u: { columns: {} }\npublications: { p: [s.t] }`,
  });
  const upstreams = new Upstreams(parseUpstreamFlags([`DB:5432=${folder}`]));
  expect((await upstreams.tables(endpoint, 'p')).map((table) => table.reference)).toEqual([
    ['shop', 's', 't'],
  ]);
  await expect(upstreams.tables(endpoint, 'q')).rejects.toThrow('publication "q" does not exist');
  await expect(upstreams.validate({ ...endpoint, addresses: ['db:5433'] })).rejects.toThrow(
    '--upstream db=TARGET',
  );
});

test('a bad --upstream says what it should be', () => {
  expect(() => parseUpstreamFlags(['db'])).toThrow('write HOST=TARGET');
  expect(() => parseUpstreamFlags([`db=${tempFolder()}/absent`])).toThrow(
    'is neither host:port nor a folder',
  );
});
