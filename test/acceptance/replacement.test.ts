import { acceptance } from './runner';
import { KAFKA, LEGACY, legacyClicks, REVENUE, sink, source, table, tableClicks, TABLES } from './shop';

const NARROW = source() + table('orders', 'WITH (EXCLUDE COLUMNS (note))') + table('items');
const READERS = ['spend', 'totals', 'totals_by_customer'];
const ATTACHED = `
  GRANT USAGE, CREATE ON SCHEMA public TO steward;
  GRANT SELECT ON orders TO bi;
  COMMENT ON TABLE orders IS 'every order';
  COMMENT ON COLUMN orders.total IS 'in cents';
  ALTER TABLE orders OWNER TO steward;
  CREATE INDEX by_id ON orders (id);`;
/** The name in the CTE's column list is one that headwater does not change. */
const SHADOWING =
  'CREATE VIEW big AS WITH o (id, orders) AS (SELECT id, total FROM orders) SELECT id FROM o WHERE orders > 10;';
const CHAIN = (a: string) =>
  `CREATE VIEW a AS SELECT ${a} AS n; CREATE VIEW b AS SELECT n FROM a; CREATE MATERIALIZED VIEW c AS SELECT n FROM b;`;
const withProgressTopic = (progress: string) =>
  tableClicks().replace('PLAINTEXT', `PLAINTEXT, PROGRESS TOPIC '${progress}'`);
const SOURCE_GOES = ['drops-data:items', 'drops-data:orders', 'drops-source:shop'];

acceptance('replacement', [
  {
    title: "changing one table's columns replaces that table alone, and its readers",
    before: TABLES + REVENUE,
    after: NARROW + REVENUE,
    hazards: ['drops-data:orders'],
    replaced: ['orders', ...READERS],
  },
  {
    title: 'a subsource is replaced by a subsource',
    before: LEGACY + REVENUE,
    after: NARROW + REVENUE,
    hazards: ['drops-data:orders'],
    replaced: ['orders', ...READERS],
    types: { orders: 'subsource' },
  },
  {
    title: 'a column is excluded and a view stops using it, in one change',
    before: `${TABLES} CREATE VIEW notes AS SELECT id, note FROM orders;`,
    after: `${NARROW} CREATE VIEW notes AS SELECT id FROM orders;`,
    hazards: ['drops-data:orders'],
    replaced: ['notes', 'orders'],
  },
  {
    title: 'a reader that selects * is said to change shape',
    before: `${NARROW} CREATE VIEW wide AS SELECT * FROM orders;`,
    after: `${TABLES} CREATE VIEW wide AS SELECT * FROM orders;`,
    hazards: ['drops-data:orders'],
    replaced: ['orders', 'wide'],
    notes: ['shape-changes:wide'],
  },
  {
    title: 'owner, grants, comments and indexes made by hand are there before the name moves',
    before: TABLES,
    byHand: `${ATTACHED} COMMENT ON COLUMN orders.note IS 'soon gone';`,
    after: NARROW,
    direct: NARROW + ATTACHED,
    hazards: ['drops-data:orders'],
    replaced: ['by_id', 'orders'],
    sql: [
      /^CREATE TABLE orders__hw_next FROM SOURCE shop/,
      'ALTER TABLE orders__hw_next OWNER TO steward',
      "COMMENT ON TABLE orders__hw_next IS 'every order'",
      'GRANT SELECT ON TABLE orders__hw_next TO bi',
      "COMMENT ON COLUMN orders__hw_next.total IS 'in cents'",
      /^CREATE INDEX by_id__hw_next IN CLUSTER quickstart ON orders__hw_next/,
      'ALTER TABLE orders RENAME TO orders__hw_old',
      'ALTER INDEX by_id RENAME TO by_id__hw_old',
      'ALTER TABLE orders__hw_next RENAME TO orders',
      'ALTER INDEX by_id__hw_next RENAME TO by_id',
      'DROP TABLE orders__hw_old',
    ],
  },
  {
    title: 'GRANT ALL on a view is carried over to its successor',
    before: 'CREATE VIEW open AS SELECT 1 AS n;',
    byHand: 'GRANT ALL ON open TO bi;',
    after: 'CREATE VIEW open AS SELECT 2 AS n;',
    direct: 'CREATE VIEW open AS SELECT 2 AS n; GRANT ALL ON open TO bi;',
    replaced: ['open'],
  },
  {
    title: 'a reader that nobody declares is rebuilt as it stands, with consent',
    before: TABLES,
    byHand: REVENUE,
    after: NARROW,
    direct: NARROW + REVENUE,
    hazards: ['drops-data:orders', 'rebuilds-undeclared:spend', 'rebuilds-undeclared:totals'],
    replaced: ['orders', ...READERS],
  },
  {
    title: 'readers that are not selected are rebuilt as they stand on the server',
    before: CHAIN('1'),
    after: CHAIN('2').replace('SELECT n FROM b', 'SELECT n + 1 AS n FROM b'),
    select: ['a'],
    direct: CHAIN('2'),
    replaced: ['a', 'b', 'c'],
  },
  {
    title: 'a new view on a replaced table takes its name in the same swap',
    before: TABLES,
    after: NARROW + REVENUE,
    hazards: ['drops-data:orders'],
    replaced: ['orders'],
  },
  {
    title: 'a reader that shadows the replaced name is interrupted, since the rename would be refused',
    before: TABLES + SHADOWING,
    after: NARROW + SHADOWING,
    hazards: ['drops-data:orders', 'interrupts:big'],
    replaced: ['big', 'orders'],
  },
  {
    title: 'what is interrupted comes back with all that was added by hand',
    before: TABLES + SHADOWING,
    byHand:
      'GRANT SELECT ON big TO bi; CREATE INDEX big_id ON big (id); CREATE VIEW top AS SELECT max(id) AS id FROM big;',
    after: NARROW + SHADOWING,
    direct: `${NARROW} ${SHADOWING} GRANT SELECT ON big TO bi; CREATE INDEX big_id ON big (id); CREATE VIEW top AS SELECT max(id) AS id FROM big;`,
    hazards: ['drops-data:orders', 'interrupts:big', 'interrupts:top', 'rebuilds-undeclared:top'],
    replaced: ['big', 'big_id', 'orders', 'top'],
  },
  {
    title: 'a view of two replaced inputs with one name is interrupted',
    before:
      'CREATE SCHEMA s; CREATE VIEW x AS SELECT 1 AS a; CREATE VIEW s.x AS SELECT 1 AS b; CREATE VIEW v AS SELECT a, b FROM x AS l, s.x AS r',
    after:
      'CREATE SCHEMA s; CREATE VIEW x AS SELECT 2 AS a; CREATE VIEW s.x AS SELECT 2 AS b; CREATE VIEW v AS SELECT a, b FROM x AS l, s.x AS r',
    hazards: ['interrupts:v'],
    replaced: ['s.x', 'v', 'x'],
  },
  {
    title: 'another publication replaces a source with tables',
    before: TABLES + REVENUE,
    after: TABLES.replace("'shop'", "'small'") + REVENUE,
    hazards: SOURCE_GOES,
    replaced: ['items', 'orders', 'shop', ...READERS],
  },
  {
    title: 'another publication replaces an old source, its progress and their readers',
    before: `${LEGACY} CREATE VIEW lag AS SELECT lsn FROM shop_progress;`,
    after: `${LEGACY.replace("'shop'", "'small'")} CREATE VIEW lag AS SELECT lsn FROM shop_progress;`,
    hazards: SOURCE_GOES,
    replaced: ['items', 'lag', 'orders', 'shop', 'shop_progress'],
    types: { orders: 'subsource', shop_progress: 'progress' },
  },
  {
    title: 'a connection edit that the server cannot make in place replaces its sources',
    before: withProgressTopic('one'),
    after: withProgressTopic('two'),
    hazards: ['drops-data:clicks', 'drops-source:feed'],
    replaced: ['broker', 'clicks', 'feed'],
  },
  {
    title: 'an old source that must be replaced anyway takes the declared form',
    before: LEGACY,
    after: TABLES.replace("'shop'", "'small'"),
    hazards: SOURCE_GOES,
    replaced: ['items', 'orders', 'shop', 'shop_progress'],
    types: { orders: 'table' },
  },
  {
    title: 'all tables of another publication are listed anew',
    before: source('FOR ALL TABLES'),
    after: source('FOR ALL TABLES', "PUBLICATION 'small'"),
    hazards: [...SOURCE_GOES, 'drops-data:refunds'],
    replaced: ['items', 'orders', 'shop', 'shop_progress'],
    dropped: ['refunds'],
  },
  {
    title: 'an export moves to another upstream table',
    before: `${source()} CREATE TABLE t FROM SOURCE shop (REFERENCE orders);`,
    after: `${source()} CREATE TABLE t FROM SOURCE shop (REFERENCE items);`,
    hazards: ['drops-data:t'],
    replaced: ['t'],
  },
  {
    title: 'an old Kafka source is its export, so another envelope replaces it',
    before: legacyClicks(),
    after: tableClicks('KEY FORMAT TEXT VALUE FORMAT JSON'),
    hazards: ['drops-data:clicks', 'drops-source:clicks'],
    replaced: ['clicks', 'clicks_progress'],
    types: { clicks: 'kafka' },
  },
  {
    title: 'a Kafka table that is upsert differs from one that appends',
    before: tableClicks(),
    after: tableClicks('KEY FORMAT TEXT VALUE FORMAT JSON'),
    hazards: ['drops-data:clicks'],
    replaced: ['clicks'],
  },
  {
    title: 'a sink follows its replaced input, with consent',
    before: KAFKA + TABLES + sink('items'),
    after:
      KAFKA + source() + table('orders') + table('items', 'WITH (TEXT COLUMNS (order_id))') + sink('items'),
    hazards: ['drops-data:items', 'sink-diverges:out'],
    replaced: ['items'],
  },
  {
    title: 'a sink is repointed before its old input goes',
    before: `${KAFKA} CREATE MATERIALIZED VIEW v1 AS SELECT 1 AS n; ${sink('v1')}`,
    after: `${KAFKA} CREATE MATERIALIZED VIEW v2 AS SELECT 2 AS n; ${sink('v2')}`,
    prune: true,
    sql: [/^CREATE MATERIALIZED VIEW v2/, 'ALTER SINK out SET FROM v2', 'DROP MATERIALIZED VIEW v1'],
    hazards: ['drops-stray:v1', 'sink-diverges:out'],
    dropped: ['v1'],
  },
  {
    title: 'a sink with another topic is recreated',
    before: KAFKA + TABLES + sink('items'),
    after: KAFKA + TABLES + sink('items').replace("'out'", "'elsewhere'"),
    hazards: ['sink-diverges:out'],
    replaced: ['out'],
  },
  {
    title: 'a materialized view that gains a filter keeps its id, its index and its sink',
    before: KAFKA + TABLES + REVENUE + sink('totals'),
    after:
      KAFKA +
      TABLES +
      REVENUE.replace('FROM spend', 'FROM spend WHERE total > 10 OR total IS NULL') +
      sink('totals'),
    sql: [
      /^CREATE REPLACEMENT MATERIALIZED VIEW totals__hw_next FOR totals /,
      'ALTER MATERIALIZED VIEW totals APPLY REPLACEMENT totals__hw_next',
    ],
    older: {
      than: 2604100,
      sql: undefined,
      hazards: ['sink-diverges:out'],
      replaced: ['totals', 'totals_by_customer'],
    },
  },
  {
    title: 'a materialized view that gains a column is rebuilt beside',
    before: TABLES + REVENUE,
    after: TABLES + REVENUE.replace('AS amount', 'AS amount, count(*)'),
    replaced: ['totals', 'totals_by_customer'],
  },
  {
    title: 'a view becomes a materialized view',
    before: 'CREATE VIEW v AS SELECT 1 AS n',
    after: 'CREATE MATERIALIZED VIEW v AS SELECT 1 AS n',
    replaced: ['v'],
  },
  {
    title: 'force replaces what does not differ',
    before: CHAIN('1'),
    after: CHAIN('1'),
    force: ['b'],
    replaced: ['b', 'c'],
  },
  {
    title: 'a type cannot be renamed, so it is dropped and created with its readers',
    before: 'CREATE TYPE ids AS LIST (ELEMENT TYPE int4); CREATE TABLE t (xs ids)',
    after: 'CREATE TYPE ids AS LIST (ELEMENT TYPE int8); CREATE TABLE t (xs ids)',
    hazards: ['drops-data:t', 'interrupts:ids', 'interrupts:t'],
    replaced: ['ids', 't'],
  },
]);
