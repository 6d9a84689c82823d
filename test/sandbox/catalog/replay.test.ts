import fc from 'fast-check';
import { eventually } from '../../support/eventually';
import { startSandbox, type Sandbox } from '../../support/sandbox';
import { FULL, SEED } from '../../support/tools';
import { freshDatabase, startShop } from './shop';

type Database = Awaited<ReturnType<typeof freshDatabase>>;

/** `n` is a name that is new, and `bare` the same without its schema; `a` and `b` name objects that may exist. */
type Step = (names: {
  n: string;
  bare: string;
  a: (type: string) => string;
  b: (type: string) => string;
}) => string;

const RELATION = 'table view materialized-view source';
const STEPS: Step[] = [
  ({ n }) => `CREATE TABLE ${n} (id int NOT NULL DEFAULT 1, "it's" numeric(10, 2)[])`,
  ({ n, a }) => `CREATE VIEW ${n} AS SELECT id FROM ${a(RELATION)} WHERE id != CAST('3' AS int)`,
  ({ n, a, b }) =>
    `CREATE VIEW ${n} (id) AS SELECT l.id FROM ${a(RELATION)} l JOIN ${b(RELATION)} r USING (id)`,
  ({ n, a }) => `CREATE MATERIALIZED VIEW ${n} AS SELECT count(*) AS id FROM ${a(RELATION)}`,
  ({ a }) => `CREATE OR REPLACE VIEW ${a('view')} AS SELECT 1 AS id`,
  ({ n }) =>
    `CREATE SOURCE ${n} FROM POSTGRES CONNECTION pg (PUBLICATION 'pub', TEXT COLUMNS (orders.state)) FOR TABLES (orders AS ${n.replace(/"$/, '_o"')})`,
  ({ n }) => `CREATE SOURCE ${n} FROM POSTGRES CONNECTION pg (PUBLICATION 'pub')`,
  ({ n }) =>
    `CREATE SOURCE ${n} FROM KAFKA CONNECTION k (TOPIC 'web.clicks') FORMAT JSON INCLUDE OFFSET AS id`,
  ({ n }) =>
    `CREATE SOURCE ${n} FROM LOAD GENERATOR AUCTION (UP TO 1) FOR TABLES (users AS ${n.replace(/"$/, '_u"')})`,
  ({ n }) => `CREATE SOURCE ${n} FROM WEBHOOK BODY FORMAT JSON INCLUDE HEADER 'x-id' AS id`,
  ({ n, a }) =>
    `CREATE TABLE ${n} FROM SOURCE ${a('postgres')} (REFERENCE items) WITH (EXCLUDE COLUMNS (tags))`,
  ({ n, a }) => `ALTER SOURCE ${a('old')} ADD SUBSOURCE items AS ${n} WITH (TEXT COLUMNS (items.tags))`,
  ({ n, a }) =>
    `CREATE SINK ${n} FROM ${a('table materialized-view')} INTO KAFKA CONNECTION k (TOPIC 't') FORMAT JSON ENVELOPE DEBEZIUM`,
  ({ n }) => `CREATE TYPE ${n} AS LIST (ELEMENT TYPE = int4)`,
  ({ a }) => `CREATE DEFAULT INDEX ON ${a(RELATION)}`,
  ({ a, bare }) => `CREATE INDEX ${bare} ON ${a(RELATION)} (id + 1)`,
  ({ a }) => `COMMENT ON COLUMN ${a(RELATION)}.id IS 'a ''note'''`,
  ({ a }) => `GRANT SELECT ON ${a(RELATION)} TO PUBLIC`,
  ({ a, bare }) => `ALTER VIEW ${a('view')} RENAME TO ${bare}`,
  ({ a, bare }) => `ALTER TABLE ${a('table')} RENAME TO ${bare}`,
  ({ a, bare }) => `ALTER SOURCE ${a('source')} RENAME TO ${bare}`,
  () => 'ALTER SCHEMA blue SWAP WITH green',
  ({ a }) => `DROP SOURCE ${a('source')}`,
  ({ a }) => `DROP TABLE ${a('table')} CASCADE`,
];

const programs = fc.array(fc.tuple(fc.nat(STEPS.length - 1), fc.nat(50), fc.nat(50)), {
  minLength: 20,
  maxLength: 30,
});

const DUMPED = [
  ...['databases', 'schemas', 'objects', 'sources', 'tables', 'views', 'materialized_views', 'indexes'].map(
    (name) => `mz_${name}`,
  ),
  ...['sinks', 'types', 'connections', 'columns', 'audit_events'].map((name) => `mz_${name}`),
  ...['object_dependencies', 'comments', 'source_references', 'postgres_sources'].map(
    (name) => `mz_internal.mz_${name}`,
  ),
];

async function dump(sandbox: Sandbox) {
  const rows = await sandbox.query(
    DUMPED.map((name) => `SELECT '${name}' || to_jsonb(r)::text AS line FROM ${name} r`).join(' UNION ALL '),
  );
  return rows.map(({ line }) => line).sort();
}

async function objectsOf({ run }: Database) {
  const rows = await run(`
    SELECT n.id, n.schema_name, n.name, n.object_type, coalesce(s.type, ''), coalesce(s.create_sql LIKE '%EXPOSE PROGRESS%', false)
    FROM mz_internal.mz_object_fully_qualified_names n LEFT JOIN mz_sources s ON s.id = n.id
    WHERE n.database_name = current_database() AND n.schema_name <> 'public'`);
  return (rows as string[][])
    .map(([id, schema, name, type, detail, isOld]) => ({
      id,
      name: `"${schema}"."${name}"`,
      type,
      traits: [type, detail, isOld && detail === 'postgres' ? 'old' : ''],
    }))
    .sort((a, b) => Number(a.id.slice(1)) - Number(b.id.slice(1)));
}

/** What `SHOW CREATE` says of each object, with its columns. An id beside a stale name becomes the current name. */
async function definitionsOf(db: Database) {
  const objects = await objectsOf(db);
  const definitions = [];
  for (const { id, name, type, traits } of objects) {
    const [[, shown]] = await db.run(`SHOW CREATE ${type.replace('-', ' ')} ${name}`);
    const sql = String(shown).replace(
      /\[(u\d+) AS [^\]]+\]/g,
      (_, used) => `${db.database}.${objects.find((o) => o.id === used)!.name}`,
    );
    const columns = await db.run(
      `SELECT name, type, nullable, type_mod FROM mz_columns WHERE id = '${id}' ORDER BY position`,
    );
    definitions.push({ name, sql, columns, isImplied: ['subsource', 'progress'].includes(traits[1]) });
  }
  return definitions;
}

const comparable = (definitions: Awaited<ReturnType<typeof definitionsOf>>) =>
  Object.fromEntries(
    definitions.map(({ name, sql, columns }) => [name, [sql.replace(/["\s]/g, ''), columns]]),
  );

let writer: Sandbox;
let follower: Sandbox;

beforeAll(async () => {
  writer = await startShop();
  follower = await startSandbox({ dir: writer.dir, follow: true });
});
afterAll(async () => {
  await follower.stop();
  await writer.stop();
});

test('after any DDL, a follower and a restart have the writer’s catalog, and SHOW CREATE makes it again', async () => {
  const accepted = new Set<number>();
  const property = fc.asyncProperty(programs, async (program) => {
    const db = await freshDatabase(writer);
    await db.run('CREATE SCHEMA blue', 'CREATE SCHEMA green', 'CREATE TABLE blue.first (id int)');
    for (const [index, [step, x, y]] of program.entries()) {
      const objects = await objectsOf(db);
      const pick = (seed: number) => (types: string) => {
        const matching = objects.filter(({ traits }) =>
          types.split(' ').some((type) => traits.includes(type)),
        );
        return matching[seed % matching.length]?.name ?? 'blue.missing';
      };
      const bare = `"Name ${index}"`;
      const outcome = await db.refusal(
        STEPS[step]({ n: `${x % 2 ? 'blue' : 'green'}.${bare}`, bare, a: pick(x), b: pick(y) }),
      );
      if (outcome === 'accepted') accepted.add(step);
    }

    const live = await dump(writer);
    await eventually(async () => expect(await dump(follower)).toEqual(live));
    const definitions = await definitionsOf(db);
    await db.client.end();
    await writer.restart();
    expect(await dump(writer)).toEqual(live);

    const client = await writer.connect({ database: db.database });
    const again = {
      ...db,
      run: async (text: string) => (await client.query({ text, rowMode: 'array' })).rows,
    };
    for (const sql of ['DROP SCHEMA blue, green CASCADE', 'CREATE SCHEMA blue', 'CREATE SCHEMA green'])
      await again.run(sql);
    for (const { sql, isImplied } of definitions) if (!isImplied) await again.run(sql);
    expect(comparable(await definitionsOf(again))).toEqual(comparable(definitions));
    await client.end();
    await writer.query(`DROP DATABASE ${db.database}`);
  });
  const everyStep = [...STEPS, ...STEPS].map((_, index): [number, number, number] => [
    index % STEPS.length,
    index,
    0,
  ]);
  await fc.assert(property, {
    numRuns: FULL ? 60 : 4,
    seed: SEED,
    examples: [[everyStep]],
    endOnFailure: true,
  });
  expect(STEPS.filter((_, step) => !accepted.has(step)).map(String)).toEqual([]);
}, 900_000);
