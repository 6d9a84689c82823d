import fc from 'fast-check';
import {
  apply,
  Catalog,
  ConsentError,
  HeadwaterError,
  plan,
  readCatalog,
  type Session,
  withSession,
} from '../../core';
import { findDrift } from '../../workflows/status/drift';
import { Killed, type Server, startServer, watched } from '../acceptance/server';
import { type Site, siteOn } from '../deploy/site';
import { startFaultProxy } from '../support/fault-proxy';
import { sqlProject } from '../support/sql-project';
import { isDdl } from '../support/statements';
import { FULL, SEED } from '../support/tools';

let server: Server;
let site: Site;

beforeAll(async () => {
  server = await startServer();
  await server.use('materialize', (session) => session.query('CREATE ROLE ops'));
});
afterAll(() => server.stop());
afterEach(() => site?.close().then(() => (site = undefined)));

const PAY = (n: number) => `CREATE MATERIALIZED VIEW pay AS SELECT ${n} AS a, ${n} AS c${n};`;
const project = (sql: string) => sqlProject(sql, site.database);
const readers = () =>
  site.values(
    `SELECT grantee FROM (SHOW PRIVILEGES) WHERE name = 'pay' AND database = current_database() AND grantee IN ('bi', 'ops') ORDER BY 1`,
  );

/** Plays dead at the first statement that matches. */
const dyingAt = (pattern: RegExp): Session => ({
  ...site.session,
  query: (sql, params) =>
    pattern.test(sql) ? Promise.reject(new Killed()) : site.session.query(sql, params),
});

describe('privileges are those last set', () => {
  test('between a killed run and the next', async () => {
    site = await siteOn(server, PAY(1));
    await site.run(`GRANT SELECT ON pay TO bi; COMMENT ON COLUMN pay.a IS 'old'`);
    await expect(apply(dyingAt(/^BEGIN$/), project(PAY(2)))).rejects.toThrow(Killed);
    await site.run(
      'REVOKE SELECT ON pay FROM bi; GRANT SELECT ON pay TO ops; COMMENT ON COLUMN pay.a IS NULL',
    );
    await apply(site.session, project(PAY(2)));
    expect(await readers()).toEqual(['ops']);
    expect((await site.contents()).pay.comments).toEqual([]);
  });

  test('although a default privilege reaches the successor', async () => {
    site = await siteOn(server, PAY(1));
    await site.run(
      'ALTER DEFAULT PRIVILEGES FOR ROLE materialize IN SCHEMA public GRANT SELECT ON TABLES TO bi',
    );
    await apply(site.session, project(PAY(2)));
    expect(await readers()).toEqual([]);
  });

  test('although a run is killed just after it has created a view again', async () => {
    const version = (n: number) => `CREATE VIEW base AS SELECT ${n} AS n;
      CREATE VIEW pay AS WITH b (base) AS (SELECT * FROM base) SELECT base AS n FROM b;`;
    site = await siteOn(server, version(1));
    await site.run(
      'ALTER DEFAULT PRIVILEGES FOR ROLE materialize IN SCHEMA public GRANT SELECT ON TABLES TO bi',
    );
    await expect(apply(dyingAt(/^REVOKE .*\.pay FROM/), project(version(2)))).rejects.toThrow(Killed);
    await apply(site.session, project(version(2)));
    expect(await readers()).toEqual([]);
  });

  test.each([
    ['is renamed', 'SELECT n FROM base'],
    ['is created again', 'WITH b (base) AS (SELECT * FROM base) SELECT base AS n FROM b'],
  ])('after a rollback of a view that %s', async (_, query) => {
    const version = (n: number) =>
      `CREATE TABLE t (n int); CREATE VIEW base AS SELECT ${n} AS n; CREATE VIEW pay AS ${query};`;
    site = await siteOn(server, version(1));
    await site.run('GRANT SELECT ON pay TO bi');
    const deployment = site.deployment(version(2), { allow: ['interrupts:*'] });
    await deployment.all({ keep: true });
    await site.run('REVOKE SELECT ON pay FROM bi; GRANT SELECT ON pay TO ops');
    await deployment.rollback();
    expect([await site.values('SELECT n FROM pay'), await readers()]).toEqual([[1], ['ops']]);
  });
});

describe('a name is no proof that an object is ours', () => {
  const own = (suffix: string) =>
    `CREATE TABLE pay__hw_${suffix} (a int); INSERT INTO pay__hw_${suffix} VALUES (42);`;

  test('an apply leaves such tables and views alone', async () => {
    site = await siteOn(server, PAY(1));
    const suffixes = ['old', 'kept', 'memo', 'hooks', 'green', 'blue'];
    await site.run(
      `${suffixes.map(own).join('')} CREATE VIEW pay__hw_old1 AS SELECT 42 AS x; CREATE VIEW pay__hw_memo1 AS SELECT 42 AS x`,
    );
    const before = await site.leftovers();
    for (const n of [2, 2, 3]) await apply(site.session, project(PAY(n)), { allow: ['drops-data:*'] });
    expect((await site.leftovers()).sort()).toEqual(before.sort());
  });

  test('and a source that has rows of its own', async () => {
    const webhook = (name: string) => `CREATE SOURCE ${name} FROM WEBHOOK BODY FORMAT TEXT;`;
    site = await siteOn(server, '');
    await site.run(webhook('hook__hw_next') + webhook('hook'));
    expect(await site.stepsTo(webhook('hook'))).toEqual([]);
  });

  test('where it needs the name, it asks for consent under that name', async () => {
    site = await siteOn(server, PAY(1));
    await site.run(own('next'));
    const name = `${site.database}.public.pay__hw_next`;
    expect(await site.stepsTo(PAY(1))).toEqual([]);
    const refused = apply(site.session, project(PAY(2)));
    await expect(refused).rejects.toThrow(ConsentError);
    await expect(refused).rejects.toThrow(`--allow drops-data:${name} --allow drops-stray:${name}`);
    expect(await site.values('SELECT a FROM pay__hw_next')).toEqual([42]);
  });

  test.each(['green', 'blue'])('a deploy refuses to claim a %s name', async (side) => {
    site = await siteOn(server, PAY(1));
    await site.run(own(side));
    await expect(site.deployment(PAY(2)).all()).rejects.toThrow(`public.pay__hw_${side}. Rename or drop`);
    expect(await site.values(`SELECT a FROM pay__hw_${side}`)).toEqual([42]);
  });

  test('what a killed run staged is dropped unasked, however unlike its predecessor', async () => {
    site = await siteOn(server, 'CREATE TABLE t (a int)');
    const killed = apply(dyingAt(/^BEGIN$/), project('CREATE TABLE t (b text)'), { allow: ['drops-data:*'] });
    await expect(killed).rejects.toThrow(Killed);
    await apply(site.session, project('CREATE TABLE t (a int)'));
    expect(await site.leftovers()).toEqual([]);
  });
});

test('an object that cannot be read is refused by name, and is drift', async () => {
  site = await siteOn(server, PAY(1));
  const { rows } = await readCatalog(site.session);
  const definitions = rows.definitions.map((row) => ({
    ...row,
    create_sql: `${row.create_sql} FROM THE FUTURE !`,
  }));
  const catalog = new Catalog({ ...rows, definitions });
  const name = `${site.database}.public.pay`;
  expect(() => plan(project(PAY(2)), catalog)).toThrow(new RegExp(`cannot read the stored SQL[^]*${name}:`));
  expect(plan(project(PAY(2)), catalog, { select: () => false }).steps).toEqual([]);
  expect(findDrift(project(PAY(2)), catalog)).toMatchObject([{ name, drift: 'differs' }]);
});

describe('a kill does not skip a post-hook', () => {
  const hooked = (n: number) => {
    const after = [1, 2].map((hook) => `INSERT INTO log VALUES (${n}${hook})`);
    const [log, pay] = project(`CREATE TABLE log (n int); ${PAY(n)}`).resources;
    return { resources: [log, { ...pay, hooks: { before: [], after } }] };
  };
  const logged = () => site.values('SELECT n FROM log ORDER BY n');

  test.each([
    ['a new object', '', /VALUES \(21\)/],
    ['a replaced object', PAY(1), /VALUES \(21\)/],
    ['the second hook', PAY(1), /VALUES \(22\)/],
  ])('of %s', async (_, before, pattern) => {
    site = await siteOn(server, `CREATE TABLE log (n int); ${before}`);
    await expect(apply(dyingAt(pattern), hooked(2))).rejects.toThrow(Killed);
    for (let run = 0; run < 2; run++) await apply(site.session, hooked(2));
    expect([await logged(), await site.leftovers()]).toEqual([[21, 22], []]);
  });

  test('nor run it for an object that was never replaced', async () => {
    site = await siteOn(server, `CREATE TABLE log (n int); ${PAY(1)}`);
    await expect(apply(dyingAt(/^BEGIN$/), hooked(2))).rejects.toThrow(Killed);
    await apply(site.session, hooked(1));
    expect([await logged(), await site.leftovers()]).toEqual([[], []]);
  });
});

test('a replacement loses nothing to other sessions, or to silence at any statement', async () => {
  const version = (n: number) => `CREATE TABLE rows (n int);
    CREATE MATERIALIZED VIEW pay AS SELECT n AS a, ${n} AS c${n} FROM rows;`;
  const deeds = fc.constantFrom(
    'grant bi',
    'revoke bi',
    'grant ops',
    'revoke ops',
    'comment',
    'uncomment',
    'index',
    'reader',
  );
  const story = fc.record({
    meanwhile: fc.array(fc.record({ deed: deeds, at: fc.integer({ min: 1, max: 12 }) }), {
      minLength: 2,
      maxLength: 6,
    }),
    silentAt: fc.integer({ min: 1, max: 20 }),
  });

  const property = fc.asyncProperty(story, async ({ meanwhile, silentAt }) => {
    site = await siteOn(server, version(1));
    await site.run('INSERT INTO rows VALUES (7); GRANT SELECT ON pay TO bi');
    const expected = { readers: new Set(['bi']), comments: [], made: [] };
    const act = (deed: string, id: number) => {
      const [verb, role] = deed.split(' ');
      if (role) {
        expected.readers[verb === 'grant' ? 'add' : 'delete'](role);
        return site.run(`${verb} SELECT ON pay ${verb === 'grant' ? 'TO' : 'FROM'} ${role}`);
      }
      if (verb.endsWith('comment')) {
        expected.comments = verb === 'comment' ? [`note ${id}`] : [];
        return site.run(
          `COMMENT ON MATERIALIZED VIEW pay IS ${verb === 'comment' ? `'note ${id}'` : 'NULL'}`,
        );
      }
      expected.made.push(`${verb}_${id}`);
      return site.run(
        verb === 'index'
          ? `CREATE INDEX index_${id} ON pay (a)`
          : `CREATE VIEW reader_${id} AS SELECT a FROM pay`,
      );
    };

    let sent = 0;
    const interleaved = (session: Session): Session => ({
      ...session,
      async query(sql, params) {
        if (isDdl(sql) && ++sent)
          for (const [id, { deed, at }] of meanwhile.entries()) if (at === sent) await act(deed, id);
        return session.query(sql, params);
      },
    });
    const allow = ['rebuilds-undeclared:*'];
    const proxy = await startFaultProxy(server.target, 'silence', silentAt);
    await withSession({ ...server.target, ...proxy.address, database: site.database }, (session) =>
      apply(interleaved(session), project(version(2)), { allow, timeoutSeconds: 1 }),
    )
      .catch((error) => expect(error).toBeInstanceOf(HeadwaterError))
      .finally(proxy.stop);
    const resumed = watched(site.session);
    await apply(resumed, project(version(2)), { allow });

    const { pay, ...others } = await site.contents();
    expect(await readers()).toEqual([...expected.readers].sort());
    expect(pay).toMatchObject({ rows: ['{"a":7,"c2":2}'], comments: expected.comments });
    expect(Object.keys(others).sort()).toEqual([...expected.made, 'rows'].sort());
    expect(await site.stepsTo(version(2))).toEqual([]);
    await site.close();
    site = undefined;
  });
  await fc.assert(property, { seed: SEED, numRuns: FULL ? 200 : 4, endOnFailure: true });
}, 1_800_000);
