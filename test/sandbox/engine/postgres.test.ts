import { join } from 'node:path';
import { tempFolder } from '../../support/folders';
import { ROOT } from '../../support/tools';

test('a fault inside the WASM is an error, after which the engine serves what it had committed', async () => {
  // From the build, since the worker is a file of its own.
  const { Postgres } = await import(join(ROOT, 'dist', 'sandbox', 'engine', 'postgres.js'));
  const onStart = jest.fn();
  const postgres = new Postgres({ folder: join(tempFolder(), 'engine') }, onStart);
  const run = (sql: string) => postgres.exclusively((send) => send([{ sql }]));

  try {
    await run('CREATE TABLE kept AS SELECT 1 AS a');
    // Logical decoding is known to fault, and PGlite answers as if there were no rows.
    await run("SELECT pg_create_logical_replication_slot('s', 'pgoutput', true)");
    await run('CREATE PUBLICATION p FOR ALL TABLES');
    await run('INSERT INTO kept VALUES (2)');
    const decode =
      "SELECT count(*) FROM pg_logical_slot_get_binary_changes('s', NULL, NULL, 'proto_version', '1', 'publication_names', 'p')";
    await expect(run(decode)).rejects.toThrow("the sandbox's engine failed");
    expect(await run('TABLE kept')).toMatchObject([{ rows: [['1'], ['2']] }]);
    expect(onStart).toHaveBeenCalledTimes(2);
  } finally {
    await postgres.close();
  }
});
