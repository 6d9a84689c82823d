// Random graphs of models, with random edits. The judge is the server itself, which builds each edited graph by hand.
import fc from 'fast-check';
import { CheckError, ServerError } from '../../core';
import { FULL, SEED } from '../support/tools';
import { type Server, startServer } from './support';

let server: Server;

beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

/** Every model gives `a` and `b`, in one of these ways. */
const QUERIES = [
  (x: string) => `SELECT * FROM ${x}`,
  (x: string) => `SELECT a, b FROM ${x} WHERE a + 1 > 0`,
  (x: string) => `SELECT a, max(b) AS b FROM ${x} GROUP BY a`,
  (x: string, y: string) => `SELECT l.a, r.b FROM ${x} AS l JOIN ${y} AS r ON l.a = r.a`,
  (x: string) => `WITH ${x} AS (SELECT * FROM ${x}) SELECT a, upper(b) AS b FROM ${x}`,
];

const EDITS = {
  drop: 'a',
  rename: 'a, b AS renamed',
  retype: 'a::text AS a, b',
  'unknown function': 'a, no_such_function(b) AS b',
  now: 'a, now()::text AS b',
  add: 'a, b, 1 AS added',
  widen: 'a::bigint AS a, b',
  compute: "a + 1 AS a, b || '!' AS b",
};

const graph = fc.array(
  fc.record({ query: fc.nat(QUERIES.length - 1), x: fc.nat(), y: fc.nat(), isMaterialized: fc.boolean() }),
  { minLength: 4, maxLength: 6 },
);

function statementsOf(models, edit?: { at: number; list: string }): string[] {
  return models.map(({ query, x, y, isMaterialized }, index: number) => {
    const [left, right] = [x, y].map((pick) => (index === 0 ? 't' : `m${pick % index}`));
    const sql = QUERIES[query](left, right);
    const edited = edit?.at === index ? `SELECT ${edit.list} FROM (${sql}) AS before` : sql;
    return `CREATE ${isMaterialized ? 'MATERIALIZED VIEW' : 'VIEW'} m${index} AS ${edited}`;
  });
}

test(`an edit is refused exactly when the server cannot build its result, from seed ${SEED}`, async () => {
  const verdicts = new Set<string>();
  const TABLE = 'CREATE TABLE t (a int, b text)';
  for (const [round, [models, picks]] of fc
    .sample(fc.tuple(graph, fc.array(fc.nat(), { minLength: 8, maxLength: 8 })), {
      seed: SEED,
      numRuns: FULL ? 25 : 2,
    })
    .entries()) {
    // So that each kind of edit breaks something at least once, whatever the seed.
    if (round === 0) models.push({ query: 1, x: 0, y: 0, isMaterialized: true });
    const [site, judge] = [await server.site(), await server.site()];
    await site.apply([TABLE, ...statementsOf(models)].join(';'));
    for (const [index, [kind, list]] of Object.entries(EDITS).entries()) {
      const at = round === 0 ? 0 : picks[index] % models.length;
      const statements = [TABLE, ...statementsOf(models, { at, list })];
      let builds = true;
      try {
        for (const statement of statements) await judge.session.query(statement);
      } catch (error) {
        if (!(error instanceof ServerError)) throw error;
        builds = false;
      }
      await judge.session.query('DROP TABLE t CASCADE');

      const passes = await (builds ? site.plan : site.apply)(statements.join(';')).then(
        () => true,
        (error) => (error instanceof CheckError ? false : Promise.reject(error)),
      );
      expect({ statements, passes, writes: site.writes() }).toEqual({
        statements,
        passes: builds,
        writes: [],
      });
      verdicts.add(`${kind} ${passes ? 'passes' : 'is refused'}`);
    }
  }
  expect([...verdicts]).toEqual(
    expect.arrayContaining([
      ...['drop', 'rename', 'retype', 'unknown function', 'now'].map((kind) => `${kind} is refused`),
      ...['add', 'widen', 'compute'].map((kind) => `${kind} passes`),
    ]),
  );
}, 900_000);
