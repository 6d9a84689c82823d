import { acceptance } from './runner';
import { LEGACY, PG, REVENUE, source, table, TABLES } from './shop';

const PAIRS = 'CREATE TABLE t (a int, b text NOT NULL, m map[text => int], l int list);';
const refreshing = (options: string) => `CREATE MATERIALIZED VIEW m WITH (${options}) AS SELECT 1 AS n`;

const UNTRIED = 'WITH (VALIDATE = false);';
const BASTION = `CREATE CONNECTION bastion TO SSH TUNNEL (HOST 'db.test', USER 'me') ${UNTRIED}`;
const direct = (more: string) =>
  `CREATE CONNECTION db TO POSTGRES (HOST 'db.test', DATABASE shop, USER app${more}) ${UNTRIED}`;
const glue = (registry: string) => `CREATE SECRET key AS 'key';
  CREATE CONNECTION aws TO AWS (REGION 'eu-west-1', ACCESS KEY ID 'id', SECRET ACCESS KEY SECRET key) ${UNTRIED}
  CREATE CONNECTION glue TO AWS GLUE SCHEMA REGISTRY (AWS CONNECTION aws, REGISTRY '${registry}') ${UNTRIED}`;
const sqlServer = (user: string) => `CREATE SECRET password AS 'hunter2';
  CREATE CONNECTION ms TO SQL SERVER (HOST 'db.test', DATABASE shop, USER '${user}', PASSWORD SECRET password) ${UNTRIED}`;

acceptance('changes in place, and what is no change', [
  {
    title: 'another upstream host is one statement, and no source is touched',
    before: LEGACY + REVENUE,
    after: LEGACY.replace('db.test', 'db2.test') + REVENUE,
    sql: [/^ALTER CONNECTION pg SET \(HOST (= )?'db2.test'\)$/],
  },
  {
    title: 'a connection cannot be given a tunnel, so it is replaced',
    before: BASTION + direct(''),
    after: BASTION + direct(', SSH TUNNEL bastion'),
    replaced: ['db'],
  },
  {
    title: 'nor can a Glue connection move to another registry',
    before: glue('one'),
    after: glue('two'),
    replaced: ['glue'],
  },
  {
    title: 'a SQL Server connection is altered, where the server can do that',
    before: sqlServer('app'),
    after: sqlServer('other'),
    older: { than: 2604000, replaced: ['ms'] },
  },
  {
    title: 'a default that is spelt out is no change',
    before: PG,
    after: PG.replace('HOST', "PORT 5432, SSL MODE 'disable', HOST"),
    sql: [],
  },
  {
    title: 'a connection that was dropped by hand is created again',
    before: PG,
    byHand: 'DROP CONNECTION pg',
    after: PG,
    sql: [/^CREATE CONNECTION pg/],
  },
  {
    title: 'destroy succeeds where a connection was dropped by hand',
    before: PG,
    byHand: 'DROP CONNECTION pg',
    after: '',
    drop: PG,
    sql: ['DROP SECRET password'],
    dropped: ['password'],
  },
  {
    title: 'column lists are sets',
    before: source() + table('orders', 'WITH (TEXT COLUMNS (total, id))'),
    after: source() + table('orders', 'WITH (TEXT COLUMNS (id, total))'),
    sql: [],
  },
  {
    title: 'a view that is spelt in another way is no change',
    before: `${TABLES} CREATE VIEW v AS SELECT CAST(o.id AS integer) n, count(*) FROM orders o INNER JOIN items i ON i.id != o.id GROUP BY 1;`,
    after: `${TABLES} CREATE VIEW v AS select o.id::int4 as n, pg_catalog.count(*) -- pairs
      from public.orders as o join "items" as i on i.id <> o.id group by 1;`,
    sql: [],
  },
  {
    title: 'a table with int, map and list columns and two indexes plans to nothing',
    after: `${PAIRS} CREATE DEFAULT INDEX ON t; CREATE INDEX pair ON t (b, a);`,
  },
  {
    title: "the order of an index's keys is a change",
    before: `${PAIRS} CREATE INDEX pair ON t (b, a);`,
    after: `${PAIRS} CREATE INDEX pair ON t (a, b);`,
    replaced: ['pair'],
  },
  {
    title: 'an index with no name is any equal one',
    before: `${PAIRS} CREATE INDEX pair ON t (b, a);`,
    after: `${PAIRS} CREATE INDEX ON t (b, a);`,
    direct: `${PAIRS} CREATE INDEX pair ON t (b, a);`,
    sql: [],
  },
  {
    title: 'times that the server freezes are no change',
    before: refreshing("REFRESH AT CREATION, REFRESH EVERY '1 day'"),
    after: refreshing("REFRESH AT CREATION, REFRESH EVERY '24h'"),
    sql: [],
  },
  {
    title: 'history changes in place',
    before: refreshing("RETAIN HISTORY FOR '1h'"),
    after: refreshing("RETAIN HISTORY FOR '2h'"),
    sql: [/^ALTER MATERIALIZED VIEW m SET \(RETAIN HISTORY (= )?FOR '2h'\)$/],
  },
  {
    title: 'access to a second table is one grant',
    before: `${TABLES} GRANT SELECT ON orders TO bi;`,
    after: `${TABLES} GRANT SELECT ON orders TO bi; GRANT SELECT ON items TO bi;`,
    sql: ['GRANT SELECT ON TABLE items TO bi'],
  },
  {
    title: 'grants and comments that the project does not declare are left alone',
    before: TABLES,
    byHand: "GRANT SELECT ON orders TO bi; COMMENT ON TABLE orders IS 'mine'",
    after: TABLES,
    direct: `${TABLES} GRANT SELECT ON orders TO bi; COMMENT ON TABLE orders IS 'mine'`,
    sql: [],
  },
  {
    title: 'a comment is text, whatever it holds',
    before: 'CREATE VIEW "we""ird.view" AS SELECT 1 AS n',
    after: `CREATE VIEW "we""ird.view" AS SELECT 1 AS n; COMMENT ON VIEW "we""ird.view" IS 'it''s $$ \${x}\n\\; -- 表'`,
  },
  {
    title: 'a schema that was swapped with an equal twin is no change',
    before:
      'CREATE SCHEMA serving; CREATE VIEW serving.v AS SELECT 1 AS n; GRANT USAGE ON SCHEMA serving TO bi; GRANT SELECT ON serving.v TO bi;',
    byHand: `CREATE SCHEMA twin; CREATE VIEW twin.v AS SELECT 1 AS n; GRANT USAGE ON SCHEMA twin TO bi; GRANT SELECT ON twin.v TO bi;
      ALTER SCHEMA serving SWAP WITH twin; DROP SCHEMA twin CASCADE`,
    after:
      'CREATE SCHEMA serving; CREATE VIEW serving.v AS SELECT 1 AS n; GRANT USAGE ON SCHEMA serving TO bi; GRANT SELECT ON serving.v TO bi;',
    sql: [],
  },
  {
    title: 'a stray is a note',
    before: TABLES + REVENUE,
    after: TABLES,
    direct: TABLES + REVENUE,
    sql: [],
    notes: ['stray:spend', 'stray:totals'],
  },
  {
    title: 'strays are pruned readers first',
    before: TABLES + REVENUE,
    after: TABLES,
    prune: true,
    sql: ['DROP MATERIALIZED VIEW totals', 'DROP VIEW spend'],
    hazards: ['drops-stray:spend', 'drops-stray:totals'],
    dropped: ['spend', 'totals', 'totals_by_customer'],
  },
  {
    title: 'a stray that something elsewhere reads is kept',
    before: 'CREATE VIEW kept AS SELECT 1 AS n; CREATE VIEW old AS SELECT 2 AS n',
    byHand: 'CREATE SCHEMA theirs; CREATE VIEW theirs.v AS SELECT n FROM old',
    after: 'CREATE VIEW kept AS SELECT 1 AS n',
    direct:
      'CREATE VIEW kept AS SELECT 1 AS n; CREATE VIEW old AS SELECT 2 AS n; CREATE SCHEMA theirs; CREATE VIEW theirs.v AS SELECT n FROM old',
    prune: true,
    sql: [],
  },
  {
    title: 'an old source goes after its subsources, and its progress is never named',
    before: LEGACY,
    after: PG,
    drop: LEGACY.replace(PG, ''),
    sql: ['DROP SOURCE orders', 'DROP SOURCE items', 'DROP SOURCE shop'],
    hazards: ['drops-data:items', 'drops-data:orders', 'drops-source:shop'],
    dropped: ['items', 'orders', 'shop', 'shop_progress'],
  },
]);
