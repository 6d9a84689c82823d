import { apply, parseTargetUrl, readCatalog, withSession } from '../../core';
import { ItemReader } from '../../core/catalog/items';
import { isWholeCatalogRead } from '../../core/catalog/rows';
import { type Materialize, startMaterialize } from '../support/materialize';
import { REAL } from '../support/real/settings';
import { sqlProject } from '../support/sql-project';
import { dbtProject } from './project';

const isLease = (sql: string) => sql.startsWith('CREATE TEMPORARY VIEW headwater_lease');

let server: Materialize;

beforeAll(async () => (server = await startMaterialize()));
afterAll(() => server.stop());

test('commands read the whole catalog no more often than they must', async () => {
  const project = dbtProject(
    {
      'models/base.sql': 'select 1 as n',
      'models/total.sql': "{{ config(materialized='materialized_view') }} select n from {{ ref('base') }}",
    },
    { sandbox: server },
  );
  const readsAndLeases = async (command: string) => {
    const before = server.statements().length;
    await project.headwater(command);
    const sent = server.statements().slice(before);
    return [isWholeCatalogRead, isLease].map((counts) => sent.filter(counts).length);
  };
  await project.headwater('run');
  expect(await readsAndLeases('plan')).toEqual([1, 0]);
  expect(await readsAndLeases('run')).toEqual([1, 0]);
  project.write({ 'models/base.sql': 'select 2 as n' });
  // A real server may not have hydrated the successor at the first look, and a wait gives the lease up.
  expect(REAL ? ['1,1', '1,2'] : ['1,1']).toContain(String(await readsAndLeases('run')));
  project.write({ 'models/base.sql': 'select 3 as n' });
  expect(await readsAndLeases('deploy')).toEqual([3, 2]);
  expect(await server.query(`SELECT n FROM ${project.schema}.total`)).toEqual([{ n: 3 }]);
}, 600_000);

test.each(['plan', 'run'])(
  'an unchanged %s asks for the catalog once, and not again for changes',
  async (command) => {
    const project = dbtProject({ 'models/base.sql': 'select 1 as n' }, { sandbox: server });
    await project.headwater('run');
    const before = server.statements().length;
    await project.headwater(command);
    const queries = server
      .statements()
      .slice(before)
      .filter((sql) => sql.startsWith('SELECT'));
    expect(queries.map(isWholeCatalogRead)).toEqual([true]);
  },
);

test('a run sees what its first hook changed', async () => {
  const project = dbtProject({ 'models/base.sql': 'select 1 as n' }, { sandbox: server });
  await project.headwater('run');
  project.write({
    'dbt_project.yml': `name: shop\nprofile: shop\non-run-start: DROP VIEW ${project.schema}.base`,
  });
  await project.headwater('run');
  expect(await server.query(`SELECT n FROM ${project.schema}.base`)).toEqual([{ n: 1 }]);
});

test('steps never rest on a catalog that the caller had read', () =>
  withSession(parseTargetUrl(server.url), async (session) => {
    const justRead = await readCatalog(session);
    await server.query('CREATE VIEW meanwhile AS SELECT 1 AS n');
    const { steps } = await apply(session, sqlProject('CREATE VIEW meanwhile AS SELECT 1 AS n'), {
      justRead,
    });
    expect(steps).toEqual([]);
  }));

test("other teams' objects are not parsed", async () => {
  await server.query('CREATE SCHEMA theirs');
  await server.query('CREATE TABLE theirs.their_table (n int)');
  await server.query('CREATE VIEW theirs.their_view AS SELECT n FROM theirs.their_table');
  const ours = (n: number) => sqlProject(`CREATE SCHEMA ours; CREATE VIEW ours.our_view AS SELECT ${n} AS n`);
  const read = jest.spyOn(ItemReader.prototype, 'read');
  await withSession(parseTargetUrl(server.url), async (session) => {
    for (const n of [1, 2, 2]) await apply(session, ours(n));
  });
  const parsed = new Set(read.mock.calls.map(([{ name }]) => name.split('_')[0]));
  expect([...parsed]).toEqual(['our']);
});
