import fc from 'fast-check';
import { type Catalog, readCatalog, type Session } from '../../core';
import { isWholeCatalogRead } from '../../core/catalog/rows';
import { ServerError } from '../../core/client/session';
import { runScript, type Server, startServer, watched } from '../acceptance/server';
import { FULL, SEED } from '../support/tools';

let server: Server;
let database: string;
let writer: Session;

beforeAll(async () => {
  server = await startServer();
  writer = await server.connect((database = await server.createDatabase()));
});
afterAll(async () => {
  await writer.close();
  await server.dropDatabase(database);
  await server.stop();
});

const contents = ({ rows }: Catalog) =>
  Object.entries(rows).map(([name, value]) => [
    name,
    Array.isArray(value) ? value.map((row) => JSON.stringify(row)).sort() : value,
  ]);

test('a later read asks only for what has changed', async () => {
  const reader = watched(writer);
  const first = await readCatalog(reader);
  expect(await readCatalog(reader)).toBe(first);
  await runScript(
    writer,
    "CREATE VIEW x AS SELECT 1 AS n; COMMENT ON VIEW x IS 'x'; GRANT SELECT ON x TO bi; ALTER VIEW x RENAME TO y",
  );
  expect((await readCatalog(reader)).item([database, 'public', 'y'])).toMatchObject({
    kind: 'view',
    comment: 'x',
  });
  expect(reader.sent.filter(isWholeCatalogRead)).toHaveLength(1);
});

test('after any DDL, it gives what a whole read gives', async () => {
  const name = fc.constantFrom('a', 'b', 'c');
  const statement = fc
    .tuple(name, name)
    .chain(([one, two]) =>
      fc.constantFrom(
        `CREATE VIEW ${one} AS SELECT 1 AS n`,
        `CREATE TABLE ${one} (n int)`,
        `CREATE OR REPLACE VIEW ${one} AS SELECT ${two}.n FROM ${two}`,
        `CREATE OR REPLACE MATERIALIZED VIEW ${one} AS SELECT n FROM ${two}`,
        `CREATE INDEX ON ${one} (n)`,
        `CREATE SECRET secret_${one} AS 'x'`,
        ...['VIEW', 'TABLE', 'MATERIALIZED VIEW'].flatMap((kind) => [
          `DROP ${kind} ${one} CASCADE`,
          `ALTER ${kind} ${one} RENAME TO ${two}`,
          `ALTER ${kind} ${one} OWNER TO steward`,
          `COMMENT ON ${kind} ${one} IS '${two}'`,
        ]),
        `COMMENT ON COLUMN ${one}.n IS '${two}'`,
        `COMMENT ON SCHEMA public IS '${two}'`,
        `GRANT SELECT ON ${one} TO bi`,
        `REVOKE SELECT ON ${one} FROM bi`,
        `CREATE SCHEMA ${one}`,
        `ALTER DEFAULT PRIVILEGES FOR ROLE steward IN SCHEMA public GRANT SELECT ON TABLES TO bi`,
        `ALTER DEFAULT PRIVILEGES FOR ROLE steward IN SCHEMA public REVOKE SELECT ON TABLES FROM bi`,
        `SET search_path = public, ${one}`,
      ),
    );
  let accepted = 0;
  for (const batch of fc.sample(fc.array(statement, { minLength: 2, maxLength: 6 }), {
    seed: SEED,
    numRuns: FULL ? 300 : 25,
  })) {
    await readCatalog(writer);
    for (const sql of batch)
      await writer.query(sql).then(
        () => accepted++,
        (error) => expect(error).toBeInstanceOf(ServerError),
      );
    // A copy is a session that has read nothing yet.
    const [caughtUp, whole] = [await readCatalog(writer), await readCatalog({ ...writer })];
    expect({ batch, rows: contents(caughtUp) }).toEqual({ batch, rows: contents(whole) });
  }
  expect(accepted).toBeGreaterThan(15);
}, 1_800_000);
