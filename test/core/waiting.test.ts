import { join } from 'node:path';
import {
  apply,
  connect,
  ConnectionError,
  parseTargetUrl,
  planLive,
  RefusedError,
  type Session,
  StoppedError,
  withLimits,
  withSession,
} from '../../core';
import { holders } from '../../core/apply/lease';
import { captureCatalog } from '../../workflows/clone/capture';
import { verifyAll } from '../../core/apply/verification';
import { runScript } from '../acceptance/server';
import { KAFKA, sink, source, table, TABLES } from '../acceptance/shop';
import { eventually } from '../support/eventually';
import { type Materialize, startMaterialize } from '../support/materialize';
import { needing, sandboxOnly } from '../support/needs';
import { startSilentProxy } from '../support/silent-proxy';
import { sqlProject } from '../support/sql-project';
import { ROOT } from '../support/tools';

let server: Materialize;
let database: string;
let session: Session;
let count = 0;

beforeAll(async () => {
  const fixtures = join(ROOT, 'test/fixtures/acceptance');
  server = await startMaterialize({ upstreams: { 'db.test': fixtures, 'kafka.test': fixtures } });
  for (const role of ['leaver', 'joiner']) await server.query(`CREATE ROLE ${role}`);
  await server.query("CREATE CLUSTER idle (SIZE '25cc', REPLICATION FACTOR 0)");
});
afterAll(() => server.stop());
beforeEach(async () => {
  await server.query(`CREATE DATABASE ${(database = `d${++count}`)}`);
  session = await connect(target());
});
afterEach(() => session.close());

const target = (more = {}) => ({ ...parseTargetUrl(server.url), database, ...more });
const project = (sql: string) => sqlProject(sql, database);
const byOther = (sql: string) => withSession(target(), (other) => runScript(other, sql));
const total = (n: number, where = '') =>
  project(`CREATE MATERIALIZED VIEW total ${where} AS SELECT ${n} AS n${n}`);
const hydration = (delay: string) => server.asSystem(`ALTER SYSTEM SET sandbox_hydration_delay = '${delay}'`);
const readersOf = async (name: string) => {
  const can = async (role: string) =>
    (await planLive(session, project(''))).catalog
      .attachedTo({ namespace: 'item', name: [database, 'public', name] })
      .some((grant) => grant.role === role);
  return { leaver: await can('leaver'), joiner: await can('joiner') };
};

/** Applies, and runs `meanwhile` while the apply waits for hydration. */
async function duringWait(edited, meanwhile: () => Promise<unknown>, options = {}) {
  await hydration('forever');
  const events = [];
  const applying = apply(session, edited, { ...options, onEvent: ({ type }) => events.push(type) }).catch(
    (error) => error,
  );
  try {
    await eventually(() => expect(events).toContain('waiting'));
    await meanwhile();
  } finally {
    await hydration('0s');
  }
  return applying;
}

sandboxOnly('to hold hydration back').describe('while an apply waits', () => {
  test('another project is applied', async () => {
    await apply(session, total(1));
    await duringWait(total(2), () =>
      withSession(target(), (other) =>
        apply(other, project('CREATE VIEW other AS SELECT 1'), { timeoutSeconds: 0 }),
      ),
    );
    expect(await session.query('SELECT n2 FROM total, other')).toEqual([{ n2: 2 }]);
  });

  test('grants and revocations hold after the swap', async () => {
    await apply(session, total(1));
    await byOther('GRANT SELECT ON total TO leaver');
    await duringWait(total(2), () =>
      byOther('REVOKE SELECT ON total FROM leaver; GRANT SELECT ON total TO joiner'),
    );
    expect(await readersOf('total')).toEqual({ leaver: false, joiner: true });
  });

  test('a new reader needs consent, and is refused before any name moves', async () => {
    await apply(session, total(1));
    const error = await duringWait(total(2), () => byOther('CREATE VIEW late AS SELECT 1 AS one FROM total'));
    expect(error).toBeInstanceOf(RefusedError);
    expect(error.message).toContain(`--allow rebuilds-undeclared:${database}.public.late`);
    expect(await session.query('SELECT n1 FROM total, late')).toEqual([{ n1: 1 }]);
  });

  test('what is forced is built once, and so is what is new', async () => {
    await apply(session, total(1));
    const edited = {
      resources: [...total(1).resources, ...project('CREATE VIEW fresh AS SELECT 1').resources],
    };
    const force = edited.resources.map(({ name }) => name);
    const { steps } = await duringWait(edited, async () => undefined, { scope: { force } });
    const created = steps
      .flatMap(({ sql }) => sql)
      .filter((sql) => /^CREATE (MATERIALIZED )?VIEW \S+(fresh|next) /.test(sql));
    expect(created).toHaveLength(2);
  });
});

test("a revocation just before the swap's commit holds", async () => {
  const view = (n: number) => project(`CREATE VIEW v AS SELECT ${n} AS n`);
  await apply(session, view(1));
  await byOther('GRANT SELECT ON v TO leaver');
  let isRevoked = false;
  const racing = {
    ...session,
    async query(sql, params) {
      if (sql === 'BEGIN' && !isRevoked && (isRevoked = true))
        await byOther('REVOKE SELECT ON v FROM leaver');
      return session.query(sql, params);
    },
  };
  await apply(racing, view(2));
  expect(await readersOf('v')).toEqual({ leaver: false, joiner: false });
});

test("the server's hint to CASCADE is not passed on", async () => {
  await byOther('CREATE VIEW a AS SELECT 1; CREATE VIEW b AS SELECT * FROM a');
  const error = await session.query('DROP VIEW a').catch((failure) => failure);
  expect(error.message).toContain('still depended upon');
  expect(error.message).not.toContain('CASCADE');
});

describe('a wait ends', () => {
  needing('postgres').test('for a snapshot that the statistics do not show yet', async () => {
    await server.asSystem("ALTER SYSTEM SET storage_statistics_interval = '1h'");
    await apply(session, project(TABLES));
    const narrow = project(source() + table('orders', 'WITH (EXCLUDE COLUMNS (note))') + table('items'));
    await apply(session, narrow, { allow: ['drops-data:*'], timeoutSeconds: 60 });
    expect(Object.keys((await session.query('SELECT * FROM orders'))[0])).not.toContain('note');
  });

  test('on a cluster with introspection off', async () => {
    await byOther("CREATE CLUSTER blind (SIZE '25cc', INTROSPECTION INTERVAL 0)");
    await apply(session, total(1, 'IN CLUSTER blind'));
    await apply(session, total(2, 'IN CLUSTER blind'), { timeoutSeconds: 60 });
    expect(await session.query('SELECT n2 FROM total')).toEqual([{ n2: 2 }]);
  });

  sandboxOnly('to run out of memory').test(
    'without a swap, on a replica that keeps running out of memory',
    async () => {
      await byOther("CREATE CLUSTER small (SIZE '25cc')");
      await apply(session, total(1));
      await server.asSystem("ALTER SYSTEM SET sandbox_out_of_memory = 'small'");
      await expect(apply(session, total(2, 'IN CLUSTER small'))).rejects.toThrow(
        'every replica of cluster small ran out of memory',
      );
      expect(await session.query('SELECT n1 FROM total')).toEqual([{ n1: 1 }]);
    },
  );

  test('without a swap, on a cluster with no replica', async () => {
    await apply(session, total(1));
    await expect(apply(session, total(2, 'IN CLUSTER idle'), { timeoutSeconds: 0 })).rejects.toThrow(
      'cluster idle has no replica',
    );
    expect(await session.query('SELECT n1 FROM total')).toEqual([{ n1: 1 }]);
  });
});

needing('postgres').test(
  'capturing and verifying work where the default cluster has no replica',
  async () => {
    await apply(session, project(TABLES));
    await withSession(target({ options: { cluster: 'idle' } }), async (cold) => {
      expect((await captureCatalog(cold)).session.cluster).toBe('idle');
      const [orders, items] = ['orders', 'items'].map((name) => [database, 'public', name]);
      const step = { action: 'verify', kind: 'table', name: 'orders', sql: [], hazards: [] };
      await verifyAll(cold, [{ ...step, compares: [orders, orders] }], {});
      await expect(verifyAll(cold, [{ ...step, compares: [orders, items] }], {})).rejects.toThrow('columns');
    });
  },
);

describe('a statement that does not end', () => {
  const BLOCKED = 'SELECT * FROM total';

  needing('kafka').test('is canceled at its deadline, as is ALTER SINK', async () => {
    const views = `${KAFKA} CREATE MATERIALIZED VIEW a AS SELECT 1 AS n; CREATE MATERIALIZED VIEW b AS SELECT 2 AS n;`;
    const sinkFrom = (name: string) =>
      project(views + sink(name).replace('out FROM', 'out IN CLUSTER idle FROM'));
    await apply(session, sinkFrom('a'));
    await withSession(target({ queryTimeoutSeconds: 4 }), async (impatient) => {
      await expect(apply(impatient, sinkFrom('b'), { allow: ['sink-diverges:*'] })).rejects.toThrow(
        /canceled.* after 4 s[^]*ALTER SINK/,
      );
    });
    expect(await holders(session)).toEqual([]);
  });

  test('is canceled by a signal, and leaves the connection good', async () => {
    await apply(session, total(1, 'IN CLUSTER idle'));
    const stop = new AbortController();
    const reading = withLimits({ signal: stop.signal }, () => session.queryText(BLOCKED)).catch(
      (error) => error,
    );
    await eventually(() => expect(server.statements()).toContain(BLOCKED));
    stop.abort();
    expect(await reading).toBeInstanceOf(StoppedError);
    expect(await session.query('SELECT 1 AS n')).toEqual([{ n: 1 }]);
  });
});

describe('behind a proxy', () => {
  const views = () => project('CREATE VIEW a AS SELECT 1 AS n; CREATE VIEW b AS SELECT n FROM a');

  test('that goes silent, a plan fails', async () => {
    const proxy = await startSilentProxy(target(), /mz_databases/, 'blackout');
    const planning = withSession(target({ ...proxy.address, queryTimeoutSeconds: 0.2 }), (far) =>
      planLive(far, views()),
    );
    await expect(planning).rejects.toThrow(ConnectionError);
    await expect(planning).rejects.toThrow('gave no answer for 0.2 s');
    proxy.stop();
  });

  test('that resets one side, an apply does not wait for its own dead lease', async () => {
    const proxy = await startSilentProxy(target(), /CREATE VIEW \S+b /, 'reset');
    await withSession(target(proxy.address), (far) => apply(far, views(), { timeoutSeconds: 30 })).finally(
      proxy.stop,
    );
    expect(proxy.hasStruck()).toBe(true);
    expect(await session.query('SELECT n FROM b')).toEqual([{ n: 1 }]);
  });
});
