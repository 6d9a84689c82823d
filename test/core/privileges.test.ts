import { parseTargetUrl, plan, readCatalog, withSession } from '../../core';
import { missingPrivileges } from '../../core/plan/checks/privileges/missing';
import { type Materialize, startMaterialize } from '../support/materialize';
import { needing } from '../support/needs';
import { sqlProject } from '../support/sql-project';
import { ROOT } from '../support/tools';

// In each case DB is a database of its own, ME the deploying role, and OTHER a second role.
const OPEN = 'GRANT USAGE, CREATE ON SCHEMA public TO ME; GRANT USAGE, CREATE ON CLUSTER quickstart TO ME;';
const BROKER = `CREATE CONNECTION broker TO KAFKA (BROKER 'kafka.test:9092', SECURITY PROTOCOL PLAINTEXT);`;
const SINK = (from: string) =>
  `CREATE SINK feed IN CLUSTER quickstart FROM ${from} INTO KAFKA CONNECTION broker (TOPIC 'feed') KEY (a) NOT ENFORCED FORMAT JSON ENVELOPE UPSERT;`;

const CASES = [
  {
    name: 'a view needs only its schema, since naming a relation takes no privilege',
    live: 'CREATE TABLE t (a int);',
    project: 'CREATE VIEW v AS SELECT a FROM t',
    fixes: ['GRANT CREATE ON SCHEMA DB.public TO ME'],
  },
  {
    name: 'an index needs the ownership of its relation',
    live: `${OPEN} CREATE TABLE t (a int); ALTER TABLE t OWNER TO OTHER;`,
    project: 'CREATE INDEX i IN CLUSTER quickstart ON t (a)',
    fixes: ['GRANT OTHER TO ME'],
  },
  {
    name: 'nobody can join a system role',
    live: `${OPEN} CREATE VIEW v AS SELECT 1 AS a;`,
    project: 'CREATE VIEW v AS SELECT 2 AS a',
    fixes: ['ALTER VIEW DB.public.v OWNER TO ME'],
  },
  {
    name: 'nor a role that is its own member',
    live: `${OPEN} GRANT ME TO OTHER; CREATE VIEW v AS SELECT 1 AS a; ALTER VIEW v OWNER TO OTHER;`,
    project: 'CREATE VIEW v AS SELECT 2 AS a',
    fixes: ['ALTER VIEW DB.public.v OWNER TO ME'],
  },
  {
    name: 'giving an object away needs membership of the new owner',
    live: OPEN,
    project: 'CREATE VIEW v AS SELECT 1 AS a; ALTER VIEW v OWNER TO OTHER',
    fixes: ['GRANT OTHER TO ME'],
  },
  {
    name: 'a sink reads each view as its owner',
    live: `${OPEN} ${BROKER} CREATE TABLE t (a int); CREATE MATERIALIZED VIEW m IN CLUSTER quickstart AS SELECT a FROM t;
      ALTER MATERIALIZED VIEW m OWNER TO OTHER;`,
    project: SINK('m'),
    fixes: [
      'GRANT USAGE ON CONNECTION DB.public.broker TO ME',
      'GRANT SELECT ON TABLE DB.public.m TO ME',
      'GRANT SELECT ON TABLE DB.public.t TO OTHER',
    ],
  },
  {
    name: 'repointing a sink needs CREATE on its cluster',
    live: `GRANT CREATE ON SCHEMA public TO ME; ${BROKER} CREATE TABLE t (a int); CREATE TABLE u (a int); ${SINK('t')}
      ALTER SINK feed OWNER TO ME; GRANT SELECT ON u TO ME; GRANT USAGE ON CONNECTION broker TO ME;`,
    project: SINK('u'),
    fixes: ['GRANT CREATE ON CLUSTER quickstart TO ME'],
  },
  {
    name: 'what the plan creates is its own, with what it grants on the way',
    live: `GRANT CREATE ON CLUSTER quickstart TO ME; ${BROKER} GRANT USAGE ON CONNECTION broker TO ME;`,
    project: `CREATE SCHEMA s; CREATE TABLE s.t (a int); CREATE MATERIALIZED VIEW s.m IN CLUSTER quickstart AS SELECT a FROM s.t;
      CREATE INDEX i IN CLUSTER quickstart ON s.m (a); GRANT SELECT ON s.m TO OTHER; ${SINK('s.m').replace('feed', 's.feed')}`,
    fixes: ['GRANT CREATE ON DATABASE DB TO ME'],
  },
  {
    name: 'a grant or a comment needs ownership, and a role or a cluster a system privilege',
    live: 'CREATE TABLE t (a int); ALTER TABLE t OWNER TO OTHER;',
    project: `GRANT SELECT ON t TO ME; CREATE ROLE ME_new; CREATE CLUSTER ME_cluster (SIZE '25cc', REPLICATION FACTOR 0)`,
    fixes: ['GRANT CREATECLUSTER ON SYSTEM TO ME', 'GRANT CREATEROLE ON SYSTEM TO ME', 'GRANT OTHER TO ME'],
  },
];

let server: Materialize;

beforeAll(async () => {
  server = await startMaterialize({ upstreams: { 'kafka.test': `${ROOT}/test/fixtures/acceptance` } });
});
afterAll(() => server.stop());

needing('kafka').test.each(CASES.map((one, index) => ({ ...one, index })))(
  '$name',
  async ({ live, project, fixes, index }) => {
    const names = { DB: `db${index}`, ME: `me${index}`, OTHER: `other${index}` };
    const named = (sql: string) => sql.replace(/\b(DB|ME|OTHER)(?![A-Z])/g, (word) => names[word]);
    for (const sql of ['CREATE DATABASE DB', 'CREATE ROLE ME', 'CREATE ROLE OTHER'])
      await server.asSystem(named(sql));
    const admin = await server.connect({ user: 'mz_system', database: names.DB });
    for (const sql of named(live).split(';').filter(Boolean)) await admin.query(sql);

    await withSession(
      { ...parseTargetUrl(server.url), user: names.ME, database: names.DB },
      async (session) => {
        const check = async () => {
          const catalog = await readCatalog(session);
          const { steps } = plan(sqlProject(named(project), names.DB), catalog);
          return { steps, missing: missingPrivileges(steps, catalog).map(({ fix }) => fix) };
        };
        const { missing } = await check();
        expect([...missing].sort()).toEqual(fixes.map(named).sort());

        // The advice runs, and is enough.
        for (const fix of missing) await admin.query(fix);
        const after = await check();
        expect(after.missing).toEqual([]);
        for (const sql of after.steps.flatMap((step) => step.sql)) await session.query(sql);
        expect((await check()).steps).toEqual([]);
      },
    );
  },
);

test.each(['jo@shop.example', 's3_reader', 'u1'])(
  'the system privileges of a role named %s are its own',
  async (role) => {
    await server.asSystem(`CREATE ROLE "${role}"`);
    await server.asSystem(`GRANT CREATEROLE ON SYSTEM TO "${role}"`);
    await withSession({ ...parseTargetUrl(server.url), user: role }, async (session) => {
      const catalog = await readCatalog(session);
      const grant = { kind: 'grant', on: 'system', role, privilege: 'CREATEROLE' };
      const { steps } = plan({ resources: [...sqlProject('CREATE ROLE own').resources, grant] }, catalog);
      expect(steps.flatMap(({ sql }) => sql)).toEqual(['CREATE ROLE own']);
      expect(missingPrivileges(steps, catalog)).toEqual([]);
    });
  },
);
