import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from '../../support/eventually';
import { tempFolder } from '../../support/folders';
import { startPostgres } from '../../support/postgres';
import { startSandbox } from '../../support/sandbox';
import { describeWith } from '../../support/tools';
import { CONNECTION, converges, keepWriting, matches, publish, run, values } from './helpers';

describeWith(['postgres'], "ingestion across the server's migration", () => {
  test('every connector goes on where it was, and Postgres keeps its slot', async () => {
    const postgres = await startPostgres();
    const fixtures = tempFolder({ 'topics/clicks.jsonl': '{"value": "a"}\n' });
    const sandbox = await startSandbox({ upstreams: { 'db.example': postgres.target, broker: fixtures } });
    const writer = keepWriting(postgres, 'orders');
    try {
      await publish(postgres, 'orders');
      await run(
        sandbox,
        CONNECTION,
        `CREATE SOURCE first_name FROM POSTGRES CONNECTION pg (PUBLICATION 'orders') FOR ALL TABLES`,
        'ALTER SOURCE first_name RENAME TO shop',
        `CREATE CONNECTION k TO KAFKA (BROKER 'broker:9092', SECURITY PROTOCOL PLAINTEXT)`,
        `CREATE SOURCE clicks FROM KAFKA CONNECTION k (TOPIC 'clicks') FORMAT TEXT`,
        `CREATE SOURCE house FROM LOAD GENERATOR AUCTION (TICK INTERVAL '20ms') FOR TABLES (bids)`,
        'SELECT * FROM orders, clicks',
      );
      await converges(sandbox, 'SELECT count(*) > 5 FROM bids', [[true]]);
      const bids = await values(sandbox, 'SELECT * FROM bids');
      const slots = await postgres.slots();
      const idOfShop = `SELECT id FROM mz_sources WHERE name = 'shop'`;
      const id = await values(sandbox, idOfShop);

      await sandbox.migrate();
      await writer.some();
      await writer.stop();
      appendFileSync(join(fixtures, 'topics/clicks.jsonl'), '{"value": "b"}\n');

      expect(await values(sandbox, idOfShop)).not.toEqual(id);
      await matches(sandbox, 'orders', postgres);
      expect(slots).toHaveLength(1);
      expect(await postgres.slots()).toEqual(slots);
      expect(postgres.copiesOf('orders')).toBe(1);
      await converges(sandbox, 'SELECT * FROM clicks', [['a'], ['b']]);
      await converges(
        sandbox,
        `SELECT count(*) > ${bids.length + 50} AS more, count(*) = count(DISTINCT id) AS once FROM bids`,
        [[true, true]],
      );
      expect(await values(sandbox, 'SELECT * FROM bids')).toEqual(expect.arrayContaining(bids));

      await sandbox.query('DROP SOURCE shop CASCADE');
      await eventually(async () => expect(await postgres.slots()).toEqual([]));
    } finally {
      await writer.stop();
      await sandbox.stop().finally(postgres.stop);
    }
  });
});
