import {
  canonicalDataType,
  canonicalExpression,
  canonicalQuery,
  mentionedIdentifiers,
  parseStatement,
  postgresQuery,
  printName,
  queryDependencies,
  queryReferences,
  renameConflict,
  renameInQuery,
  renameSchemaInQuery,
  retargetQuery,
  selectsStar,
  storedQuery,
} from '../../../core/sql';
import { QUERIES } from './corpus';

const whole = ({ parts }) =>
  /^mz_/.test(parts[0]) ? undefined : [...['d', 's'].slice(0, 3 - parts.length), ...parts];
const compared = (sql) => canonicalQuery(retargetQuery(sql, whole));
const stored = (sql) =>
  storedQuery(sql, {
    relation: (name) => ({ ...name, parts: whole(name), id: 'u1' }),
    type: canonicalDataType,
  });

describe('comparing', () => {
  test.each([
    ['select count(*) n from t -- all', 'SELECT "pg_catalog"."count"(*) AS "n" FROM [u1 AS "d"."s"."t"]'],
    ['select cast(a + 1 as integer)', 'SELECT ("a" + 1)::[s20 AS "pg_catalog"."int4"]'],
    ['select cast(-1 as text)', 'SELECT (-1)::[s46 AS "pg_catalog"."text"]'],
    [
      "select date '2030-01-01', xs::int[]",
      `SELECT '2030-01-01'::[s14 AS "pg_catalog"."date"], "xs"::[s21 AS "pg_catalog"."_int4"]`,
    ],
    [
      'select extract(YEAR from d), mz_now()',
      `SELECT "pg_catalog"."extract"('year', "d"), "mz_catalog"."mz_now"()`,
    ],
    [
      "select trim(both 'x' from s), d at time zone 'UTC'",
      `SELECT "pg_catalog"."btrim"("s", 'x'), "pg_catalog"."timezone"('UTC', "d")`,
    ],
    ['select id from mz_tables;', 'SELECT "id" FROM [s461 AS "mz_catalog"."mz_tables"]'],
    [
      '(select t.a from t inner join u on a != b) limit all',
      'SELECT "t"."a" FROM [u1 AS "d"."s"."t"] JOIN [u2 AS "d"."s"."u" VERSION 0] ON "a" <> "b"',
    ],
    ['select null::mood list', 'SELECT NULL::[u9 AS "d"."s"."mood"] list'],
  ])('%s is the same once stored', (authored, asStored) => {
    expect(compared(authored)).toBe(compared(asStored));
  });

  test.each(QUERIES)('storing does not change %s', (query) => {
    expect(compared(stored(query))).toBe(compared(query));
  });

  test.each(QUERIES)('what is remembered from a retargeting is what a fresh parse says of %s', (query) => {
    const answers = (sql) => [canonicalQuery(sql), queryDependencies(sql)];
    const moves = [whole, ({ parts }) => ['d', 's', `${parts.at(-1)}_next`], () => ['t']];
    for (const sql of [query, stored(query)]) {
      for (const move of moves) {
        const moved = retargetQuery(parseStatement(`CREATE VIEW v AS ${sql}`).query, move);
        expect(answers(moved)).toEqual(answers(`${moved} `));
        expect(moved).toBe(retargetQuery(`${sql} `, move).trimEnd());
      }
    }
  });

  test.each([
    ['a + b * c', '(a + b) * c'],
    ['a OR b AND c', '(a OR b) AND c'],
    ['NOT a IS NULL', '(NOT a) IS NULL'],
    ['-a::text', '(-a)::text'],
    ['a.b', '(a).b'],
    ['xs[1][2]', '(xs[1])[2]'],
    ['a', '"A"'],
    ["'a'", "'A'"],
    ['1', '1.0'],
    ['9007199254740992', '9007199254740993'],
    ['a::numeric(9, 2)', 'a::numeric(9, 3)'],
    ['a::char', 'a::"char"'],
    ["interval '1' day", "interval '1' hour"],
    ['count(a)', 'count(DISTINCT a)'],
    ['count(a)', 'mine.count(a)'],
    ['sum(a) OVER (ORDER BY b)', 'sum(a) OVER (ORDER BY b DESC)'],
    [`${'a'.repeat(63)}b`, `${'a'.repeat(63)}c`],
    ['(SELECT 1 UNION SELECT 1)', '(SELECT 1 UNION ALL SELECT 1)'],
    ['(TABLE a EXCEPT TABLE b EXCEPT TABLE c)', '(TABLE a EXCEPT (TABLE b EXCEPT TABLE c))'],
    ['(SELECT 1 OPTIONS (EXPECTED GROUP SIZE 1))', '(SELECT 1 OPTIONS (EXPECTED GROUP SIZE 2))'],
    [
      '(WITH mz_roles AS (SELECT 1) TABLE mz_roles)',
      '(WITH mz_roles AS (SELECT 1) TABLE mz_catalog.mz_roles)',
    ],
  ])('%s differs from %s', (before, after) => {
    expect(canonicalExpression(before)).not.toBe(canonicalExpression(after));
  });
});

test.each([
  ['WITH t AS (SELECT * FROM t), u AS (TABLE t) SELECT * FROM u, s.u', ['t', 's.u']],
  ['SELECT (WITH a AS (SELECT 1) TABLE a) FROM a', ['a']],
  ['WITH MUTUALLY RECURSIVE a (n mood) AS (TABLE b), b (n int) AS (TABLE c) TABLE a', ['c', 'mood']],
  [
    'SELECT 1::text FROM generate_series(1, (SELECT max(n) FROM a)) WHERE EXISTS (TABLE b) AND x IN (TABLE a)',
    ['a', 'b'],
  ],
])('%s refers to %j', (sql, names) => {
  expect(queryReferences(sql).map(({ parts }) => parts.join('.'))).toEqual(names);
});

describe('retargeting', () => {
  const next = ({ parts }) => (parts.at(-1) === 'orders' ? ['d', 's', 'next'] : undefined);

  test.each([
    [
      "select 'é', orders.id /* kept */ from orders order by orders.id",
      "select 'é', next.id /* kept */ from d.s.next order by next.id",
    ],
    ['select s.orders.* from s.orders', 'select s.next.* from d.s.next'],
    ['select orders.id from orders orders', 'select orders.id from d.s.next orders'],
    [
      'select (select orders.id from items orders) from orders',
      'select (select orders.id from items orders) from d.s.next',
    ],
    ['select (select orders.id from items) from orders', 'select (select next.id from items) from d.s.next'],
    [
      'with orders as (table orders) select orders.id from orders',
      'with orders as (table d.s.next) select orders.id from orders',
    ],
    [
      'select to_jsonb(orders), orders.id from orders',
      'select to_jsonb(orders), orders.id from d.s.next AS orders',
    ],
    ['select orders.id from orders, items next', 'select orders.id from d.s.next AS orders, items next'],
    ['select 1 from"orders"o', 'select 1 from d.s.next o'],
    [
      'SELECT 1::[s20 AS "pg_catalog"."int4"] FROM [u1 AS "d"."s"."If"]',
      'SELECT 1::pg_catalog.int4 FROM d.s."If"',
    ],
  ])('%s', (sql, retargeted) => {
    expect(retargetQuery(sql, next)).toBe(retargeted);
  });

  test("the server's rename undoes it", () => {
    const sql = 'SELECT orders.id FROM orders JOIN items USING (id)';
    expect(renameInQuery(stored(retargetQuery(sql, next)), ['d', 's', 'next'], 'orders')).toBe(stored(sql));
  });
});

describe('renaming', () => {
  test.each([
    ['SELECT t.a FROM d.s.t', undefined],
    ['SELECT s.t.a FROM d.s.t, d.other.t', undefined],
    ['SELECT t FROM d.s.t', '"t" potentially used ambiguously as item and column'],
    ['SELECT 1 AS t FROM d.s.t', '"t" potentially used ambiguously as item and alias or column'],
    [
      'WITH t AS (TABLE d.s.t) TABLE t',
      '"t" potentially used ambiguously as item and database, schema, or function',
    ],
    ['SELECT t.a FROM d.s.t, d.other.t o', '"t" is not sufficiently qualified to support renaming'],
    [
      'SELECT u FROM d.s.t',
      'found reference to "u"; cannot rename "t" to any identity used in any existing view definitions',
    ],
  ])('t to u in %s', (sql, conflict) => {
    expect(renameConflict(sql, ['d', 's', 't'], 'u')).toBe(conflict);
  });

  test('a namesake in another schema is left alone', () => {
    expect(renameInQuery(stored('SELECT s.t.a FROM t, o.t'), ['d', 's', 't'], 'u')).toBe(
      stored('SELECT s.u.a FROM u, o.t'),
    );
  });

  test('a schema is renamed only where its database is named', () => {
    expect(renameSchemaInQuery(stored('SELECT d.s.t.a FROM t'), ['d', 's'], 'z')).toBe(
      stored('SELECT d.z.t.a FROM z.t'),
    );
    expect(() => renameSchemaInQuery(stored('SELECT s.t.a FROM t'), ['d', 's'], 'z')).toThrow(
      'ambiguous reference to schema named s',
    );
  });
});

test('what a query mentions', () => {
  expect(
    [...mentionedIdentifiers("SELECT (o.a).b AS c, 'd' FROM t o JOIN u USING (e)")].sort().join(''),
  ).toBe('abceotu');
  expect(
    ['SELECT * FROM t', 'SELECT t.* FROM t', 'TABLE t', 'SELECT count(*), a * b FROM t'].map(selectsStar),
  ).toEqual([true, true, true, false]);
});

test("translation to Postgres's dialect", () => {
  const names = { relation: ({ parts }) => printName(['pg', parts.at(-1)]), type: () => 'text' };
  const sql =
    "SELECT -1::string, d.s.t.user, LIST[1], position('a' IN b), current_timestamp FROM d.s.t OPTIONS (EXPECTED GROUP SIZE 1)";
  expect(postgresQuery(sql, names).trim()).toBe(
    `SELECT CAST(-1 AS text), "t"."user", mz_list(ARRAY[1]), position(('a') IN ("b")), current_timestamp FROM pg.t AS "t"`,
  );
});
