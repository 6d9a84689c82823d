import {
  itemNames,
  mapItemNames,
  parseName,
  parseStatement,
  parseStatements,
  Sensitive,
  splitStatements,
} from '../../../core/sql';

const item = (...parts) => ({ type: 'item', parts });
const string = (value) => ({ type: 'string', value });

test.each([
  [
    'create source s in cluster c from mysql connection my (ignore columns (t.a)) for tables (db.t as "T")',
    {
      type: 'create-source',
      name: ['s'],
      cluster: { name: 'c' },
      columnNames: [],
      ingestion: {
        connector: 'mysql',
        connection: item('my'),
        options: [
          { name: 'EXCLUDE COLUMNS', value: { type: 'list', values: [{ type: 'name', parts: ['t', 'a'] }] } },
        ],
      },
      decoding: { include: [] },
      for: { type: 'tables', tables: [{ reference: ['db', 't'], alias: ['T'] }] },
      withOptions: [],
    },
  ],
  [
    'CREATE MATERIALIZED VIEW m IN CLUSTER [u1] AS /* a */ SELECT é FROM t /* b */ AS OF 18446744073709551615;',
    {
      type: 'create-materialized-view',
      name: ['m'],
      columnNames: [],
      cluster: { id: 'u1' },
      withOptions: [],
      query: 'SELECT é FROM t',
      asOf: '18446744073709551615',
    },
  ],
  ["CREATE SECRET s AS 'a'\n'b'", { type: 'create-secret', name: ['s'], value: string('ab') }],
  [
    'ALTER SCHEMA d.a SWAP WITH b',
    { type: 'alter', kind: 'schema', name: ['d', 'a'], ifExists: false, action: { type: 'swap', with: 'b' } },
  ],
  ['DROP DATABASE d', { type: 'drop', kind: 'database', names: [['d']], ifExists: false, cascade: true }],
  [
    'DROP SCHEMA IF EXISTS a, b',
    { type: 'drop', kind: 'schema', names: [['a'], ['b']], ifExists: true, cascade: false },
  ],
  [
    'GRANT SELECT ON v TO PUBLIC',
    {
      type: 'grant',
      privileges: ['SELECT'],
      target: { type: 'objects', kind: 'table', names: [['v']] },
      roles: ['public'],
    },
  ],
  ['GRANT a TO b', { type: 'grant-role', roles: ['a'], members: ['b'] }],
  [
    "COMMENT ON COLUMN s.t.c IS ''",
    { type: 'comment', kind: 'column', name: ['s', 't'], column: 'c', comment: '' },
  ],
  [
    "SHOW SUBSOURCES ON s LIKE 'a'",
    { type: 'show-objects', kind: 'subsource', on: item('s'), filter: { like: 'a' } },
  ],
  ['SHOW CLUSTER', { type: 'show-variable', variable: 'cluster' }],
  ['SET SCHEMA a', { type: 'set', variable: 'search_path', value: ['a'], local: false }],
  ['SELECT 1 AS OF 2', { type: 'select', sql: 'SELECT 1', asOf: '2' }],
  ['DELETE FROM s.t;', { type: 'delete', table: item('s', 't'), sql: 'DELETE FROM s.t' }],
])('%s', (sql, tree) => {
  expect(parseStatement(sql)).toStrictEqual(tree);
});

test.each(['FOR TABLES ()', 'FOR NO TABLES'])('%s is read on request', (clause) => {
  const sql = `CREATE SOURCE s FROM LOAD GENERATOR AUCTION ${clause}`;
  expect(parseStatement(sql, { extensions: true }).for).toEqual({ type: 'none' });
});

test('a batch gives each statement its own text and place', () => {
  const batch = "; SELECT ';é' -- ;\n;; BEGIN";
  expect(parseStatements(batch).map(({ sql, offset }) => [sql, offset])).toEqual([
    ["SELECT ';é'", 2],
    ['BEGIN', 22],
  ]);
  expect(splitStatements(`${batch}; not sql /* ; /* ; */ ; */`)).toEqual(["SELECT ';é'", 'BEGIN', 'not sql']);
  expect(() => parseStatement(batch)).toThrow(expect.objectContaining({ offset: 22 }));
});

test('an error inside a subquery points at its own place', () => {
  const sql = "SELECT 'é' FROM (SELECT a FROM t WHERE) s";
  expect(() => parseStatement(sql)).toThrow(expect.objectContaining({ offset: sql.indexOf(')') }));
});

test('names fold unless quoted', () => {
  expect(parseName('Shop . "Raw.""x""".select')).toEqual(['shop', 'Raw."x"', 'select']);
  expect(() => parseName('a b')).toThrow('Expected end of name, found identifier "b"');
});

test('item names are found and replaced in any data, and secrets stay as they are', () => {
  const password = new Sensitive('hunter2');
  const data = {
    password,
    statement: parseStatement('CREATE CONNECTION c TO KAFKA (SSL KEY SECRET a, SSH TUNNEL b)'),
  };
  const moved = mapItemNames(data, ({ parts }) => item('db', ...parts));
  expect(itemNames(moved)).toEqual([item('db', 'a'), item('db', 'b')]);
  expect(moved.password).toBe(password);
});
