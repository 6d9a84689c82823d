import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { splitStatements } from '../../core/sql';
import type { MigrationReport } from '../../workflows/preview/report';
import { headwater } from '../support/cli';
import { tempFolder } from '../support/folders';
import { type Materialize, type MaterializeOptions, startMaterialize } from '../support/materialize';

export const WIDE_TABLES = Array.from({ length: 12 }, (_, index) => `t${index}`);

const UPSTREAM = `
version: 1
tables:
  public.orders:
    columns: { id: integer not null, total: 'numeric(10, 2)', state: order_state }
    primary_key: [id]
  public.items:
    columns: { id: bigint, tags: 'text[]' }
${WIDE_TABLES.map((name) => `  public.${name}:\n    columns: { id: integer, amount: integer }`).join('\n')}
publications:
  shop: [public.orders, public.items]
  wide: [${WIDE_TABLES.map((name) => `public.${name}`)}]
topics:
  clicks: { partitions: 1 }
`;

export const CONNECTIONS = `
  CREATE SECRET password AS 'hunter2';
  CREATE CONNECTION pg TO POSTGRES (HOST 'db.test', DATABASE shop, USER mz, PASSWORD SECRET password);
  CREATE CONNECTION broker TO KAFKA (BROKER 'kafka.test:9092', SECURITY PROTOCOL PLAINTEXT);`;

/** Each kind of source that the migration treats in a way of its own, and each kind of reader. */
export const SHOP = `${CONNECTIONS}
  CREATE ROLE bi; CREATE ROLE monitor;
  CREATE SOURCE shop FROM POSTGRES CONNECTION pg (PUBLICATION 'shop', TEXT COLUMNS (orders.state)) FOR ALL TABLES;
  CREATE SOURCE clicks FROM KAFKA CONNECTION broker (TOPIC 'clicks') KEY FORMAT TEXT VALUE FORMAT JSON ENVELOPE UPSERT;
  CREATE SOURCE modern FROM POSTGRES CONNECTION pg (PUBLICATION 'shop');
  CREATE TABLE modern_items FROM SOURCE modern (REFERENCE public.items);
  CREATE SOURCE hook IN CLUSTER quickstart FROM WEBHOOK BODY FORMAT JSON;
  CREATE VIEW paid AS SELECT id, total FROM orders WHERE state = 'paid';
  CREATE MATERIALIZED VIEW revenue AS SELECT sum(total) AS amount FROM paid;
  CREATE INDEX revenue_index ON revenue (amount);
  CREATE SINK revenue_out FROM revenue INTO KAFKA CONNECTION broker (TOPIC 'out') FORMAT JSON ENVELOPE DEBEZIUM;
  CREATE VIEW position AS SELECT lsn FROM shop_progress;
  CREATE VIEW visitors AS SELECT key FROM clicks;
  GRANT SELECT ON orders, clicks, shop TO bi;
  GRANT SELECT ON shop_progress TO monitor;
  COMMENT ON SOURCE shop IS 'the shop''s database';
  COMMENT ON SOURCE orders IS 'every order';
  COMMENT ON COLUMN shop_progress.lsn IS 'how far\nit has read \\o/';`;

export async function runScript(sandbox: Materialize, sql: string) {
  for (const statement of splitStatements(sql)) await sandbox.query(statement);
}

export async function startWith(
  sql: string,
  parameters: Record<string, unknown> = {},
  options: MaterializeOptions = {},
) {
  const folder = tempFolder({
    'upstream.yml': UPSTREAM,
    'subjects/clicks-value.avsc':
      '{"type": "record", "name": "click", "fields": [{"name": "page", "type": "string"}]}',
    'tables/public.orders.csv': 'id,total,state\n1,10.50,paid\n2,77.77,open\n',
  });
  const sandbox = await startMaterialize({
    upstreams: { 'db.test': folder, 'kafka.test': folder, 'registry.test': folder },
    ...options,
  });
  for (const [name, value] of Object.entries(parameters))
    await sandbox.asSystem(`ALTER SYSTEM SET ${name} = ${value}`);
  await runScript(sandbox, sql);
  return sandbox;
}

export async function preview(args: string[], { cwd = tempFolder(), env = {} } = {}) {
  const { stdout, ...rest } = await headwater(cwd, ['migrate', 'preview', '--json', ...args], { env });
  if (stdout === '') throw new Error(rest.stderr);
  return { ...rest, report: JSON.parse(stdout) as MigrationReport };
}

export async function captureOf(sandbox: Materialize) {
  const file = join(tempFolder(), 'capture.json');
  const { code, stderr } = await headwater(tempFolder(), [
    'sandbox',
    'clone',
    '--url',
    sandbox.url,
    '--save-capture',
    file,
  ]);
  if (code !== 0) throw new Error(stderr);
  return JSON.parse(readFileSync(file, 'utf8'));
}

export function fileOf(capture: unknown) {
  const file = join(tempFolder(), 'capture.json');
  writeFileSync(file, JSON.stringify(capture));
  return file;
}

/** The same data, with names that are short enough to read in a test. */
export const short = <T>(value: T): T =>
  JSON.parse(JSON.stringify(value).replaceAll('materialize.public.', ''));

export async function idsByName(sandbox: Materialize): Promise<Record<string, string>> {
  const rows = await sandbox.query("SELECT name, id FROM mz_objects WHERE id LIKE 'u%'");
  return Object.fromEntries(rows.map(({ name, id }) => [name, id]));
}
