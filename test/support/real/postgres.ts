import { execFileSync } from 'node:child_process';
import { escapeIdentifier as quote } from 'pg';
import { withClient } from '../clients';
import { eventually } from '../eventually';
import { toolPath } from '../tools';
import { emptyServer } from './empty';
import { type Fixtures, tableElements } from './fixtures';
import { GIVEN } from './settings';

/** The databases and users that the tests' connections name. Any password passes. */
const DATABASES = ['postgres', 'shop'];
const USERS = ['app', 'mz', 'materialize'];

/** Fixtures that list no publications have every table in each. These are the ones that tests name. */
const PUBLICATIONS = ['shop', 'other'];

const urlOf = (database: string) => new URL(`/${database}`, GIVEN.postgres).href;

/** Leaves every database of `DATABASES` new. Materialize must have let go of its slots. */
async function emptyPostgres() {
  await withClient(urlOf('template1'), async (query) => {
    for (const user of USERS) {
      if ((await query('SELECT FROM pg_roles WHERE rolname = $1', [user])).length === 0)
        await query(`CREATE ROLE ${user} LOGIN SUPERUSER`);
    }
    for (const database of DATABASES) {
      await eventually(() => query(`DROP DATABASE IF EXISTS ${database} WITH (FORCE)`));
      await query(`CREATE DATABASE ${database} TEMPLATE template0`);
    }
  });
}

export async function loadPostgres({ tables, publications }: Fixtures) {
  await emptyPostgres();
  const nameOf = ({ schema, name }) => `${quote(schema)}.${quote(name)}`;
  const everything = tables.map(({ schema, name }) => `${schema}.${name}`);
  const members = publications ?? Object.fromEntries(PUBLICATIONS.map((name) => [name, everything]));

  const load = async (query) => {
    for (const table of tables) {
      await query(`CREATE SCHEMA IF NOT EXISTS ${quote(table.schema)}`);
      // A type of the upstream's own is one that Materialize cannot read, and so is a domain.
      const types = Object.values(table.columns).map((declared) => declared.replace(/ not null$/i, ''));
      for (const type of types.filter((declared) => /^\w+$/.test(declared))) {
        const [{ known }] = await query('SELECT to_regtype($1) AS known', [type]);
        if (!known) await query(`CREATE DOMAIN ${type} AS text`);
      }
      const name = nameOf(table);
      await query(`CREATE TABLE ${name} (${tableElements(table, quote)})`);
      await query(`ALTER TABLE ${name} REPLICA IDENTITY ${table.replica_identity}`);
      await query(`INSERT INTO ${name} SELECT * FROM json_populate_recordset(NULL::${name}, $1)`, [
        JSON.stringify(table.rows),
      ]);
    }
    for (const [publication, names] of Object.entries(members)) {
      await query(`CREATE PUBLICATION ${quote(publication)}`);
      for (const table of tables.filter(({ schema, name }) => names.includes(`${schema}.${name}`)))
        await query(`ALTER PUBLICATION ${quote(publication)} ADD TABLE ${nameOf(table)}`);
    }
  };
  for (const database of DATABASES) await withClient(urlOf(database), load);
}

/** The Postgres of `HEADWATER_TEST_POSTGRES`, emptied, with what it logs from now on. */
export async function takeRealPostgres() {
  await emptyServer(GIVEN.systemUrl);
  await emptyPostgres();
  const url = urlOf('postgres');
  // Through the server, whose files may be in a container.
  const ask = (sql: string) =>
    execFileSync(toolPath('psql'), [url, '-XAtc', sql], { encoding: 'utf8', maxBuffer: Infinity });
  const start = Number(ask('SELECT size FROM pg_stat_file(pg_current_logfile())'));
  return { url, log: () => ask(`SELECT pg_read_file(pg_current_logfile(), ${start}, 1 << 29)`) };
}
