import { setTimeout as sleep } from 'node:timers/promises';
import { eventually } from '../../support/eventually';
import type { Postgres } from '../../support/postgres';
import type { Sandbox } from '../../support/sandbox';

type Queryable = Pick<Sandbox | Postgres, 'query'>;

export const CONNECTION = `CREATE CONNECTION pg TO POSTGRES (HOST 'db.example', USER postgres, DATABASE postgres)`;

export async function run(server: Queryable, ...statements: string[]) {
  for (const statement of statements) await server.query(statement);
}

/** Rows as sorted arrays of values. */
export async function values(server: Queryable, sql: string) {
  const rows = (await server.query(sql)).map((row) => Object.values(row));
  return rows.sort((a, b) => (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1));
}

export const converges = (server: Queryable, sql: string, rows: unknown[][]) =>
  eventually(async () => expect(await values(server, sql)).toEqual(rows));

export const failsWith = (server: Queryable, sql: string, message: string | RegExp) =>
  eventually(() => expect(server.query(sql)).rejects.toThrow(message));

export const matches = (sandbox: Sandbox, name: string, postgres: Postgres, table = name) =>
  eventually(async () =>
    expect(await values(sandbox, `SELECT * FROM ${name}`)).toEqual(
      await values(postgres, `SELECT * FROM ${table}`),
    ),
  );

export const statusOf = (name: string) =>
  `SELECT status FROM mz_internal.mz_source_statuses WHERE name = '${name}'`;

/** A table with no key and many equal rows, in a publication of the same name. */
export const publish = (postgres: Postgres, name: string, rows = 100) =>
  postgres.query(`
    CREATE TABLE ${name} (id int NOT NULL, n int);
    ALTER TABLE ${name} REPLICA IDENTITY FULL;
    INSERT INTO ${name} SELECT g % 1000, 0 FROM generate_series(1, ${rows}) g;
    CREATE PUBLICATION ${name} FOR TABLE ${name}`);

/** Inserts, updates and deletes until it is told to stop, through any restart of the upstream. */
export function keepWriting(postgres: Postgres, ...tables: string[]) {
  let writing = true;
  let committed = 0;
  const done = (async () => {
    for (let round = 0; writing; round++) {
      const statements = tables.map(
        (table) => `
          INSERT INTO ${table} VALUES (${round % 50}, 0), (${round % 50}, 0);
          UPDATE ${table} SET n = n + 1 WHERE id = ${(round * 7) % 50};
          DELETE FROM ${table} WHERE ctid = (SELECT min(ctid) FROM ${table} WHERE id = ${(round * 3) % 50});`,
      );
      await postgres.query(statements.join('')).then(
        () => committed++,
        () => undefined,
      );
      await sleep(15);
    }
  })();
  return {
    /** Resolves after a few more commits. */
    async some() {
      const target = committed + 5;
      await eventually(() => expect(committed).toBeGreaterThan(target));
    },
    stop() {
      writing = false;
      return done;
    },
  };
}
