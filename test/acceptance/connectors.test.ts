// The declared/live table for the connectors that the other suites do not use.
import { acceptance, type Case } from './runner';

const DATABASES = {
  MYSQL: "HOST 'mysql.test', USER app, PASSWORD SECRET password",
  'SQL SERVER': "HOST 'mssql.test', DATABASE shop, USER app, PASSWORD SECRET password",
};

const table = (name: string, reference = name, options = '') =>
  `CREATE TABLE ${name} FROM SOURCE feed (REFERENCE ${reference}) ${options};`;
const titled = (connector: string, cases: Case[]) =>
  cases.map((each) => ({ ...each, title: `${connector}: ${each.title}` }));

function databaseCases([connector, options]: [string, string]) {
  const connections = `CREATE SECRET password AS 'hunter2';
    CREATE CONNECTION one TO ${connector} (${options}); CREATE CONNECTION two TO ${connector} (${options});`;
  const source = (rest = '', connection = 'one') =>
    `${connections} CREATE SOURCE feed FROM ${connector} CONNECTION ${connection} ${rest};`;
  const legacy = source('FOR TABLES (store.stock)');
  const tables = source() + table('stock', 'store.stock');
  const narrow = source() + table('stock', 'store.stock', 'WITH (EXCLUDE COLUMNS (shelf))');
  const replacesOne = { hazards: ['drops-data:stock'], replaced: ['stock'] };

  const before: Case[] = [
    { title: 'legacy on legacy', before: legacy, after: legacy, sql: [], notes: [] },
    { title: 'tables on legacy', before: legacy, after: tables, sql: [], notes: ['still-subsource:stock'] },
    { title: 'tables on tables', before: tables, after: tables, sql: [], notes: [] },
    {
      title: 'a subsource on a new source is made as a table',
      before: tables,
      after: source('FOR TABLES (store.stock, store.staff)'),
      types: { staff: 'table' },
    },
    {
      title: 'a table on an old source is made as a subsource',
      before: legacy,
      after: tables + table('staff', 'store.staff'),
      types: { staff: 'subsource' },
    },
    {
      title: 'other columns replace the subsource alone',
      before: legacy,
      after: narrow,
      types: { stock: 'subsource' },
      ...replacesOne,
    },
    {
      title: 'another connection replaces the source',
      before: tables,
      after: source('', 'two') + table('stock', 'store.stock'),
      hazards: ['drops-data:stock', 'drops-source:feed'],
      replaced: ['feed', 'stock'],
    },
  ];
  const after: Case[] = [
    { title: 'legacy on migrated', before: legacy, after: legacy, sql: [], notes: ['server-migrated:feed'] },
    { title: 'tables on migrated', before: legacy, after: tables, sql: [], notes: [] },
    { title: 'a new legacy source', after: legacy, types: { stock: 'table', feed_progress: 'view' } },
    {
      title: 'other columns replace the table alone',
      before: legacy,
      after: source('(EXCLUDE COLUMNS (store.stock.shelf)) FOR TABLES (store.stock)'),
      ...replacesOne,
    },
  ];
  return { before: titled(connector, before), after: titled(connector, after) };
}

/** Generators that have several outputs, of which `output` is one. */
function generatorCases([generator, output]: [string, string]) {
  const source = (rest = '') => `CREATE SOURCE feed FROM LOAD GENERATOR ${generator} ${rest};`;
  const [legacy, tables] = [source(`FOR TABLES (${output})`), source() + table(output)];
  const name = generator.replace(/ \(.*/, '');
  return {
    before: titled(name, [
      { title: 'legacy on legacy', before: legacy, after: legacy, sql: [] },
      { title: 'tables on legacy', before: legacy, after: tables, sql: [] },
    ]),
    after: titled(name, [
      { title: 'legacy on migrated', before: legacy, after: legacy, sql: [], types: { [output]: 'table' } },
      { title: 'tables on migrated', before: legacy, after: tables, sql: [] },
      { title: 'a new legacy source', after: legacy, types: { [output]: 'table', feed_progress: 'view' } },
    ]),
  };
}

const KEY_VALUE =
  'FROM LOAD GENERATOR KEY VALUE (KEYS 4, PARTITIONS 1, SNAPSHOT ROUNDS 1, VALUE SIZE 2, BATCH SIZE 2, SEED 1)';
const LEGACY_PAIRS = `CREATE SOURCE pairs ${KEY_VALUE} ENVELOPE UPSERT;`;
const TABLE_PAIRS = `CREATE SOURCE feed ${KEY_VALUE}; CREATE TABLE pairs FROM SOURCE feed ENVELOPE UPSERT;`;
const hook = (form: string) => `CREATE ${form} hook FROM WEBHOOK BODY FORMAT JSON;`;

const families = [
  ...Object.entries(DATABASES).map(databaseCases),
  ...Object.entries({
    "MARKETING (TICK INTERVAL '1ms', UP TO 3)": 'leads',
    'TPCH (SCALE FACTOR 0.001)': 'region',
  }).map(generatorCases),
];

acceptance('other connectors, before the server migrates', [
  ...families.flatMap(({ before }) => before),
  { title: 'KEY VALUE: tables on legacy', before: LEGACY_PAIRS, after: TABLE_PAIRS, sql: [] },
]);

acceptance(
  'other connectors, after the server has migrated',
  [
    ...families.flatMap(({ after }) => after),
    {
      title: 'KEY VALUE: legacy on migrated',
      before: LEGACY_PAIRS,
      after: LEGACY_PAIRS,
      sql: [],
      types: { pairs: 'table' },
    },
    { title: 'KEY VALUE: tables on migrated', before: LEGACY_PAIRS, after: TABLE_PAIRS, sql: [] },
    { title: 'WEBHOOK: a source on migrated', before: hook('SOURCE'), after: hook('SOURCE'), sql: [] },
    {
      title: 'WEBHOOK: a table on migrated',
      before: hook('SOURCE'),
      after: hook('TABLE'),
      direct: hook('SOURCE'),
      sql: [],
    },
  ],
  { migrated: true },
);
