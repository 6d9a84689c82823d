import { acceptance } from './runner';
import {
  AUCTION_OUTPUTS,
  auctionTables,
  LEGACY,
  LEGACY_AUCTION,
  LEGACY_COUNTER,
  legacyClicks,
  PG,
  REVENUE,
  source,
  table,
  TABLE_COUNTER,
  tableClicks,
  TABLES,
} from './shop';

const LAG = 'CREATE VIEW lag AS SELECT shop_progress.lsn FROM shop_progress;';
const DESCRIBED = `${LEGACY} COMMENT ON SOURCE shop IS 'the shop'; GRANT SELECT ON shop TO bi;`;
const CLICKS_DESCRIBED = `${legacyClicks()} COMMENT ON SOURCE clicks IS 'clicks'; GRANT SELECT ON clicks TO bi;`;
const RETAINING = source("FOR TABLES (orders, items) WITH (RETAIN HISTORY FOR '1h')");
const RETAINING_TABLES = source("WITH (RETAIN HISTORY FOR '1h')") + table('orders') + table('items');

acceptance(
  'forms, after the server has migrated',
  [
    {
      title: 'an unchanged legacy project sends nothing',
      before: LEGACY + REVENUE + LAG,
      after: LEGACY + REVENUE + LAG,
      sql: [],
      notes: ['server-migrated:shop'],
      types: { orders: 'table', shop: 'postgres', shop_progress: 'view' },
    },
    {
      title: 'the retention that a subsource had from its source is no difference',
      before: RETAINING,
      after: RETAINING,
      sql: [],
      notes: ['server-migrated:shop'],
    },
    {
      title: 'nor is it once nothing declares it, which is a note',
      before: RETAINING,
      after: TABLES,
      sql: ['ALTER SOURCE shop RESET (RETAIN HISTORY)'],
      notes: ['keeps-retention:items', 'keeps-retention:orders'],
    },
    {
      title: 'and a successor has it too',
      before: RETAINING,
      after: RETAINING_TABLES,
      force: ['items'],
      hazards: ['drops-data:items'],
      replaced: ['items'],
      sql: [/^CREATE TABLE items__hw_next .*RETAIN HISTORY/, /RENAME/, /RENAME/, /^DROP/],
    },
    {
      title: 'the rewritten project sends nothing',
      before: LEGACY + REVENUE,
      after: TABLES + REVENUE,
      sql: [],
      notes: [],
    },
    {
      title: "a source's comment and grant count where the migration left them",
      before: DESCRIBED,
      after: DESCRIBED,
      sql: [],
      notes: ['on-progress:shop', 'server-migrated:shop'],
    },
    {
      title: "a source's comment changes",
      before: DESCRIBED,
      after: DESCRIBED.replace('the shop', 'our shop'),
      sql: ["COMMENT ON SOURCE shop IS 'our shop'"],
    },
    {
      title: 'a legacy project gains a table',
      before: LEGACY,
      after: source('FOR TABLES (orders, items, refunds)'),
      sql: [/^CREATE TABLE refunds FROM SOURCE shop/],
    },
    {
      title: 'a legacy project loses a table',
      before: LEGACY,
      after: source('FOR TABLES (orders)'),
      prune: true,
      sql: ['DROP TABLE items'],
      hazards: ['drops-data:items', 'drops-stray:items'],
      dropped: ['items'],
    },
    {
      title: 'a legacy project is destroyed',
      before: LEGACY,
      after: '',
      drop: LEGACY,
      hazards: ['drops-data:items', 'drops-data:orders', 'drops-source:shop'],
      dropped: ['items', 'orders', 'password', 'pg', 'shop', 'shop_progress'],
    },
    {
      title: 'a legacy project changes the columns of one table',
      before: LEGACY + REVENUE,
      after:
        source('FOR TABLES (orders, items)', "PUBLICATION 'shop', EXCLUDE COLUMNS (orders.note)") + REVENUE,
      hazards: ['drops-data:orders'],
      replaced: ['orders', 'spend', 'totals', 'totals_by_customer'],
    },
    {
      title: 'a legacy project changes its publication',
      before: LEGACY + LAG,
      after: source('FOR TABLES (orders, items)', "PUBLICATION 'small'") + LAG,
      hazards: ['drops-data:items', 'drops-data:orders', 'drops-source:shop'],
      replaced: ['items', 'lag', 'orders', 'shop', 'shop_progress'],
    },
    {
      title: 'a new legacy project is built as the migration would have left it',
      after: LEGACY + LAG,
      types: { orders: 'table', shop: 'postgres', shop_progress: 'view' },
      notes: ['created-as-table:shop'],
    },
    {
      title: 'all tables of a new source are listed once it exists',
      before: PG,
      after:
        source('FOR ALL TABLES', "PUBLICATION 'shop', TEXT COLUMNS (orders.total)") +
        'CREATE VIEW ids AS SELECT id FROM orders;',
      types: { orders: 'table', refunds: 'table', shop: 'postgres', shop_progress: 'view' },
    },
    {
      title: 'an unchanged generator sends nothing',
      before: LEGACY_AUCTION,
      after: LEGACY_AUCTION,
      sql: [],
      types: { bids: 'table' },
    },
    {
      title: 'a rewritten generator sends nothing',
      before: LEGACY_AUCTION,
      after: auctionTables(...AUCTION_OUTPUTS),
      sql: [],
      notes: [],
    },
    {
      title: 'a new legacy generator gets tables',
      after: LEGACY_AUCTION,
      types: { bids: 'table', auction_progress: 'view' },
    },
    {
      title: 'an unchanged counter is found under the name of its progress',
      before: LEGACY_COUNTER,
      after: LEGACY_COUNTER,
      sql: [],
      notes: ['other-source-name:ticks', 'server-migrated:ticks'],
      types: { ticks: 'table', ticks_progress: 'load-generator' },
    },
    {
      title: 'a rewritten counter is found through its table',
      before: LEGACY_COUNTER,
      after: TABLE_COUNTER,
      sql: [],
    },
    {
      title: 'a new legacy counter becomes a table',
      after: LEGACY_COUNTER,
      types: { ticks: 'table', ticks_progress: 'load-generator' },
    },
    {
      title: 'an unchanged Kafka source sends nothing',
      before: CLICKS_DESCRIBED,
      after: CLICKS_DESCRIBED,
      sql: [],
    },
    {
      title: 'a rewritten Kafka source sends nothing',
      before: legacyClicks(),
      after: tableClicks(),
      sql: [],
    },
    {
      title: 'a new legacy Kafka source becomes a table',
      after: CLICKS_DESCRIBED,
      types: { clicks: 'table', clicks_progress: 'kafka' },
    },
    {
      title: 'a legacy Kafka source changes its format, and only the table is replaced',
      before: legacyClicks(),
      after: legacyClicks('FORMAT JSON'),
      hazards: ['drops-data:clicks'],
      replaced: ['clicks'],
    },
    {
      title: 'a legacy Kafka source changes its topic',
      before: legacyClicks(),
      after: legacyClicks(undefined, 'taps'),
      hazards: ['drops-data:clicks', 'drops-source:clicks_progress'],
      replaced: ['clicks', 'clicks_progress'],
    },
    {
      title: 'a legacy Kafka source is destroyed',
      before: legacyClicks(),
      after: '',
      drop: legacyClicks(),
      hazards: ['drops-data:clicks', 'drops-source:clicks_progress'],
      dropped: ['broker', 'clicks', 'clicks_progress'],
    },
  ],
  { migrated: true },
);
