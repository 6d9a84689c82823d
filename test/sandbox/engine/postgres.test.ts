import { join } from 'node:path';
import { tempFolder } from '../../support/folders';
import { ROOT } from '../../support/tools';

test('a fault inside the WASM is an error, after which the engine serves what it had committed', async () => {
  // From the build, since the worker is a file of its own.
  const { Postgres } = await import(join(ROOT, 'dist', 'sandbox', 'engine', 'postgres.js'));
  const onStart = jest.fn();
  const postgres = new Postgres({ folder: join(tempFolder(), 'engine') }, onStart);
  const run = (sql: string) => postgres.exclusively((send) => send([{ sql }]));

  await run('CREATE TABLE kept AS SELECT 1 AS a');
  await expect(run('SELECT pg_terminate_backend(pg_backend_pid()), pg_sleep(0.01)')).rejects.toThrow("the sandbox's engine failed");
  expect(await run('TABLE kept')).toMatchObject([{ rows: [['1']] }]);
  expect(onStart).toHaveBeenCalledTimes(2);
  await postgres.close();
});
