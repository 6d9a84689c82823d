import { apply, connect, parseTargetUrl, planLive, type Session } from '../../core';
import { watched } from '../acceptance/server';
import { eventually } from '../support/eventually';
import { type Materialize, startMaterialize } from '../support/materialize';
import { sqlProject } from '../support/sql-project';

let sandbox: Materialize;
let session: Session;
let name: string;
let count = 0;

const hydration = (delay: string) =>
  sandbox.asSystem(`ALTER SYSTEM SET sandbox_hydration_delay = '${delay}'`);
const cluster = (options: string) => sqlProject(`CREATE CLUSTER ${name} (${options})`, 'materialize');
const alter = (rest: string) => sandbox.query(`ALTER CLUSTER ${name} ${rest}`);

/** The latest resize's status, and the sizes of the cluster's replicas. */
async function state() {
  const rows = await sandbox.query(
    `SELECT status, r.size FROM mz_clusters c JOIN mz_cluster_replicas r ON r.cluster_id = c.id
     JOIN mz_internal.mz_cluster_reconfigurations z ON z.cluster_id = c.id WHERE c.name = $1`,
    [name],
  );
  return [rows[0].status, ...rows.map(({ size }) => size)].join(' ');
}

const reaches = (expected: string) => eventually(async () => expect(await state()).toBe(expected));

beforeAll(async () => (sandbox = await startMaterialize({ sandbox: [] })));
afterAll(() => sandbox.stop());
beforeEach(async () => {
  name = `c${++count}`;
  session = await connect(parseTargetUrl(sandbox.url));
  await sandbox.query(`CREATE CLUSTER ${name} (SIZE '25cc')`);
  await sandbox.query(`CREATE MATERIALIZED VIEW ${name} IN CLUSTER ${name} AS SELECT 1 AS n`);
  await hydration('forever');
});
afterEach(() => session.close());

test('a resize is reported as in progress, and not asked for twice', async () => {
  const wanted = cluster("SIZE '50cc', INTROSPECTION INTERVAL '1500ms', REPLICATION FACTOR 2");
  await apply(session, wanted);
  expect(await state()).toBe('in-progress 25cc 25cc');
  expect((await planLive(session, wanted)).plan).toMatchObject({
    steps: [],
    notes: [{ code: 'in-progress', object: name }],
  });

  await hydration('0');
  await reaches('finalized 50cc 50cc');
  expect((await planLive(session, wanted)).plan).toMatchObject({ steps: [], notes: [] });
});

test('declaring the old size again cancels it', async () => {
  await apply(session, cluster("SIZE '50cc'"));
  await apply(session, cluster("SIZE '25cc'"));
  expect(await state()).toBe('cancelled 25cc');
});

test('what the server refuses meanwhile is refused before any DDL', async () => {
  await alter("SET (SIZE '50cc')");
  await expect(alter('SET (REPLICATION FACTOR 2)')).rejects.toThrow(
    'cannot change replication factor while a reconfiguration is in progress',
  );
  const client = watched(session);
  await expect(apply(client, cluster("SIZE '50cc', REPLICATION FACTOR 2"))).rejects.toThrow(
    `The replication factor of cluster ${name} cannot change while it is being resized`,
  );
  expect(client.ddl()).toEqual([]);
});

test.each([
  ["WAIT UNTIL READY (TIMEOUT '50ms')", 'timed-out 25cc'],
  ["WAIT UNTIL READY (TIMEOUT '50ms', ON TIMEOUT 'COMMIT')", 'finalized 50cc'],
  ["WAIT FOR '50ms'", 'finalized 50cc'],
])('with %s and no hydration, it ends as %s', async (wait, outcome) => {
  await alter(`SET (SIZE '50cc') WITH (${wait})`);
  await reaches(outcome);
});

test('it goes on after a restart', async () => {
  await alter("SET (SIZE '50cc')");
  await sandbox.restart();
  expect(await state()).toBe('in-progress 25cc');
  await hydration('10ms');
  await reaches('finalized 50cc');
});
