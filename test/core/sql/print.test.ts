import fc from 'fast-check';
import {
  canonicalDataType,
  parseDataType,
  parseStatement,
  printDataType,
  printName,
  printStatement,
  Sensitive,
} from '../../../core/sql';
import { SEED } from '../../support/tools';
import { KEYWORDS } from '../../../core/sql/keywords';
import { officialParserError } from '../../support/official-parser';
import { CREATES } from './corpus';

const reprint = (sql, how?) => printStatement(parseStatement(sql), how);

test.each(CREATES)('round trip: %s', (sql) => {
  expect(parseStatement(reprint(sql))).toStrictEqual(parseStatement(sql));
  const stored = reprint(sql, { style: 'stored' });
  expect(reprint(stored, { style: 'stored' })).toBe(stored);
  expect(reprint(reprint(sql, { style: 'pretty' }), { style: 'stored' })).toBe(stored);
});

test.each([
  `CREATE SOURCE "d"."s"."pg" IN CLUSTER [u1] FROM POSTGRES CONNECTION [u2 AS "d"."s"."c"] (PUBLICATION = 'p', TEXT COLUMNS = ("a"."b"."c"), DETAILS = '0a') EXPOSE PROGRESS AS [u3 AS "d"."s"."pg_progress"]`,
  `CREATE SUBSOURCE "d"."s"."t" ("id" [s32 AS "pg_catalog"."numeric"](9, 2) NOT NULL, CONSTRAINT "t_pkey" PRIMARY KEY ("id")) OF SOURCE [u4 AS "d"."s"."pg"] WITH (EXTERNAL REFERENCE = "a"."b"."t", DETAILS = '0b')`,
  `CREATE TABLE "d"."s"."t" FROM SOURCE [u7 AS "d"."s"."k"] (REFERENCE = "web.clicks") FORMAT JSON ENVELOPE UPSERT (VALUE DECODING ERRORS = (INLINE))`,
  `CREATE MATERIALIZED VIEW "d"."s"."m" IN CLUSTER [u1] WITH (REFRESH = ON COMMIT) AS SELECT "pg_catalog"."count"(*) FROM [u1 AS "d"."s"."t"] AS OF 17`,
])('stored SQL prints as itself: %s', (sql) => {
  expect(reprint(sql, { style: 'stored' })).toBe(sql);
});

test('the readable style keeps a query as written, less a comment that would swallow the rest', () => {
  const view = {
    ...parseStatement('CREATE MATERIALIZED VIEW "m" AS SELECT 1 AS OF 2'),
    query: 'select\n  1 -- one',
  };
  expect(printStatement(view)).toBe('CREATE MATERIALIZED VIEW m AS select\n  1 AS OF 2');
});

test('the pretty style breaks what passes 100 columns', () => {
  const source =
    "CREATE SOURCE shop.public.orders_source IN CLUSTER ingest FROM POSTGRES CONNECTION pg (PUBLICATION 'p') FOR ALL TABLES";
  expect(reprint(source, { style: 'pretty' }).split('\n')).toEqual([
    'CREATE SOURCE shop.public.orders_source',
    'IN CLUSTER ingest',
    "FROM POSTGRES CONNECTION pg (PUBLICATION = 'p')",
    'FOR ALL TABLES',
  ]);
  const view =
    'create view shop.public.totals as select customer, sum(amount) from shop.public.orders group by customer limit 10';
  expect(reprint(view, { style: 'pretty' }).split('\n')).toEqual([
    'CREATE VIEW',
    '    shop.public.totals',
    '    AS SELECT customer, sum(amount) FROM shop.public.orders GROUP BY customer LIMIT 10',
  ]);
});

test('a sensitive value is printed only on request', () => {
  const value = { type: 'sensitive', value: new Sensitive("it's") };
  const secret = { type: 'create-secret', name: ['s'], value };
  const role = { type: 'create-role', name: ['r'], options: [{ name: 'PASSWORD', value }] };
  expect(printStatement(secret)).toBe("CREATE SECRET s AS '<sensitive>'");
  expect(printStatement(role)).toBe("CREATE ROLE r PASSWORD '<sensitive>'");
  expect(printStatement(secret, { reveal: true })).toBe("CREATE SECRET s AS 'it''s'");
});

test('redaction hides literals', () => {
  expect(reprint("CREATE VIEW v AS SELECT 1, 'a', true", { redact: true })).toBe(
    "CREATE VIEW v AS SELECT '<REDACTED>', '<REDACTED>', true",
  );
  expect(reprint("CREATE SECRET s AS 'a' || 'b'", { redact: true })).toBe("CREATE SECRET s AS '<REDACTED>'");
});

test('any name and any string come back as they went', () => {
  const text = fc.string({ unit: fc.constantFrom(...'aZ_ "\'\\.;$-/*\né😀[', '--', '$$', '${x}') });
  const name = text.filter((value) => !['', '.', '..'].includes(value));
  const property = fc.property(
    name,
    text,
    fc.constantFrom('readable', 'stored', 'pretty'),
    (id, value, style) => {
      const options = [
        { name: 'HOST', value: { type: 'string', value } },
        { name: 'PASSWORD', value: { type: 'secret', secret: { type: 'item', parts: [id] } } },
      ];
      const statement = {
        type: 'create-connection',
        name: [id, id],
        connectionType: 'POSTGRES',
        options,
        withOptions: [],
      };
      const sql = printStatement(statement, { style });
      expect(officialParserError(sql)).toBeUndefined();
      expect(parseStatement(sql)).toEqual(statement);
    },
  );
  fc.assert(property, { seed: SEED, numRuns: 300 });
});

test.each([
  'CREATE CLUSTER ? (SIZE ?)',
  'CREATE SINK ? FROM ? INTO KAFKA CONNECTION ? (TOPIC = ?)',
  'CREATE INDEX ? ON ? ()',
  'CREATE TABLE ? (? int, b ?)',
  'GRANT ? TO ?',
  'GRANT SELECT ON ? TO ?',
  'DROP CLUSTER ?',
  'SET cluster = ?',
])('every keyword can be a name in %s', (template) => {
  for (const name of [...KEYWORDS].map((keyword) => keyword.toLowerCase())) {
    const quoted = parseStatement(template.replaceAll('?', `"${name}"`));
    expect(parseStatement(template.replaceAll('?', printName([name])))).toEqual(quoted);
  }
});

test.each([
  ['integer', 'pg_catalog.int4'],
  ['[s20 AS "pg_catalog"."int4"]', 'pg_catalog.int4'],
  ['int[3][]', 'pg_catalog._int4'],
  ['decimal(10,2)[]', 'pg_catalog._numeric(10, 2)'],
  ['float(24)', 'pg_catalog.float4'],
  ['json', 'pg_catalog.jsonb'],
  ['char(2)', 'pg_catalog.bpchar(2)'],
  ['"char"', 'pg_catalog.char'],
  ['timestamp (3) with time zone', 'pg_catalog.timestamptz(3)'],
  ['pg_catalog.uint8', 'mz_catalog.uint8'],
  ['map[string => boolean list]', 'map[pg_catalog.text=>pg_catalog.bool list]'],
  ['[u1 AS d.s.text]', 'd.s.text'],
])('the type %s is %s', (written, canonical) => {
  expect(printDataType(canonicalDataType(parseDataType(written)))).toBe(canonical);
});
