import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { DatabaseError } from 'pg';
import { eventually } from '../../support/eventually';
import { startPostgres } from '../../support/postgres';
import { startSandbox } from '../../support/sandbox';
import { describeWith, FULL, SEED } from '../../support/tools';
import { CONNECTION, keepWriting, matches, publish, run, values } from './helpers';

const KILLS = FULL ? 50 : 5;

describeWith(['postgres'], 'kill -9 during DDL and ingestion', () => {
  test(
    `${KILLS} kills lose no acknowledged statement and no upstream row`,
    async () => {
      const postgres = await startPostgres();
      const sandbox = await startSandbox({ upstreams: { 'db.example': postgres.target } });
      const writer = keepWriting(postgres, 'orders');
      /** Whether each object must exist. One whose statement got no answer may be either way. */
      const acknowledged = new Map<string, boolean>();
      let turn = 0;

      const objects = () =>
        sandbox.query(
          `SELECT name, type FROM mz_objects WHERE id LIKE 'u%' AND name ~ '^o[0-9]+$' ORDER BY oid`,
        );

      async function send(name: string, exists: boolean, sql: string) {
        acknowledged.delete(name);
        await sandbox.query(sql);
        acknowledged.set(name, exists);
      }

      /** Keeps about six objects alive, until the connection is lost. */
      async function churn() {
        for (;;) {
          const name = `o${turn++}`;
          const creations = [
            `CREATE TABLE ${name} FROM SOURCE shop (REFERENCE orders)`,
            `CREATE VIEW ${name} AS SELECT * FROM orders`,
            `CREATE SOURCE ${name} FROM POSTGRES CONNECTION pg (PUBLICATION 'orders')`,
          ];
          await send(name, true, creations[turn % creations.length]);
          for (const old of (await objects()).slice(0, -6))
            await send(old.name, false, `DROP ${old.type} ${old.name}`);
          await sleep(30);
        }
      }

      try {
        await publish(postgres, 'orders', 2000);
        await run(
          sandbox,
          CONNECTION,
          `CREATE SOURCE shop FROM POSTGRES CONNECTION pg (PUBLICATION 'orders')`,
          'CREATE TABLE orders FROM SOURCE shop (REFERENCE orders)',
        );
        for (const delay of fc.sample(fc.integer({ min: 0, max: 600 }), {
          seed: SEED,
          numRuns: KILLS,
          unbiased: true,
        })) {
          const first = `o${turn}`;
          const churning = churn().catch((error: unknown) => error);
          // However slow the machine, each kill has a fresh acknowledgement to lose.
          await eventually(() => expect(acknowledged.has(first)).toBe(true));
          await sleep(delay);
          await sandbox.kill();
          expect(await churning).not.toBeInstanceOf(DatabaseError);
          await sandbox.restart();
          const present = new Set((await objects()).map(({ name }) => name));
          expect([...acknowledged].filter(([name, exists]) => present.has(name) !== exists)).toEqual([]);
        }
        await writer.stop();

        const readers = (await objects()).filter(({ type }) => type !== 'source').map(({ name }) => name);
        for (const name of ['orders', ...readers]) await matches(sandbox, name, postgres, 'orders');
        const slots = await values(sandbox, 'SELECT replication_slot FROM mz_internal.mz_postgres_sources');
        await eventually(async () => expect(await postgres.slots()).toEqual(slots.flat()));
      } finally {
        await writer.stop();
        await sandbox.stop().finally(postgres.stop);
      }
    },
    KILLS * 30_000,
  );
});
