import { apply, Catalog, connect, parseTargetUrl, plan, readCatalog } from '../../core';
import { cloneInto } from '../../sandbox/clone';
import { captureCatalog } from '../../workflows/clone/capture';
import { Deployment } from '../../workflows/deploy/deployment';
import { tempFolder } from '../support/folders';
import { startMaterialize } from '../support/materialize';
import { startSandbox } from '../support/sandbox';
import { sqlProject } from '../support/sql-project';

const gauges = (value, prefix = 'mz_metric_sink_shop_') =>
  sqlProject(`
    CREATE VIEW gauges AS SELECT 'orders' AS metric_name, 'gauge' AS metric_type,
      '{}'::map[text => text] AS labels, ${value}::float8 AS value, 'Open orders' AS help;
    CREATE METRIC SINK published FROM gauges WITH (PREFIX '${prefix}')`);

let sandbox, session;

beforeAll(async () => {
  sandbox = await startMaterialize({ sandbox: [] });
  await sandbox.asSystem('ALTER SYSTEM SET enable_metric_sink = true');
  session = await connect(parseTargetUrl(sandbox.url));
  await apply(session, gauges(1));
});

afterAll(async () => {
  await session.close();
  await sandbox.stop();
});

const stepsTo = async (project) => plan(project, await readCatalog(session)).steps;
const listed = () => sandbox.query('SHOW METRIC SINKS');
const PUBLISHED = [{ name: 'published', relation: 'gauges', cluster: 'quickstart' }];

test('it is read back as it was declared', async () => {
  expect(await stepsTo(gauges(1))).toEqual([]);
});

test.each([
  ['its own prefix', gauges(1, 'mz_metric_sink_other_')],
  ['its input', gauges(2, 'mz_metric_sink_other_')],
])('an edit to %s makes it again, and says that it is missing for a while', async (_, project) => {
  const hazards = (await stepsTo(project)).flatMap((step) => step.hazards);
  expect(hazards).toEqual([{ type: 'interrupts', object: 'materialize.public.published' }]);
  await apply(session, project);
  expect(await stepsTo(project)).toEqual([]);
  expect(await listed()).toEqual(PUBLISHED);
});

test('a deploy moves it to the new input, and a rollback moves it back', async () => {
  const declare = async () => ({ project: gauges(3), scope: {}, waiting: [] });
  const deployable = { name: 'shop', settings: {}, declare, test: async () => undefined };
  const deployment = new Deployment(session, deployable, { allow: ['interrupts:*.published'] });
  await deployment.stage();
  await deployment.promote();
  expect([await stepsTo(gauges(3)), await listed()]).toEqual([[], PUBLISHED]);
  await deployment.rollback();
  expect([await stepsTo(gauges(2, 'mz_metric_sink_other_')), await listed()]).toEqual([[], PUBLISHED]);
});

test('a clone has it, bound to its input', async () => {
  const dir = tempFolder({});
  expect(await cloneInto(dir, await captureCatalog(session))).toEqual([]);
  const clone = await startSandbox({ dir });
  expect(await clone.query('SHOW METRIC SINKS').finally(() => clone.stop())).toEqual(PUBLISHED);
});

test('it is refused on a server whose catalog would not show it', async () => {
  const { rows } = await readCatalog(session);
  const older = new Catalog({ ...rows, version: 2603900, items: [], definitions: [], shown: [] });
  expect(() => plan(gauges(1), older)).toThrow('does not show a metric sink. Upgrade it to v26.41');
});
