import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startMaterialize } from '../support/materialize';
import { describeWith } from '../support/tools';
import { ddlDuring, itemIds } from './catalog';
import { projectIn, view } from './shop';

const tables = (names: string[], more = '') => `
  locals { names = ${JSON.stringify(names)} }
  resource "materialize_table" "t" {
    count = length(local.names)
    name  = local.names[count.index]
    column {
      name = "x"
      type = "text"
    }
    ${more}
  }`;

const SINK = `
  resource "materialize_connection_kafka" "kafka" {
    name     = "kafka"
    validate = false
    kafka_broker { broker = "kafka.test:9092" }
    security_protocol = "PLAINTEXT"
  }
  resource "materialize_sink_kafka" "out" {
    name  = "out"
    topic = "out"
    from { name = materialize_table.t[0].name }
    kafka_connection { name = materialize_connection_kafka.kafka.name }
    format { json = true }
    envelope { debezium = true }
  }`;

describeWith(['terraform'], 'an object outlives the address of its resource', () => {
  const REST = SINK + view('totals', 'SELECT 1 AS n');
  const CONSENT = { HEADWATER_ALLOW: 'drops-data:*' };
  let server, project;

  beforeAll(async () => {
    server = await startMaterialize();
    project = await projectIn(server, 'shop', tables(['a', 'b']) + REST);
    await project.apply();
  });
  beforeEach(() => project.write(tables(['a', 'b']) + REST));
  afterAll(() => server?.stop());

  test('a count that shifts is refused by the plan', async () => {
    project.write(tables(['z', 'a', 'b']) + REST);
    const ddl = await ddlDuring(server, async () =>
      expect((await project.refused([], CONSENT)).text).toContain('passes from one resource to another'),
    );
    expect(ddl).toEqual([]);
  });

  test('create_before_destroy leaves no deposed copy, and one that is there drops nothing', async () => {
    project.write(tables(['a', 'b'], 'lifecycle { create_before_destroy = true }') + REST);
    const instances = (state) => state.resources.find(({ name }) => name === 't').instances;
    const ddl = await ddlDuring(server, async () => {
      await project.apply(['-replace=materialize_table.t[1]']);
      const state = project.state();
      instances(state).push({ ...instances(state)[1], deposed: '00000001' });
      writeFileSync(join(project.dir, 'terraform.tfstate'), JSON.stringify(state));
      await project.apply(['-parallelism=1'], CONSENT);
    });
    expect(ddl).toEqual([]);
    expect(instances(project.state()).map(({ deposed }) => deposed)).toEqual([undefined, undefined]);
  });

  test("-replace needs consent for a sink, and keeps other people's indexes and grants on a view", async () => {
    await server.query('CREATE ROLE reader');
    await server.query('GRANT SELECT ON shop.public.totals TO reader');
    await server.query('CREATE INDEX theirs ON shop.public.totals (n)');
    const before = await itemIds(server, 'shop');
    const { text } = await project.refused([
      '-replace=materialize_view.totals',
      '-replace=materialize_sink_kafka.out',
    ]);
    expect(text).toContain('"sink-diverges:shop.public.out",');

    const after = await itemIds(server, 'shop');
    expect(
      Object.keys(after)
        .filter((name) => after[name] !== before[name])
        .sort(),
    ).toEqual(['theirs', 'totals']);
    expect(await server.query("SHOW PRIVILEGES FOR reader WHERE name = 'totals'")).toMatchObject([
      { privilege_type: 'SELECT' },
    ]);
    expect(Object.keys(project.attributes())).toContain('materialize_sink_kafka.out');
  });
});
