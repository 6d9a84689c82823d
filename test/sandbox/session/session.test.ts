import { eventually } from '../../support/eventually';
import { startSandbox, type Sandbox } from '../../support/sandbox';

let sandbox: Sandbox;
let schemas = 0;
beforeAll(async () => (sandbox = await startSandbox()));
afterAll(() => sandbox.stop());

/** Gives connections to a new schema that holds the table `t`. Each answers with rows, a tag or an error. */
async function newSchema() {
  const schema = `s${++schemas}`;
  await sandbox.query(`CREATE SCHEMA ${schema}`);
  await sandbox.query(`CREATE TABLE ${schema}.t (a int NOT NULL)`);
  return async (user = 'materialize') => {
    const client = await sandbox.connect({ user, options: `--search_path=${schema}` });
    const ask = (text: string) =>
      client.query({ text: text.replaceAll('$schema', schema), rowMode: 'array' }).then(
        (results) => {
          const { fields, rows, command } = [results].flat().at(-1);
          return fields.length > 0 ? rows.join(';') : command;
        },
        (error) => `${error.code} ${error.message}`,
      );
    return Object.assign(ask, { client });
  };
}

type Line = [who: string, sql: string, answer?: string | RegExp];

const ERROR = /^[0-9X][0-9A-Z]{4} /;
const RACE = /^40001 another session modified the catalog/;

const SCRIPTS: Record<string, Line[]> = {
  'renames and sources commit together, each seeing the one before': [
    ['a', 'BEGIN'],
    ['a', 'ALTER TABLE t RENAME TO u'],
    ['a', 'CREATE SOURCE t FROM LOAD GENERATOR AUCTION'],
    ['a', 'CREATE TABLE bids FROM SOURCE t (REFERENCE bids)'],
    ['b', 'SHOW TABLES', 't,'],
    ['a', 'COMMIT'],
    [
      'b',
      "SELECT o.name FROM mz_objects o JOIN mz_schemas s ON s.id = schema_id WHERE s.name = '$schema' ORDER BY 1",
      'bids;t;u',
    ],
    ['b', 'DELETE FROM bids', /cannot mutate non-writeable table 'materialize.s\d+.bids'/],
    ['b', 'INSERT INTO bids VALUES (1)', /cannot insert into non-writeable table/],
    ['b', 'INSERT INTO t VALUES (1)', /cannot insert into source/],
    ['b', 'DROP SOURCE t CASCADE'],
  ],
  'a rollback undoes DDL and SET': [
    ['a', 'BEGIN'],
    ['a', 'SET application_name = x'],
    ['a', 'ALTER TABLE t RENAME TO u'],
    ['a', 'ROLLBACK'],
    ['a', 'SHOW TABLES', 't,'],
    ['a', 'SHOW application_name', ''],
  ],
  'any other DDL aborts a DDL transaction, at its next statement or its commit': [
    ['a', 'BEGIN; ALTER TABLE t RENAME TO u'],
    ['b', 'CREATE TEMP VIEW v AS SELECT 1'],
    ['a', 'ALTER TABLE u RENAME TO w', RACE],
    ['a', 'SELECT 1', /^25P02 /],
    ['a', 'COMMIT', 'ROLLBACK'],
    ['a', 'BEGIN; ALTER TABLE t RENAME TO u'],
    ['b', 'DROP VIEW v'],
    ['a', 'COMMIT', RACE],
    ['a', 'SHOW TABLES', 't,'],
  ],
  'a lone statement reports success, and runs or fails at COMMIT': [
    ['a', 'BEGIN'],
    ['a', 'CREATE VIEW v AS SELECT * FROM missing', 'CREATE'],
    ['a', 'COMMIT', "XX000 unknown catalog item 'missing'"],
    ['a', 'BEGIN; DROP TABLE t'],
    ['b', 'SHOW TABLES', 't,'],
    ['a', 'COMMIT'],
    ['b', 'SHOW TABLES', ''],
  ],
  'a transaction does one kind of work': [
    [
      'a',
      'BEGIN; DROP TABLE t; CREATE TABLE u (a int)',
      '25000 this transaction can only execute a single statement',
    ],
    ['a', 'ROLLBACK; BEGIN; ALTER TABLE t RENAME TO u; SELECT 1', /^25000 transactions which modify objects/],
    [
      'a',
      'ROLLBACK; BEGIN; SELECT * FROM t; ALTER TABLE t RENAME TO u',
      '25006 transaction in read-only mode',
    ],
    [
      'a',
      'ROLLBACK; BEGIN; SELECT * FROM t; INSERT INTO t VALUES (1)',
      '25006 transaction in read-only mode',
    ],
    ['a', 'ROLLBACK; BEGIN READ ONLY; INSERT INTO t VALUES (1)', '25006 transaction in read-only mode'],
    [
      'a',
      'ROLLBACK; BEGIN; INSERT INTO t VALUES (1); SELECT * FROM t',
      '25000 transaction in write-only mode',
    ],
    ['a', 'ROLLBACK; BEGIN; DELETE FROM t', '25001 DELETE FROM t cannot be run inside a transaction block'],
    ['a', "ROLLBACK; BEGIN; ALTER SECRET s AS 'hunter2'", /^25001 ALTER SECRET s AS '<REDACTED>' cannot/],
    ['a', 'ROLLBACK; BEGIN; SELECT * FROM t; SET cluster = other', /^25001 SET cluster cannot be called/],
    ['a', 'ROLLBACK; SELECT count(*) FROM t', '0'],
  ],
  'the statements of one query are an implicit transaction': [
    ['a', 'CREATE TABLE u (a int); SELECT 1', /^25001 CREATE TABLE u/],
    [
      'a',
      'INSERT INTO t VALUES (1); INSERT INTO t VALUES (NULL)',
      '23502 null value in column "a" violates not-null constraint',
    ],
    ['a', 'INSERT INTO t VALUES (2); INSERT INTO t VALUES (3)'],
    ['a', 'ALTER TABLE t RENAME TO u; ALTER TABLE u RENAME TO w'],
    ['b', 'SELECT * FROM w ORDER BY 1', '2;3'],
  ],
  'inserts show at COMMIT': [
    ['a', 'BEGIN; SELECT 1; INSERT INTO t VALUES (1)'],
    ['b', 'SELECT count(*) FROM t', '0'],
    ['a', 'COMMIT'],
    ['b', 'SELECT count(*) FROM t', '1'],
  ],
  'a read transaction sees the rows of one moment, and holds nobody up': [
    ['b', 'INSERT INTO t VALUES (1)'],
    ['a', 'BEGIN; SELECT * FROM t', '1'],
    ['b', 'UPDATE t SET a = a + 1'],
    ['a', 'SELECT * FROM t', '1'],
    ['a', 'COMMIT; SELECT * FROM t', '2'],
  ],
  'a read transaction sees the catalog of one moment, and no other timedomain': [
    ['a', 'BEGIN; SELECT 1 FROM mz_databases'],
    ['b', 'ALTER TABLE t RENAME TO "$schema_later"'],
    ['b', "SELECT count(*) FROM mz_tables WHERE name = '$schema_later'", '1'],
    ['a', "SELECT count(*) FROM mz_tables WHERE name = '$schema_later'", '0'],
    ['a', 'SELECT * FROM "$schema_later"', /^2F003 .* is not allowed from the "mz_catalog_server" cluster/],
    ['a', 'ROLLBACK'],
    ['a', 'BEGIN; SELECT * FROM "$schema_later"'],
    [
      'a',
      'SELECT 1 FROM mz_databases',
      /^25000 Transactions can only reference objects in the same timedomain/,
    ],
  ],
  'temporary objects belong to their connection, and all can see them': [
    ['a', 'CREATE TEMP VIEW "$schema_v" AS SELECT 1'],
    ['b', 'SELECT * FROM "$schema_v"', /unknown catalog item/],
    ['b', 'CREATE TEMP VIEW "$schema_v" AS SELECT 2'],
    ['a', 'SELECT * FROM "$schema_v"', '1'],
    ['b', "SELECT schema_id FROM mz_views WHERE name = '$schema_v'", '0;0'],
    ['a', 'DISCARD ALL'],
    ['a', "SELECT count(*) FROM mz_views WHERE name = '$schema_v'", '1'],
    ['b', 'SELECT * FROM "$schema_v"', '2'],
  ],
  'reads and writes need privileges, and a view reads as its owner': [
    ['a', 'CREATE VIEW v AS SELECT count(*) FROM t'],
    ['guest', 'SELECT * FROM $schema.v', /^42501 permission denied for SCHEMA/],
    ['a', 'GRANT USAGE ON SCHEMA $schema TO guest'],
    ['guest', 'SELECT * FROM v', /^42501 permission denied for VIEW/],
    ['a', 'GRANT SELECT ON v TO guest'],
    ['guest', 'SELECT * FROM v', '0'],
    ['guest', 'INSERT INTO t VALUES (1)', /^42501 permission denied for TABLE/],
    ['a', 'GRANT INSERT, DELETE ON t TO guest'],
    ['guest', 'INSERT INTO t VALUES (1)'],
    ['guest', 'INSERT INTO t SELECT * FROM t', /^42501 /],
    ['guest', 'DELETE FROM t', /^42501 /],
    ['guest', "SELECT count(*) FROM mz_roles WHERE name = 'guest'", '1'],
  ],
  'variables are checked, and system parameters can be read': [
    ['a', 'SET statement_timeout = 5000; SHOW statement_timeout', '5 s'],
    ['a', 'SET nope = 1', '42704 unrecognized configuration parameter "nope"'],
    ['a', "SET server_version = '1'", /^55P02 /],
    ['a', 'SET welcome_message = maybe', /^22023 /],
    ['a', 'BEGIN; SET LOCAL cluster = other; SHOW cluster', 'other'],
    ['a', 'COMMIT; SHOW cluster', 'quickstart'],
    ['a', 'SHOW force_source_table_syntax', 'off'],
    ['a', 'SHOW enable_create_table_from_source', /^42704 /],
    ['mz_system', 'SHOW enable_create_table_from_source', 'on'],
  ],
  'only a query on rows needs a cluster': [
    ['a', 'SET cluster = missing'],
    ['a', 'SELECT count(*) > 0 FROM mz_schemas', 'true'],
    ['a', 'SELECT * FROM t', "XX000 unknown cluster 'missing'"],
  ],
  'cursors and prepared statements': [
    ['a', 'PREPARE p AS SELECT $1::int + 1'],
    ['a', 'EXECUTE p (20 * 2)', '41'],
    ['a', 'DEALLOCATE p; EXECUTE p (1)', /^26000 /],
    ['a', 'BEGIN; DECLARE c CURSOR FOR SELECT generate_series(1, 3); FETCH 2 c', '1;2'],
    ['a', 'FETCH ALL c', '3'],
    ['a', 'COMMIT; FETCH c', /^34000 /],
  ],
};

test.each(Object.entries(SCRIPTS))('%s', async (_, lines) => {
  const connect = await newSchema();
  const clients = new Map();
  for (const [who] of lines)
    clients.set(who, clients.get(who) ?? (await connect(who.length > 1 ? who : undefined)));
  for (const [who, sql, answer] of lines) {
    const pattern = answer instanceof RegExp ? expect.stringMatching(answer) : answer;
    expect([sql, await clients.get(who)(sql)]).toEqual([sql, pattern ?? expect.not.stringMatching(ERROR)]);
  }
});

test('a connection that breaks takes its session and its temporary objects with it', async () => {
  const ask = await (await newSchema())();
  await ask('CREATE TEMP TABLE orphan (a int)');
  await ask('CREATE TEMP VIEW orphan_reader AS SELECT * FROM orphan');
  const id = await ask('SELECT pg_backend_pid()');
  const left = () =>
    sandbox.query(`SELECT name FROM mz_objects WHERE name LIKE 'orphan%'
                   UNION ALL SELECT 'session' FROM mz_internal.mz_sessions WHERE connection_id = ${id}`);
  expect(await left()).toHaveLength(3);
  ask.client.connection.stream.destroy();
  await eventually(async () => expect(await left()).toEqual([]));
});

test('a transaction that is left idle ends its connection', async () => {
  const ask = await (await newSchema())();
  const ended = new Promise((resolve) => ask.client.once('error', resolve));
  await ask("SET idle_in_transaction_session_timeout = '50ms'; BEGIN");
  expect(await ended).toMatchObject({ code: '25P03' });
});
