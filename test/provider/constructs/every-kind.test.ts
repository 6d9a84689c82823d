import { apply, connect, parseTargetUrl, plan, readCatalog } from '../../../core';
import { declarationOf, descriptionOf } from '../../../provider/schema';
import { evaluateLiterals, synthesized } from '../../../provider/stack/literals';
import { assemble } from '../../../provider/stack/loaded-stack';
import { tempFolder } from '../../support/folders';
import { startSandbox } from '../../support/sandbox';
import { UPSTREAM, declareEveryKind } from './every-kind';
import { synth } from './synth';

let sandbox, session, project, catalog;

beforeAll(async () => {
  sandbox = await startSandbox({ upstreams: { 'upstream.example': tempFolder(UPSTREAM) } });
  session = await connect(parseTargetUrl(sandbox.systemUrl));
  const { text, folder } = synth(declareEveryKind);
  ({ project } = assemble(evaluateLiterals(synthesized.parse(JSON.parse(text)), false), folder, false));
  await apply(session, project, { allow: [] });
  catalog = await readCatalog(session);
});

afterAll(async () => {
  await session.close();
  await sandbox.stop();
});

test('a stack of every kind applies, and then plans nothing', () => {
  expect(catalog.item(['shop', 'Raw Data', 'orders'])).toMatchObject({
    form: 'subsource',
    excludeColumns: ['note'],
  });
  expect(plan(project, catalog).steps).toEqual([]);
});

test('what is live, read into attributes, is valid and plans nothing', () => {
  const declared = new Set(project.resources.map(({ name }) => String(name)));
  const isPart = (live) => live.kind === 'export' && live.form !== 'table';
  const objects = catalog.objects.filter((live) => declared.has(String(live.name)) && !isPart(live));
  const settings = project.resources
    .filter(({ name, kind }) => !name && kind !== 'column-comment')
    .map((one) => catalog.setting(one));
  const resources = [...objects, ...settings].flatMap((live) => {
    const description = descriptionOf(live, catalog);
    const values = description.fromModel(declarationOf(live, catalog));
    expect([
      description.type,
      description.validate(live.kind === 'secret' ? { ...values, value: '' } : values),
    ]).toEqual([description.type, []]);
    return description.toModel(values);
  });
  expect(resources.length).toBeGreaterThanOrEqual(project.resources.length);
  expect(plan({ resources }, catalog).steps).toEqual([]);
});
