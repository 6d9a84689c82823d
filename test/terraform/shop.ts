import { type Binary, type Env, terraformProject } from '../support/terraform';

export const CONNECTION = `
resource "materialize_secret" "password" {
  name  = "password"
  value = "hunter2"
}
resource "materialize_connection_postgres" "pg" {
  name     = "pg"
  host     = "pg.example.com"
  database = "shop"
  user { text = "app" }
  password { name = materialize_secret.password.name }
}`;

/** A Postgres source, with a subsource for each of `tables`. */
export function source({ name = 'shop', publication = 'shop', tables = [] as string[], more = '' } = {}) {
  return `${CONNECTION}
resource "materialize_source_postgres" "shop" {
  name        = "${name}"
  publication = "${publication}"
  postgres_connection { name = materialize_connection_postgres.pg.name }
  ${tables.map((table) => `table { upstream_name = "${table}" }`).join('\n')}
  ${more}
}`;
}

export const table = (name: string, more = '') => `
resource "materialize_source_table_postgres" "${name}" {
  name          = "${name}"
  upstream_name = "${name}"
  source { name = materialize_source_postgres.shop.name }
  ${more}
}`;

export const view = (name: string, statement: string, more = '') => `
resource "materialize_view" "${name}" {
  name      = "${name}"
  statement = "${statement}"
  ${more}
}`;

/** A reference to a table's whole name, for a view's statement. */
export const nameOf = (name: string) => `\${materialize_source_table_postgres.${name}.qualified_sql_name}`;

/** A project in a new database of its own, so that cases can share a sandbox. */
export async function projectIn(
  sandbox,
  database: string,
  hcl: string,
  { binary = 'terraform' as Binary, env = {} as Env } = {},
) {
  await sandbox.query(`CREATE DATABASE ${database}`);
  return terraformProject({ binary, url: sandbox.url, env: { MZ_DATABASE: database, ...env }, hcl });
}
