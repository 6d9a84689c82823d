import {
  apply,
  consentFor,
  GUARDED,
  type Plan,
  planLive,
  RefusedError,
  type Scope,
  type Session,
} from '../../core';
import { eventually } from '../support/eventually';
import { lacking, type Need, needing, unless } from '../support/needs';
import { REAL } from '../support/real/settings';
import { sqlProject } from '../support/sql-project';
import { isDdl } from '../support/statements';
import { FULL } from '../support/tools';
import { contentsOf, idsIn, objectsIn } from './inspect';
import { type Mishap, mishapsFor, suffer } from './mishaps';
import { runScript, type Server, startServer, watched } from './server';

/** Projects are written as SQL, in a database of their own. Names here are short: `orders`, or `schema.orders`. */
export interface Case {
  title: string;
  /** The project that is deployed first. */
  before?: string;
  /** SQL that someone runs by hand after that. */
  byHand?: string;
  after: string;
  /** SQL that builds the expected result, where `after` alone does not. */
  direct?: string;
  /** Only these objects are planned. */
  select?: string[];
  /** What to drop, as it was declared. */
  drop?: string;
  prune?: boolean;
  force?: string[];
  /** The hazards that need consent, and `interrupts`. */
  hazards?: string[];
  /** The names that get a new id, and those that go. Every other name must keep its id. */
  replaced?: string[];
  dropped?: string[];
  /** The server's word for what a name is afterwards. */
  types?: Record<string, string>;
  /** Every statement but those for memos, where that is the point. */
  sql?: (string | RegExp)[];
  notes?: string[];
  /** What to expect instead from a server that is older than that version. */
  older?: Partial<Case> & { than: number };
  /** Why it cannot run on a real Materialize, such as `to hold a snapshot back`. */
  sandboxOnly?: string;
}

const UPSTREAMS = {
  postgres: /TO POSTGRES/,
  mysql: /TO MYSQL/,
  kafka: /TO KAFKA/,
  registry: /SCHEMA REGISTRY/,
};

/** What the server under test lacks for a case, if anything. */
function missingFor({ before, byHand, after, sandboxOnly }: Case) {
  const sql = [before, byHand, after].join(' ');
  const reason = sql.includes('FROM SQL SERVER') ? 'to stand in for SQL Server' : sandboxOnly;
  if (REAL && reason) return `the sandbox, ${reason}`;
  return lacking((Object.keys(UPSTREAMS) as Need[]).filter((need) => UPSTREAMS[need].test(sql)));
}

/**
 * Runs each case: plans it, applies it, compares the result with a direct build, and demands an empty second plan.
 * Then again, with a mishap part of the way. With `migrated`, the server migrates between `before` and `after`.
 */
export function acceptance(title: string, cases: Case[], { migrated = false } = {}) {
  (migrated ? needing('restart').describe : describe)(title, () => {
    const prepared = new Map<Case, string[]>();
    const built = new Map<string, object>();
    let server: Server;

    /** Many cases end in the same project, which is built once. */
    async function expectedOf({ direct, after }: Case) {
      const sql = direct ?? after;
      if (!built.has(sql)) built.set(sql, await buildDirectly(server, sql));
      return built.get(sql);
    }

    beforeAll(async () => {
      server = await startServer();
      if (!migrated) return;
      // One restart serves all cases, and their first mishap.
      const isChosen = (each: Case) => globalThis.testNamePattern?.test(`${title} ${each.title}`) ?? true;
      for (const each of cases.filter((one) => isChosen(one) && !missingFor(one))) {
        await expectedOf(each);
        prepared.set(each, [await deploy(server, each)]);
        if (each.sql?.length !== 0) prepared.get(each).push(await deploy(server, each));
      }
      await server.migrate();
    }, 600_000);
    afterAll(() => server.stop());

    async function databasesFor(each: Case, count: number) {
      const ready = prepared.get(each)?.splice(0, count) ?? [];
      if (ready.length === count) return ready;
      if (migrated) await server.forceTables(false);
      while (ready.length < count) ready.push(await deploy(server, each));
      if (migrated) await server.migrate();
      return ready;
    }

    for (const each of cases)
      unless(missingFor(each)).test(
        each.title,
        async () => {
          const expected = await expectedOf(each);
          const [database] = await databasesFor(each, 1);
          const mishaps = mishapsFor(each.title, await run(server, database, each, expected));
          const databases = await databasesFor(each, mishaps.length);
          for (const mishap of mishaps) {
            await run(server, databases.pop(), each, expected, mishap).catch((error) => {
              error.message = `With "${mishap.what}" at statement ${mishap.at}: ${error.message}`;
              throw error;
            });
          }
        },
        FULL ? 3_600_000 : 120_000,
      );
  });
}

async function deploy(server: Server, { before = '', byHand = '' }: Case) {
  const database = await server.createDatabase();
  await server.use(database, async (session) => {
    await apply(watched(session), sqlProject(before, database), { allow: ['mixed-syntax:*'] });
    await runScript(session, byHand);
  });
  return database;
}

async function buildDirectly(server: Server, sql: string) {
  const database = await server.createDatabase();
  const contents = await server.use(database, async (session) => {
    await runScript(session, sql.replace(/FOR (TABLES \(\)|NO TABLES)/g, ''));
    return contentsOf(session);
  });
  await server.dropDatabase(database);
  return contents;
}

function scopeOf({ select, drop, prune, force }: Case, database: string): Scope {
  return {
    select: select && ((resource) => 'name' in resource && select.includes(resource.name.at(-1))),
    drop: sqlProject(drop ?? '', database).resources,
    force: force?.map((name) => [database, 'public', name]),
    prune,
  };
}

/** Gives the number of statements that the apply took. */
async function run(server: Server, database: string, given: Case, expected: object, mishap?: Mishap) {
  const each = server.version < given.older?.than ? { ...given, ...given.older } : given;
  const project = sqlProject(each.after, database);
  const scope = scopeOf(each, database);
  const short = (text: string) => text.replaceAll(`${database}.public.`, '').replaceAll(`${database}.`, '');

  const statements = await server.use(database, async (session) => {
    const before = await idsIn(session);
    const { plan } = await planLive(session, project, scope);
    const allow = plan.steps.flatMap(({ hazards }) =>
      hazards.filter(({ type }) => GUARDED.includes(type)).map(consentFor),
    );
    const client = watched(session);
    if (!mishap) {
      checkPlan(plan, each, short);
      for (const missing of new Set(allow)) {
        const partial = apply(client, project, {
          scope,
          allow: allow.filter((consent) => consent !== missing),
        });
        await expect(partial).rejects.toThrow(RefusedError);
        await expect(partial).rejects.toThrow(`--allow ${missing}`);
      }
      expect(client.sent.filter(isDdl)).toEqual([]);
    } else {
      const ended = await suffer(mishap, server, database, (troubled) =>
        apply(troubled, project, { scope, allow }),
      );
      // The catalog cannot show whether a forced rebuild has happened, so that alone is left to the next run.
      if (!each.force && mishap.what !== 'killed') expect(ended).toBe('finished');
      if (ended === 'finished') {
        scope.force = undefined;
        expect((await planLive(session, project, scope)).plan.steps).toEqual([]);
      }
    }

    await apply(client, project, { scope, allow });
    const sent = client.ddl();
    if (!mishap && !plan.steps.some(({ action, kind }) => action === 'deferred' && kind === 'source')) {
      expect(sent.filter((sql) => sql !== 'BEGIN' && sql !== 'COMMIT').map(redact)).toEqual(
        plan.steps.flatMap(({ sql }) => sql),
      );
    }
    expect(sent.filter((sql) => /CASCADE/.test(sql))).toEqual([]);
    expect((await planLive(session, project, { ...scope, force: undefined })).plan.steps).toEqual([]);
    await checkResult(session, each, before, expected);
    return sent.length;
  });
  await server.dropDatabase(database);
  return statements;
}

const redact = (sql: string) => sql.replace(/^((?:CREATE|ALTER) SECRET .* AS )'.*'$/, "$1'<sensitive>'");

function checkPlan(plan: Plan, { hazards = [], sql, notes }: Case, short: (text: string) => string) {
  const found = plan.steps
    .flatMap((step) => step.hazards)
    .filter(({ type }) => GUARDED.includes(type) || type === 'interrupts');
  expect([...new Set(found.map(consentFor).map(short))].sort()).toEqual(hazards.toSorted());
  if (sql) {
    const patterns = sql.map((statement) =>
      typeof statement === 'string' ? statement : expect.stringMatching(statement),
    );
    const steps = plan.steps.filter(({ kind }) => kind !== 'memo');
    expect(steps.flatMap((step) => step.sql).map(short)).toEqual(patterns);
  }
  // Every view over a new source is unchecked, which is not what these cases are about.
  const noted = plan.notes.filter(({ code }) => code !== 'unchecked');
  if (notes)
    expect(noted.map(({ code, object }) => short(`${code}:${object}`)).sort()).toEqual(notes.toSorted());
}

async function checkResult(
  session: Session,
  { replaced = [], dropped = [], types = {} }: Case,
  before: Map<string, string>,
  expected: object,
) {
  const after = await objectsIn(session);
  expect([...after.keys()].filter((name) => name.includes('__hw_'))).toEqual([]);
  expect([...before.keys()].filter((name) => !after.has(name)).sort()).toEqual(dropped.toSorted());
  const changed = [...before].filter(([name, id]) => after.has(name) && after.get(name).id !== id);
  expect(changed.map(([name]) => name).sort()).toEqual(replaced.toSorted());
  expect(Object.fromEntries(Object.keys(types).map((name) => [name, after.get(name)?.type]))).toEqual(types);
  await eventually(async () => expect(await contentsOf(session)).toEqual(expected));
}
