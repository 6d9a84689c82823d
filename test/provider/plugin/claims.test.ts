import { UNKNOWN } from '../../../provider/schema';
import { startMaterialize } from '../../support/materialize';
import { startProvider } from './harness';

let server, a, b;

const table = (name, more = {}) => ({
  name,
  schema_name: 'shop',
  column: [{ name: 'x', type: 'text' }],
  ...more,
});
const tables = async () => (await startProvider(server.url, { allow: ['drops-data:*'] })).resource('table');

beforeAll(async () => {
  server = await startMaterialize();
  await server.query('CREATE SCHEMA shop');
  const run = await tables();
  [a, b] = [await run.create(table('a')), await run.create(table('b'))];
});
afterAll(() => server.stop());

describe.each([
  ['one order', (calls) => calls],
  ['the other', (calls) => calls.toReversed()],
])('in %s', (_, ordered) => {
  test.each([
    [
      'a name is put first',
      () => [
        [a, table('z')],
        [b, table('a')],
        [null, table('b')],
      ],
    ],
    [
      'a name is put before the only one',
      () => [
        [a, table('z')],
        [null, table('a')],
      ],
    ],
    [
      'the first name goes',
      () => [
        [a, table('b')],
        [b, null],
      ],
    ],
    [
      'two names trade places',
      () => [
        [a, table('b')],
        [b, table('a')],
      ],
    ],
    [
      'other values are unknown',
      () => [
        [a, table('z', { comment: UNKNOWN })],
        [null, table('a', { comment: UNKNOWN })],
      ],
    ],
  ])('a count is refused where %s', async (_, calls) => {
    const run = await tables();
    const planAll = async () => {
      for (const [prior, config] of ordered(calls())) await run.plan(prior, config);
    };
    await expect(planAll()).rejects.toThrow('passes from one resource to another');
  });

  test('renamed_from frees a name for another resource', async () => {
    const run = await tables();
    for (const [prior, config] of ordered([
      [a, table('z', { renamed_from: 'a' })],
      [null, table('a')],
    ]))
      expect((await run.plan(prior, config)).state).toMatchObject({ name: config.name });
  });
});

test('a deposed copy that is read after its resource was planned is forgotten', async () => {
  const run = await tables();
  expect((await run.plan(await run.read(a), table('a'))).state).toEqual(a);
  expect(await run.read(a)).toBeNull();
});

test('one that is planned first gives its resource an update, after which the destroy drops nothing', async () => {
  const planning = await tables();
  await planning.plan(await planning.read(a), null);
  expect((await planning.plan(await planning.read(a), table('a'))).state.in_sync).toBe(UNKNOWN);

  const applying = await tables();
  await applying.plan(a, table('a'));
  await applying.apply(await applying.plan(a, null));
  expect(await server.query('SELECT * FROM shop.a')).toEqual([]);
});

test('a new label takes the object over, even if the apply destroys the old label first', async () => {
  const planning = await tables();
  const [destroy] = await Promise.all([planning.plan(b, null), planning.plan(null, table('b'))]);
  await (await tables()).apply(destroy);
  expect(await server.query('SELECT * FROM shop.b')).toEqual([]);
});

test('a new label that comes after the drop was planned is refused', async () => {
  const planning = await tables();
  await planning.plan(b, null);
  await expect(planning.plan(null, table('b'))).rejects.toThrow('add a `moved` block');
});

test.each([{}, { renamed_from: 'old' }])(
  'a rename with %j counts for its readers while other values are unknown',
  async (more) => {
    const database_name = `db${Object.keys(more).length}`;
    await server.query(`CREATE DATABASE ${database_name}`);
    const tunnel = (name, host) => ({ name, database_name, host, user: 'me', port: 22, validate: false });
    const through = (name) => ({
      ...{ name: 'pg', database_name, host: 'db.test', database: 'shop', user: [{ text: 'app' }] },
      ...{ ssh_tunnel: [{ name, database_name }], validate: false },
    });
    const building = await startProvider(server.url);
    const tunnelState = await building.resource('connection_ssh_tunnel').create(tunnel('old', 'db.test'));
    const pgState = await building.resource('connection_postgres').create(through('old'));

    const { resource } = await startProvider(server.url);
    await resource('connection_ssh_tunnel').plan(tunnelState, { ...tunnel('new', UNKNOWN), ...more });
    expect((await resource('connection_postgres').plan(pgState, through('new'))).diagnostics).toEqual([]);
  },
);
