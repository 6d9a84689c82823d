// The parts that cases are put together from.

export const PG = `
  CREATE SECRET password AS 'postgres';
  CREATE CONNECTION pg TO POSTGRES (HOST 'db.test', DATABASE shop, USER postgres, PASSWORD SECRET password);`;

export const source = (clause = '', options = "PUBLICATION 'shop'") =>
  `${PG} CREATE SOURCE shop FROM POSTGRES CONNECTION pg (${options}) ${clause};`;

export const table = (name: string, options = '') =>
  `CREATE TABLE ${name} FROM SOURCE shop (REFERENCE public.${name}) ${options};`;

export const LEGACY = source('FOR TABLES (orders, items)');
export const TABLES = source('FOR TABLES ()') + table('orders') + table('items');

export const REVENUE = `
  CREATE VIEW spend AS SELECT orders.customer, orders.total FROM orders;
  CREATE MATERIALIZED VIEW totals AS SELECT customer, sum(total) AS amount FROM spend GROUP BY customer;
  CREATE INDEX totals_by_customer ON totals (customer);`;

export const KAFKA = `CREATE CONNECTION broker TO KAFKA (BROKER 'kafka.test:9092', SECURITY PROTOCOL PLAINTEXT);`;

export const UPSERT = 'KEY FORMAT TEXT VALUE FORMAT JSON ENVELOPE UPSERT';

export const legacyClicks = (decoding = UPSERT, topic = 'clicks') =>
  `${KAFKA} CREATE SOURCE clicks FROM KAFKA CONNECTION broker (TOPIC '${topic}') ${decoding};`;

export const tableClicks = (decoding = UPSERT, topic = 'clicks') => `${KAFKA}
  CREATE SOURCE feed FROM KAFKA CONNECTION broker (TOPIC '${topic}');
  CREATE TABLE clicks FROM SOURCE feed (REFERENCE ${topic}) ${decoding};`;

export const sink = (from: string) =>
  `CREATE SINK out FROM ${from} INTO KAFKA CONNECTION broker (TOPIC 'out') FORMAT JSON ENVELOPE DEBEZIUM;`;

const AUCTION = "CREATE SOURCE auction FROM LOAD GENERATOR AUCTION (TICK INTERVAL '1ms', UP TO 3)";
export const LEGACY_AUCTION = `${AUCTION} FOR ALL TABLES;`;
export const auctionTables = (...names: string[]) =>
  `${AUCTION}; ${names.map((name) => `CREATE TABLE ${name} FROM SOURCE auction (REFERENCE ${name});`).join('')}`;
export const AUCTION_OUTPUTS = ['accounts', 'auctions', 'bids', 'organizations', 'users'];

const counter = (name: string) =>
  `CREATE SOURCE ${name} FROM LOAD GENERATOR COUNTER (TICK INTERVAL '1ms', UP TO 3)`;
export const LEGACY_COUNTER = `${counter('ticks')} EXPOSE PROGRESS AS ticks_progress;`;
export const TABLE_COUNTER = `${counter('clock')}; CREATE TABLE ticks FROM SOURCE clock;`;
