import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startMaterialize } from '../support/materialize';
import { describeWith, ROOT } from '../support/tools';
import { ddlDuring } from './catalog';
import { projectIn } from './shop';

const SAMPLE = join(ROOT, 'test/fixtures/version-0.1/terraform');

describeWith(['terraform'], 'a state that version 0.1 wrote', () => {
  let server;
  beforeAll(async () => (server = await startMaterialize()));
  afterAll(() => server?.stop());

  test('plans nothing but the one edit to its configuration', async () => {
    const hcl = readFileSync(join(SAMPLE, 'main.tf'), 'utf8');
    const project = await projectIn(server, 'shop', hcl);
    await project.apply();
    copyFileSync(join(SAMPLE, 'state.json'), join(project.dir, 'terraform.tfstate'));

    project.write(hcl.replace('All bids', 'Every bid'));
    const ddl = await ddlDuring(server, async () =>
      expect((await project.apply()).text).toContain('0 added, 1 changed, 0 destroyed'),
    );
    expect(ddl).toEqual(["COMMENT ON MATERIALIZED VIEW shop.public.total IS 'Every bid'"]);
  });
});
