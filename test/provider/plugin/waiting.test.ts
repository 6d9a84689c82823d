import { once } from 'node:events';
import { createServer } from 'node:net';
import { isWholeCatalogRead } from '../../../core/catalog/rows';
import { eventually } from '../../support/eventually';
import { startMaterialize } from '../../support/materialize';
import { startProvider } from './harness';

let sandbox;
beforeAll(async () => (sandbox = await startMaterialize({ sandbox: [] })));
afterAll(() => sandbox.stop());

test('a chain of 20 views reads the whole catalog once and takes one lease', async () => {
  const views = (await startProvider(sandbox.url)).resource('view');
  const before = sandbox.statements().length;
  for (let n = 0; n < 20; n++)
    await views.create({ name: `v${n}`, statement: n === 0 ? 'SELECT 1 AS n' : `SELECT n FROM v${n - 1}` });
  const sent = sandbox.statements().slice(before);
  expect(sent.filter(isWholeCatalogRead)).toHaveLength(1);
  expect(sent.filter((sql) => sql.startsWith('CREATE TEMPORARY VIEW'))).toHaveLength(1);
  await eventually(async () =>
    expect(await sandbox.query("SELECT name FROM mz_views WHERE name = 'headwater_lease'")).toEqual([]),
  );
});

describe('a view that never hydrates', () => {
  const totals = (n) => ({ name: 'totals', statement: `SELECT ${n} AS n`, cluster_name: 'quickstart' });
  let state;

  beforeAll(async () => {
    await sandbox.query('CREATE MATERIALIZED VIEW totals AS SELECT 1 AS n');
    state = await (await startProvider(sandbox.url)).resource('materialized_view').create(totals(1));
    await sandbox.asSystem("ALTER SYSTEM SET sandbox_hydration_delay = '1h'");
  });

  async function edit(settings) {
    const provider = await startProvider(sandbox.url, settings);
    const views = provider.resource('materialized_view');
    return { provider, applied: views.apply(await views.plan(state, totals(2))) };
  }

  test('ends at the timeout, with what was waited for', async () => {
    const { applied } = await edit({ timeout: 2 });
    await expect(applied).rejects.toThrow(/Gave up after 2 s of waiting for materialize.public.totals/);
  });

  test("ends at Terraform's stop, and the old view still serves", async () => {
    const log = jest.spyOn(process.stderr, 'write').mockReturnValue(true);
    const { provider, applied } = await edit({});
    await eventually(() => expect(log).toHaveBeenCalledWith(expect.stringMatching(/Waiting for .*totals/)));
    log.mockRestore();
    provider.stop();
    await expect(applied).rejects.toThrow(/interrupted.\nIt was waiting for materialize.public.totals/);
    expect(await sandbox.query('SELECT n FROM totals')).toEqual([{ n: 1 }]);
  });
});

test("Terraform's stop ends a read from a server that has gone silent", async () => {
  const silent = createServer(() => undefined).listen(0, '127.0.0.1');
  await once(silent, 'listening');
  const provider = await startProvider(
    `postgres://materialize@127.0.0.1:${silent.address().port}/materialize?sslmode=disable&connect_timeout=600`,
  );
  const planned = provider.resource('view').plan(null, { name: 'v', statement: 'SELECT 1' });
  provider.stop();
  await expect(planned).rejects.toThrow('Stopped');
  silent.close();
});
