import { isWholeCatalogRead } from '../../core/catalog/rows';
import { type Materialize, startMaterialize } from '../support/materialize';
import { dbtProject } from './project';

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
  const readsOf = async (command: string) => {
    const before = server.statements().length;
    await project.headwater(command);
    return server.statements().slice(before).filter(isWholeCatalogRead).length;
  };
  await project.headwater('run');
  expect([await readsOf('plan'), await readsOf('run')]).toEqual([1, 1]);
  project.write({ 'models/base.sql': 'select 2 as n' });
  expect(await readsOf('run')).toBeLessThanOrEqual(2);
  project.write({ 'models/base.sql': 'select 3 as n' });
  expect(await readsOf('deploy')).toBeLessThanOrEqual(4);
  expect(await server.query(`SELECT n FROM ${project.schema}.total`)).toEqual([{ n: 3 }]);
}, 600_000);
