import { connect as tcp, createServer } from 'node:net';
import {
  apply,
  connect,
  ConnectionError,
  planLive,
  type Project,
  readCatalog,
  RefusedError,
  type Session,
  StepError,
  withSession,
} from '../../core';
import { Sensitive } from '../../core/sql';
import { idsIn } from '../acceptance/inspect';
import { runScript, type Server, startServer, watched } from '../acceptance/server';
import { source, table, TABLES } from '../acceptance/shop';
import { eventually } from '../support/eventually';
import { sqlProject } from '../support/sql-project';
import { isDdl } from '../support/statements';

let server: Server;
let database: string;
let session: Session;

beforeAll(async () => (server = await startServer()));
afterAll(() => server.stop());
beforeEach(async () => {
  database = await server.createDatabase();
  session = await server.connect(database);
});
afterEach(async () => {
  await session.close();
  await server.dropDatabase(database);
});

const project = (sql: string) => sqlProject(sql, database);
const named = (name: string) => [database, 'public', name];
const view = (n: number) => project(`CREATE VIEW v AS SELECT ${n} AS n`);
const NARROW = source() + table('orders', 'WITH (EXCLUDE COLUMNS (note))') + table('items');

/** Runs `act` just before the first statement that matches is sent. */
function before(pattern: RegExp, act: () => Promise<unknown>): Session {
  let done = false;
  return {
    ...session,
    async query(sql, params) {
      if (!done && (done = pattern.test(sql))) await act();
      return session.query(sql, params);
    },
  };
}

describe('reading', () => {
  test.each([10, 1000])('a plan with no changes takes three queries at %i objects', async (count) => {
    const views = Array.from(
      { length: count - 5 },
      (_, n) => `CREATE VIEW v${n} AS SELECT id + ${n} AS id FROM orders;`,
    );
    const large = project(TABLES + views.join(''));
    await apply(session, large);
    const client = watched(session);
    expect((await planLive(client, large)).plan.steps).toEqual([]);
    expect(client.sent).toHaveLength(3);
  });

  test('a connection that breaks during the read fails the plan', async () => {
    await apply(session, project(TABLES));
    const proxy = createServer((client) => {
      const upstream = tcp(session.target.port, session.target.host);
      let reading = false;
      client.on('data', (bytes) => ((reading ||= bytes.includes('mz_databases')), upstream.write(bytes)));
      // Part of the answer arrives, which must not pass for the whole.
      upstream.on('data', (bytes) =>
        reading ? (client.end(bytes.subarray(0, 300)), upstream.destroy()) : client.write(bytes),
      );
    });
    await new Promise((resolve) => proxy.listen(0, '127.0.0.1', resolve));
    const cut = await connect({ ...session.target, port: proxy.address().port });
    await expect(planLive(cut, project(TABLES))).rejects.toThrow(ConnectionError);
    proxy.close();
  });

  test('temporary objects are not in the catalog', async () => {
    await session.query('CREATE TEMPORARY VIEW v AS SELECT 1');
    expect((await readCatalog(session)).objects.filter(({ name }) => name.at(-1) === 'v')).toEqual([]);
  });
});

describe('failures', () => {
  test('a misspelt upstream table is warned of, fails, and leaves nothing behind', async () => {
    await apply(session, project(TABLES));
    const misspelt = project(TABLES + table('refnds'));
    const { plan } = await planLive(session, misspelt);
    expect(plan.notes).toEqual([
      expect.objectContaining({
        code: 'unknown-upstream-table',
        message: expect.stringContaining("'refunds'"),
      }),
    ]);
    await expect(apply(session, misspelt)).rejects.toThrow(
      /Could not create table .*refnds: .*not found in source/,
    );
    expect((await planLive(session, project(TABLES))).plan.steps).toEqual([]);
  });

  test('a successor that cannot be built leaves the old one serving, and reverting clears up', async () => {
    const reader = 'CREATE VIEW notes AS SELECT note FROM orders';
    await apply(session, project(TABLES + reader));
    const ids = await idsIn(session);
    const allow = ['drops-data:*'];
    await expect(apply(session, project(NARROW + reader), { allow })).rejects.toThrow(
      /notes would break on the new .*orders: column "note" does not exist/,
    );
    expect(await idsIn(session)).toEqual(ids);
    // With the upstream's new columns, the check cannot know what the successor will have.
    await expect(
      apply(session, project(NARROW + reader), { allow, scope: { newColumns: true } }),
    ).rejects.toThrow(StepError);
    expect(await session.query('SELECT * FROM notes')).toHaveLength(3);
    const { steps } = await apply(session, project(TABLES + reader));
    expect(steps.flatMap(({ sql }) => sql)).toEqual([
      `DROP TABLE ${database}.public.orders__hw_next`,
      `DROP VIEW ${database}.public.orders__hw_memo`,
    ]);
    expect(await idsIn(session)).toEqual(ids);
  });

  test('a reader that cannot be rebuilt as it stands can stay on the retired table until its own update', async () => {
    await apply(session, project(`${TABLES} CREATE VIEW notes AS SELECT note FROM orders`));
    const next = project(`${NARROW} CREATE VIEW notes AS SELECT id FROM orders`);
    const only = (kind: string) => ({
      allow: ['drops-data:*'],
      scope: { select: (resource) => resource.kind === kind, leaveFailingReaders: true },
    });
    await apply(session, next, only('export'));
    expect(await session.query('SELECT note FROM notes')).toHaveLength(3);
    await apply(session, next, only('view'));
    expect([...(await idsIn(session)).keys()].sort()).toEqual([
      'items',
      'notes',
      'orders',
      'password',
      'pg',
      'shop',
    ]);
    expect((await planLive(session, next)).plan.steps).toEqual([]);
  });

  test('a secret is in no plan and no error', async () => {
    const secret: Project = {
      resources: [{ kind: 'secret', name: named('key'), value: new Sensitive("hunter'2") }],
    };
    const { plan } = await planLive(session, secret);
    expect(JSON.stringify(plan)).not.toContain('hunter');
    const racing = before(/CREATE SECRET/, () =>
      server.use(database, (other) => other.query('CREATE VIEW key AS SELECT 1')),
    );
    const error = await apply(racing, secret).catch((failure) => failure);
    expect(error.message).toMatch(/already exists[^]*AS '<sensitive>'/);
    expect(JSON.stringify([error, error.message])).not.toContain('hunter');
  });

  test('a drop that would take a reader along is an error that names it', async () => {
    const legacy = source('FOR TABLES (orders)');
    await runScript(session, `${legacy} CREATE VIEW lag AS SELECT lsn FROM shop_progress`);
    const dropping = apply(session, project(''), {
      scope: { drop: project(legacy).resources },
      allow: ['drops-data:*', 'drops-source:*'],
    });
    await expect(dropping).rejects.toThrow(/shop_progress cannot be dropped: it is still needed by .*lag/);
  });

  test('a database is dropped with RESTRICT, and only when it is empty', async () => {
    const name = `${database}_2`;
    const resources = [
      { kind: 'database', name: [name] },
      { kind: 'schema', name: [name, 'public'], comment: 'made with it' },
    ] as const;
    await apply(session, { resources });
    await session.query(`CREATE VIEW ${name}.public.v AS SELECT 1`);
    const drop = () => apply(session, project(''), { scope: { drop: resources.slice(0, 1) } });
    await expect(drop()).rejects.toThrow(`still needed by ${name}.public.v`);
    await session.query(`DROP VIEW ${name}.public.v`);
    expect((await drop()).steps.flatMap(({ sql }) => sql)).toEqual([
      `DROP SCHEMA ${name}.public`,
      `DROP DATABASE ${name} RESTRICT`,
    ]);
  });
});

describe('other sessions', () => {
  test('DDL that lands during a swap costs a retry', async () => {
    await apply(session, view(1));
    const events = [];
    const racing = before(/^COMMIT/, () =>
      server.use(database, (other) => other.query('CREATE SCHEMA unrelated')),
    );
    await apply(racing, view(2), { onEvent: ({ type }) => events.push(type) });
    expect(events).toContain('retrying');
    expect(await session.query('SELECT n FROM v')).toEqual([{ n: 2 }]);
  });

  test('a second apply is told who holds the lease, and then finds nothing to do', async () => {
    const holders = [];
    let second;
    const first = before(/^CREATE VIEW/, async () => {
      second = server.use(database, (other) =>
        apply(other, view(1), { onEvent: (event) => event.holder && holders.push(event.holder) }),
      );
      await eventually(() => expect(holders).toHaveLength(1));
    });
    await apply(first, view(1));
    expect((await second).steps).toEqual([]);
    expect(holders[0]).toContain(`process ${process.pid}`);
  });

  test('a plan is stale once a reader of what it replaces appears', async () => {
    await apply(session, view(1));
    const { plan } = await planLive(session, view(2));
    await session.query('CREATE VIEW newcomer AS SELECT n FROM v');
    await expect(apply(session, view(2), { expect: plan })).rejects.toThrow(/stale.*newcomer/);
  });
});

describe('renames', () => {
  test('a renamed source keeps its id, and its exports are untouched', async () => {
    await apply(session, project(TABLES));
    const { resources } = project(TABLES.replaceAll('SOURCE shop', 'SOURCE store'));
    const renamed = {
      resources: resources.map((each) =>
        each.kind === 'source' ? { ...each, renamedFrom: named('shop') } : each,
      ),
    };
    const { steps } = await apply(session, renamed);
    expect(steps.flatMap(({ sql }) => sql)).toEqual([`ALTER SOURCE ${database}.public.shop RENAME TO store`]);
    expect((await planLive(session, renamed)).plan.steps).toEqual([]);
  });

  test('a rename that the server would refuse is an error before any DDL', async () => {
    await apply(session, view(1));
    const renamed = { resources: [{ ...view(1).resources[0], name: named('n'), renamedFrom: named('v') }] };
    await expect(planLive(session, renamed)).rejects.toThrow(/will not rename .*v to n/);
  });
});

describe('a role with few privileges', () => {
  test('can plan, and is told what it lacks before any DDL', async () => {
    await apply(session, view(1));
    await server.asSystem('ALTER SYSTEM SET enable_rbac_checks = true');
    await withSession({ ...session.target, user: 'bi', options: { cluster: 'none' } }, async (limited) => {
      const client = watched(limited);
      expect((await planLive(client, view(2))).plan.steps).not.toEqual([]);
      const error = await apply(client, view(2)).catch((failure) => failure);
      expect(error).toBeInstanceOf(RefusedError);
      expect(error.message).toContain(`GRANT CREATE ON SCHEMA ${database}.public TO bi`);
      expect(error.message).toContain('GRANT materialize TO bi');
      expect(client.sent.filter(isDdl)).toEqual([]);
    });
  });
});
