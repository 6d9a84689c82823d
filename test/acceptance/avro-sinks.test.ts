// The server writes the comments on a sink's input into the sink, which then depends on that input for good.
import { acceptance } from './runner';
import { KAFKA } from './shop';

const shop = (columns: string, options = '', from = 'sums') => `${KAFKA}
  CREATE CONNECTION registry TO CONFLUENT SCHEMA REGISTRY (URL 'http://registry.test:8081');
  CREATE MATERIALIZED VIEW sums AS SELECT ${columns};
  CREATE MATERIALIZED VIEW other AS SELECT 1 AS n;
  COMMENT ON MATERIALIZED VIEW sums IS 'the sums';
  COMMENT ON COLUMN sums.n IS 'a number';
  CREATE SINK out FROM ${from} INTO KAFKA CONNECTION broker (TOPIC 'avro-out')
    FORMAT AVRO USING CONFLUENT SCHEMA REGISTRY CONNECTION registry ${options} ENVELOPE DEBEZIUM;`;
const ONE = '1 AS n';
const TWO = '1 AS n, NULL::int AS m';
const doc = (text: string) => `(DOC ON COLUMN sums.n = '${text}')`;
const RECREATED = { hazards: ['sink-diverges:out'], replaced: ['out'] };

acceptance('an Avro sink on a commented relation', [
  { title: 'converges', before: shop(ONE), after: shop(ONE), sql: [] },
  {
    title: 'stays when a comment changes',
    before: shop(ONE),
    after: shop(ONE).replace('a number', 'a count'),
    sql: ["COMMENT ON COLUMN sums.n IS 'a count'"],
  },
  {
    title: 'is created again when its input is replaced',
    before: shop(ONE),
    after: shop(TWO),
    ...RECREATED,
    replaced: ['out', 'sums'],
  },
  { title: 'or when it is given another', before: shop(ONE), after: shop(ONE, '', 'other'), ...RECREATED },
  {
    title: 'or when a declared DOC ON changes',
    before: shop(ONE, doc('a number')),
    after: shop(ONE, doc('mine')),
    ...RECREATED,
  },
  {
    title: 'or when an earlier version left it tied to a retired input',
    before: shop(ONE),
    byHand: `ALTER MATERIALIZED VIEW sums RENAME TO sums__hw_old;
      CREATE MATERIALIZED VIEW sums AS SELECT ${ONE}; ALTER SINK out SET FROM sums;`,
    after: shop(ONE),
    ...RECREATED,
    dropped: ['sums__hw_old'],
  },
]);
