import { RefusedError, type Session, withSession } from '../../core';
import { Deployment } from '../../workflows/deploy/deployment';
import { type Server, startServer, watched } from '../acceptance/server';
import { table, TABLES } from '../acceptance/shop';
import { eventually } from '../support/eventually';
import { sandboxOnly } from '../support/needs';
import { sqlProject } from '../support/sql-project';
import { type Site, siteOn } from './site';

let server: Server;
let site: Site;

beforeAll(async () => {
  server = await startServer();
  await server.asSystem('ALTER SYSTEM SET enable_cluster_schedule_refresh = true');
});
afterEach(() => site.close());
afterAll(() => server.stop());

/** The table keeps `public` from being swapped. */
const version = (n: number, cluster = "SIZE '25cc'") => `
  CREATE CLUSTER $compute (${cluster});
  CREATE SCHEMA marts;
  CREATE VIEW marts.base AS SELECT ${n} AS n;
  CREATE INDEX by_n IN CLUSTER $compute ON marts.base (n);
  CREATE TABLE events (n int);
  CREATE VIEW top AS SELECT n FROM marts.base;`;
const [BEFORE, AFTER] = [version(1), version(2)];
const serving = () => site.values('SELECT n FROM marts.base UNION ALL SELECT n FROM top');

/** A session on which `intrude` runs just before each statement that `at` matches. */
const intruded = (at: RegExp, intrude: () => Promise<unknown>): Session => ({
  ...site.session,
  query: async (sql, params) => {
    if (at.test(sql)) await intrude();
    return site.session.query(sql, params);
  },
});
const elsewhere = (sql: string) => server.use(site.database, (session) => session.query(sql));

describe('production that changes after the staging', () => {
  test('refuses the promotion, until it is staged again', async () => {
    site = await siteOn(server, BEFORE);
    const deployment = site.deployment(AFTER);
    await deployment.stage();
    for (const [change, undo, named] of [
      ['CREATE VIEW marts.extra AS SELECT 1', 'DROP VIEW marts.extra', 'marts.extra'],
      ['CREATE VIEW reader AS SELECT n FROM top', 'DROP VIEW reader', 'public.reader'],
      ["ALTER CLUSTER $compute SET (SIZE '50cc')", '', '_compute'],
      ['GRANT SELECT ON top TO bi', '', 'public.top'],
    ]) {
      await site.run(change);
      await expect(deployment.promote()).rejects.toThrow(new RegExp(`production has changed.*${named}`));
      await site.run(undo);
    }
    expect(await serving()).toEqual([1, 1]);
    await deployment.all();
    expect(await serving()).toEqual([2, 2]);
    expect((await site.contents()).top.readers).toContain(
      (await site.values("SELECT id FROM mz_roles WHERE name = 'bi'"))[0],
    );
  });

  sandboxOnly('to hold a resize back').test('includes a resize that has not ended', async () => {
    site = await siteOn(server, BEFORE);
    await site.deployment(AFTER).stage();
    await server.asSystem("ALTER SYSTEM SET sandbox_hydration_delay = '1h'");
    await site.run("ALTER CLUSTER $compute SET (SIZE '50cc')");
    await expect(site.deployment(AFTER).promote())
      .rejects.toThrow(/production has changed.*_compute/)
      .finally(() => server.asSystem('ALTER SYSTEM RESET sandbox_hydration_delay'));
  });

  test('is seen again at a retry of the swap', async () => {
    site = await siteOn(server, BEFORE);
    await site.deployment(AFTER).stage();
    const session = intruded(/^COMMIT/, () => elsewhere('GRANT SELECT ON top TO bi'));
    await expect(site.deployment(AFTER, {}, session).promote()).rejects.toThrow(/production has changed/);
    expect(await serving()).toEqual([1, 1]);
  });
});

test('unrelated DDL during a swap is met by a bounded retry, and never leaves it half done', async () => {
  site = await siteOn(server, BEFORE);
  await site.deployment(AFTER).stage();
  const seen = [];
  const disturbed = (times: number) =>
    intruded(/^ALTER CLUSTER .*green RENAME/, async () => {
      if (times-- <= 0) return;
      await elsewhere(`CREATE VIEW unrelated_${seen.length} AS SELECT 1`);
      seen.push(await elsewhere('SELECT n FROM marts.base UNION SELECT n FROM top'));
    });
  await expect(site.deployment(AFTER, {}, disturbed(Infinity)).promote()).rejects.toThrow(
    /another session modified/,
  );
  expect(seen).toHaveLength(12);
  await site.deployment(AFTER, {}, disturbed(2)).promote();
  expect(seen).toEqual(Array(14).fill([{ n: 1 }]));
  expect(await serving()).toEqual([2, 2]);
});

test('a second deploy is told who holds the lease, and then finds nothing to do', async () => {
  site = await siteOn(server, BEFORE);
  const holders = [];
  let second;
  const session = intruded(/^BEGIN/, async () => {
    const onEvent = (event) => event.type === 'lease-held' && holders.push(event.holder);
    second ??= server.use(site.database, (other) => site.deployment(AFTER, { onEvent }, other).all());
    await eventually(() => expect(holders).toHaveLength(1));
  });
  expect(await site.deployment(AFTER, {}, session).all()).toBeDefined();
  expect(await second).toBeUndefined();
  expect(holders).toEqual([expect.stringMatching(`^${server.target.user} on .*, process ${process.pid}`)]);
  expect(await serving()).toEqual([2, 2]);
});

test('a deploy of another name may not stage the same objects', async () => {
  site = await siteOn(server, BEFORE);
  await site.deployment(AFTER).stage();
  const declare = async () => ({
    project: sqlProject(site.local(version(3)), site.database),
    scope: {},
    waiting: [],
  });
  await expect(new Deployment(site.session, { name: 'mz_other', declare }, {}).stage()).rejects.toThrow(
    'headwater deploy cleanup --name shop',
  );
});

test('a reader outside the project is named first, stops the cleanup, and comes along with consent', async () => {
  site = await siteOn(server, BEFORE);
  await site.run('CREATE VIEW report AS SELECT n FROM marts.base');
  const named = [];
  const onPlan = (phase, { notes }) =>
    named.push(
      ...notes.filter(({ code }) => code === 'reads-retired').map(({ object }) => `${phase} ${object}`),
    );
  const deployment = site.deployment(AFTER, { onPlan });
  const report = `${site.database}.public.report`;
  await expect(deployment.all()).rejects.toThrow(
    new RegExp(`is live, but.*\n  ${report} needs .*marts__hw_blue.base`),
  );
  expect(named).toEqual([`stage ${report}`, `promote ${report}`]);
  expect([await serving(), await site.values('SELECT n FROM report')]).toEqual([[2, 2], [1]]);

  await deployment.rollback();
  await site.deployment(AFTER, { allow: ['rebuilds-undeclared:*.report'] }).all();
  expect(await site.values('SELECT n FROM report')).toEqual([2]);
  expect(await site.leftovers()).toEqual([]);
});

test("a schema that holds someone else's object is not swapped", async () => {
  site = await siteOn(server, BEFORE);
  await site.run(
    'CREATE TABLE marts.notes (n int); CREATE INDEX theirs IN CLUSTER $compute ON marts.notes (n)',
  );
  const [schemas, clusters, { 'marts.notes': notes }] = [
    await site.schemas(),
    await site.clusters(),
    await site.ids(),
  ];
  await site.deployment(AFTER).all();
  expect([await site.schemas(), await site.clusters(), (await site.ids())['marts.notes']]).toEqual([
    schemas,
    clusters,
    notes,
  ]);
  expect(await serving()).toEqual([2, 2]);
});

test('an edit to ingestion, or one that needs consent, is refused before any DDL', async () => {
  const shadowing =
    'CREATE VIEW shadow AS WITH t (top) AS (SELECT * FROM public.top) SELECT top AS n FROM t;';
  site = await siteOn(server, TABLES + BEFORE + shadowing);
  const session = watched(site.session);
  const narrowed = TABLES.replace(table('orders'), table('orders', 'WITH (EXCLUDE COLUMNS (note))'));
  const refusal = site.deployment(narrowed + BEFORE, { allow: ['drops-data:*'] }, session).all();
  await expect(refusal).rejects.toThrow(/cannot make the change to \w+.public.orders/);
  await expect(refusal).rejects.toThrow(RefusedError);
  await expect(site.deployment(TABLES + AFTER + shadowing, {}, session).all()).rejects.toThrow(
    /--allow interrupts:\w+.public.shadow/,
  );
  expect(session.ddl()).toEqual([]);
});

test('staging again keeps what still fits, and a project that is reverted leaves nothing', async () => {
  site = await siteOn(server, BEFORE);
  await site.deployment(AFTER).stage();
  const staged = await site.ids();
  const negated = AFTER.replace('SELECT n FROM marts', 'SELECT -n AS n FROM marts');
  await site.deployment(negated).stage();
  expect(await site.ids()).toEqual({
    ...staged,
    top__hw_green: expect.not.stringMatching(`^${staged.top__hw_green}$`),
    'shop__hw_deploy.staged': expect.anything(),
  });
  await site.deployment(BEFORE).stage();
  expect(await site.leftovers()).toEqual([]);
  expect(await serving()).toEqual([1, 1]);
});

test('a promoted deploy holds its way back until it is cleaned up, or the next whole deploy', async () => {
  site = await siteOn(server, BEFORE);
  await site.deployment(AFTER).all({ keep: true });
  await expect(site.deployment(version(3)).stage()).rejects.toThrow('Run `headwater deploy cleanup` first');
  const deployment = site.deployment(version(3));
  await deployment.all({ keep: true });
  await deployment.rollback();
  expect(await deployment.rollback()).toBeUndefined();
  expect(await serving()).toEqual([2, 2]);
  await deployment.promote();
  await deployment.cleanup();
  expect(await deployment.rollback()).toBeUndefined();
  expect(await serving()).toEqual([3, 3]);
});

test('an unmanaged cluster is swapped for one with the same replicas, and back', async () => {
  const replicas = "REPLICAS (small (SIZE '25cc'), large (SIZE '50cc'))";
  site = await siteOn(server, version(1, replicas));
  const describe = (suffix: string) =>
    site.session.query(
      site.local(`SELECT r.name, r.size, c.managed FROM mz_cluster_replicas r JOIN mz_clusters c ON c.id = r.cluster_id
        WHERE c.name = '$compute${suffix}' ORDER BY r.name`),
    );
  const [originals, clusters] = [await describe(''), await site.clusters()];
  expect(originals).toHaveLength(2);
  const deployment = site.deployment(version(2, replicas));
  await deployment.stage();
  expect(await describe('__hw_green')).toEqual(originals);
  await deployment.promote();
  expect([await describe(''), await describe('__hw_blue')]).toEqual([originals, originals]);
  await deployment.rollback();
  await deployment.cleanup();
  expect(await site.clusters()).toEqual(clusters);
});

test('one CI job neither replaces nor promotes what another has staged', async () => {
  site = await siteOn(server, version(1));
  await site.deployment(version(2), { tag: 'first' }).stage();
  const other = site.deployment(version(3), { tag: 'second' });
  await expect(other.stage()).rejects.toThrow("staged by another CI job, 'first'");
  await expect(other.promote()).rejects.toThrow("staged by another CI job, 'first'");
  await site.deployment(version(2), { tag: 'first' }).promote();
  expect((await other.cleanup()).state).toBe('promoted');
});

test('the copies of a scheduled cluster, and of a schema with default privileges for PUBLIC, match the originals', () =>
  server.asSuperuser(async () => {
    const scheduled = "SIZE '50cc', SCHEDULE = ON REFRESH (HYDRATION TIME ESTIMATE = '10 minutes')";
    site = await siteOn(server, version(1, scheduled));
    await site.run(`
    ALTER DEFAULT PRIVILEGES FOR ALL ROLES IN SCHEMA marts GRANT SELECT ON TABLES TO PUBLIC;
    ALTER DEFAULT PRIVILEGES FOR ROLE steward IN SCHEMA marts GRANT USAGE ON TYPES TO bi;
    GRANT USAGE ON SCHEMA marts TO PUBLIC; GRANT USAGE ON CLUSTER $compute TO bi;
    COMMENT ON SCHEMA marts IS 'Marts'; ALTER CLUSTER $compute OWNER TO steward`);
    const describe = (suffix: string) =>
      Promise.all(
        [
          `SELECT size, replication_factor, introspection_interval, introspection_debugging, owner_id, privileges::text,
                type, refresh_hydration_time_estimate
         FROM mz_clusters JOIN mz_internal.mz_cluster_schedules ON id = cluster_id WHERE name = '$compute${suffix}'`,
          `SELECT s.owner_id, s.privileges::text AS acl, v.privileges::text AS view_acl, m.comment,
                p.role_id, p.object_type, p.grantee, p.privileges
         FROM mz_schemas s JOIN mz_default_privileges p ON p.schema_id = s.id JOIN mz_views v ON v.schema_id = s.id
         JOIN mz_internal.mz_comments m ON m.id = s.id AND m.object_type = 'schema'
         WHERE s.name = 'marts${suffix}' ORDER BY p.object_type`,
        ].map((sql) => site.session.query(site.local(sql))),
      );
    const originals = await describe('');
    expect(originals.map(({ length }) => length)).toEqual([1, 2]);
    const deployment = site.deployment(version(2, scheduled), { maxLagSeconds: 0 });
    await deployment.stage();
    expect(await describe('__hw_green')).toEqual(originals);
    await deployment.all();
    expect(await describe('')).toEqual(originals);
  }));

test('a schema that is swapped by hand with an equal twin plans nothing, grants included', async () => {
  const serves = (schema: string) => `
    CREATE SCHEMA ${schema}; CREATE VIEW ${schema}.a AS SELECT 1 AS n; CREATE VIEW ${schema}.b AS SELECT n FROM ${schema}.a;
    GRANT USAGE ON SCHEMA ${schema} TO bi; GRANT SELECT ON ${schema}.b TO bi;`;
  site = await siteOn(server, serves('serving'));
  await site.run(`${serves('twin')} ALTER SCHEMA serving SWAP WITH twin; DROP SCHEMA twin CASCADE`);
  expect(await site.stepsTo(serves('serving'))).toEqual([]);
  expect(await site.deployment(serves('serving')).all()).toBeUndefined();
});

test('a role with few privileges is told what it lacks before any DDL, and then deploys', async () => {
  site = await siteOn(server, '');
  await server.asSystem('ALTER SYSTEM SET enable_rbac_checks = true');
  const views = (n: number) => `CREATE VIEW a AS SELECT ${n} AS n`;
  try {
    await site.run(`CREATE ROLE deployer; GRANT CREATE ON SCHEMA public TO deployer`);
    await withSession({ ...server.target, user: 'deployer', database: site.database }, async (own) => {
      await own.query(views(1));
      const session = watched(own);
      const grants = ['CREATE', 'USAGE'].map((it) => `GRANT ${it} ON DATABASE ${site.database} TO deployer`);
      await expect(site.deployment(views(2), {}, session).all()).rejects.toThrow(
        new RegExp(grants.join('\n.*')),
      );
      expect(session.ddl()).toEqual([]);
      await site.run(grants.join(';'));
      await site.deployment(views(2), {}, own).stage();
      await expect(site.deployment(views(2)).promote()).rejects.toThrow('belongs to role deployer');
      await site.deployment(views(2), {}, own).all();
      expect(await own.query('SELECT n FROM a')).toEqual([{ n: 2 }]);
    });
  } finally {
    await server.asSystem('ALTER SYSTEM RESET enable_rbac_checks');
  }
});

describe('awaiting', () => {
  sandboxOnly('to hold hydration back').test(
    'reads one query a poll, and gives up at its deadline with the cause',
    async () => {
      site = await siteOn(server, BEFORE);
      await server.asSystem("ALTER SYSTEM SET sandbox_hydration_delay = '1h'");
      await site.deployment(AFTER).stage();
      const session = watched(site.session);
      const polls = [];
      const onEvent = (event) => event.type === 'waiting' && polls.push(event.progress);
      await expect(site.deployment(AFTER, { timeoutSeconds: 0.2, onEvent }, session).promote())
        .rejects.toThrow(/Gave up after 0.2 s .*by_n \(hydrating\)/)
        .finally(() => server.asSystem('ALTER SYSTEM RESET sandbox_hydration_delay'));
      expect(session.sent.filter((sql) => sql.includes('mz_hydration_statuses'))).toHaveLength(polls.length);
      expect(session.ddl()).toEqual([]);

      await site.run('ALTER CLUSTER $compute__hw_green SET (REPLICATION FACTOR 0)');
      await expect(site.deployment(AFTER, { timeoutSeconds: 0 }).awaitGreen()).rejects.toThrow(
        '_hw_green has no replica',
      );
      await site.run('ALTER CLUSTER $compute__hw_green SET (REPLICATION FACTOR 1)');
      await site.deployment(AFTER).promote();
      expect(await serving()).toEqual([2, 2]);
    },
  );
});
