// Random projects, walked through random edits, rewrites and the server's migration.
import fc from 'fast-check';
import { apply, consentFor, GUARDED, planLive, RefusedError, type Session } from '../../core';
import { needing } from '../support/needs';
import { sqlProject } from '../support/sql-project';
import { FULL, SEED } from '../support/tools';
import { idsIn, objectsIn } from './inspect';
import { isDdl } from '../support/statements';
import { type Server, startServer, watched } from './server';
import { PG } from './shop';

const WALKS = FULL ? 120 : 14;

const UPSTREAM = { orders: ['note', 'total'], items: ['sku', 'order_id'] };
const VIEWS = ['v0', 'v1', 'v2'];

const exportOf = (name: string) =>
  fc.record({
    name: fc.constant(name),
    excluded: fc.subarray(UPSTREAM[name].slice(0, 1)),
    text: fc.subarray(UPSTREAM[name].slice(1)),
  });
const anyExport = fc.oneof(exportOf('orders'), exportOf('items'));
const anyView = fc.record({
  name: fc.constantFrom(...VIEWS),
  input: fc.nat(4),
  limit: fc.nat(2),
  materialized: fc.boolean(),
  indexed: fc.boolean(),
  style: fc.constantFrom('plain', 'qualified', 'shadowing'),
});

const anyEdit = fc.oneof(
  { weight: 3, arbitrary: fc.record({ rewrite: fc.constant(true) }) },
  { weight: 3, arbitrary: fc.record({ table: anyExport }) },
  { weight: 4, arbitrary: fc.record({ view: anyView }) },
  { weight: 1, arbitrary: fc.record({ remove: fc.constantFrom('items', ...VIEWS) }) },
  { weight: 1, arbitrary: fc.record({ publication: fc.constantFrom('shop', 'small') }) },
  { weight: 1, arbitrary: fc.record({ comment: fc.constantFrom('one', 'two') }) },
  { weight: 1, arbitrary: fc.record({ grant: fc.constantFrom('shop', 'orders', 'ticks') }) },
);

const anyWalk = fc.record({
  start: fc.record({
    legacy: fc.constantFrom(true, true, false),
    publication: fc.constant('shop'),
    tables: fc.tuple(exportOf('orders'), exportOf('items')),
    views: fc.uniqueArray(anyView, { selector: ({ name }) => name }),
    grants: fc.constant([]),
  }),
  early: fc.array(anyEdit, { minLength: 1, maxLength: 4 }),
  late: fc.array(anyEdit, { minLength: 2, maxLength: 4 }),
});

function edited(shop, { rewrite, table, view, remove, grant, ...fields }) {
  const others = (list) => list.filter(({ name }) => name !== (table?.name ?? view?.name ?? remove));
  return {
    ...shop,
    ...fields,
    legacy: shop.legacy !== Boolean(rewrite),
    tables: [...others(shop.tables), ...(table ? [table] : [])],
    views: [...others(shop.views), ...(view ? [view] : [])],
    grants: [...shop.grants, ...(grant ? [grant] : [])],
  };
}

function sqlOf({ legacy, publication, tables, views, grants, comment }) {
  const lists = (owners, prefix) =>
    Object.entries({ excluded: 'EXCLUDE COLUMNS', text: 'TEXT COLUMNS' }).flatMap(([key, option]) => {
      const columns = owners.flatMap((owner) => owner[key].map((column) => prefix(owner) + column));
      return columns.length > 0 ? [`${option} (${columns})`] : [];
    });
  const from = (options) =>
    `CREATE SOURCE shop FROM POSTGRES CONNECTION pg (${[`PUBLICATION '${publication}'`, ...options]})`;
  const counter = 'FROM LOAD GENERATOR COUNTER (UP TO 1)';
  const sources = legacy
    ? [
        `${from(lists(tables, ({ name }) => `${name}.`))} FOR TABLES (${tables.map(({ name }) => name)})`,
        `CREATE SOURCE ticks ${counter} EXPOSE PROGRESS AS ticks_progress`,
      ]
    : [
        from([]),
        ...tables.map((table) => {
          const options = lists([table], () => '');
          return `CREATE TABLE ${table.name} FROM SOURCE shop (REFERENCE ${table.name}) ${options.length > 0 ? `WITH (${options})` : ''}`;
        }),
        `CREATE SOURCE ticks_progress ${counter}; CREATE TABLE ticks FROM SOURCE ticks_progress`,
      ];
  const readers = views.map(({ name, input, limit, materialized, indexed, style }) => {
    const inputs = [...tables, ...views.filter((other) => other.name < name)]
      .map((other) => other.name)
      .sort();
    const read = inputs[input % inputs.length];
    const query = {
      plain: `SELECT id FROM ${read} WHERE id > ${limit}`,
      qualified: `SELECT ${read}.id FROM ${read} WHERE ${read}.id > ${limit}`,
      shadowing: `WITH ${read} AS (SELECT id FROM public.${read}) SELECT id FROM ${read} WHERE id > ${limit}`,
    }[style];
    return `CREATE ${materialized ? 'MATERIALIZED' : ''} VIEW ${name} AS ${query} ${indexed ? `; CREATE INDEX ${name}_id ON ${name} (id)` : ''}`;
  });
  const attached = [
    ...grants.map((on) => `GRANT SELECT ON ${on} TO bi`),
    ...(comment ? [`COMMENT ON SOURCE shop IS '${comment}'`] : []),
  ];
  return [PG, ...sources, ...readers, ...attached].join(';');
}

async function step(session: Session, database: string, shop, onlySyntaxChanged: boolean) {
  const project = sqlProject(sqlOf(shop), database);
  const scope = { prune: true };
  const before = await objectsIn(session);
  const client = watched(session);
  const { plan } = await planLive(client, project, scope);
  const allow = plan.steps.flatMap(({ hazards }) =>
    hazards.filter(({ type }) => GUARDED.includes(type)).map(consentFor),
  );

  // Syntax never costs data.
  if (onlySyntaxChanged) expect(plan.steps).toEqual([]);
  // A plan costs nothing, and neither does a refusal.
  if (allow.length > 0) await expect(apply(client, project, { scope })).rejects.toThrow(RefusedError);
  expect(client.sent.filter(isDdl)).toEqual([]);

  // A plan is exact, and the next one is empty.
  await apply(client, project, { scope, allow });
  const sent = client.ddl().filter((sql) => !/^(BEGIN|COMMIT|CREATE SECRET)/.test(sql));
  expect(sent).toEqual(
    plan.steps.flatMap(({ sql }) => sql).filter((sql) => !sql.startsWith('CREATE SECRET')),
  );
  expect((await planLive(session, project, scope)).plan.steps).toEqual([]);

  // Nothing is lost without consent by name.
  expect(sent.filter((sql) => sql.includes('CASCADE'))).toEqual([]);
  const ids = await idsIn(session);
  for (const [name, { id, type }] of before) {
    if (ids.get(name) === id || name.endsWith('_progress') || type === 'index') continue;
    const hazard = {
      postgres: 'drops-source',
      'load-generator': 'drops-source',
      table: 'drops-data',
      subsource: 'drops-data',
    }[type];
    if (hazard ?? !ids.has(name))
      expect(allow).toContain(`${hazard ?? 'drops-stray'}:${database}.public.${name}`);
  }
}

needing('postgres', 'restart').describe(`random walks, from seed ${SEED}`, () => {
  const walks = fc
    .sample(anyWalk, { seed: SEED, numRuns: WALKS })
    .map((walk, number) => ({ ...walk, number, shop: walk.start }));
  let server: Server;
  beforeAll(async () => (server = await startServer()));
  afterAll(() => server.stop());

  const take = (walk, edits, startsUnchanged: boolean) =>
    server.use(walk.database, async (session) => {
      await step(session, walk.database, walk.shop, startsUnchanged);
      for (const edit of edits) {
        walk.shop = edited(walk.shop, edit);
        await step(session, walk.database, walk.shop, edit.rewrite === true).catch((error) => {
          error.message = `After ${JSON.stringify(edit)}, with\n${sqlOf(walk.shop)}\n${error.message}`;
          throw error;
        });
      }
    });

  test.each(walks)('walk $number keeps the promises before the migration', async (walk) => {
    walk.database = await server.createDatabase();
    await take(walk, walk.early, false);
  });

  describe('then the server migrates', () => {
    beforeAll(() => server.migrate());
    test.each(walks)('walk $number keeps them after it', async (walk) => {
      await take(walk, walk.late, true);
      await server.dropDatabase(walk.database);
    });
  });
});
