import { CheckError, planLive } from '../../core';
import { FULL } from '../support/tools';
import { type Server, startServer } from './support';

let server: Server;

beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

const TABLE = 'CREATE TABLE t (id int NOT NULL, n int, word text);';

const failureOf = (planning: Promise<unknown>) =>
  planning.then(
    () => Promise.reject(new Error('the plan was not refused')),
    (error) => (error instanceof CheckError ? error : Promise.reject(error)),
  );

test('every mistake is reported at once, with a caret, before anything exists', async () => {
  const site = await server.site();
  const { problems } = await failureOf(
    site.apply(`${TABLE}
      CREATE VIEW good AS SELECT id, word FROM t;
      CREATE VIEW typo AS SELECT id,\n  good.wrod FROM good;
      CREATE VIEW after_typo AS SELECT * FROM typo;
      CREATE VIEW twice AS SELECT id, word AS id FROM good;
      CREATE MATERIALIZED VIEW clock AS SELECT id FROM good WHERE word < now()::text;
      CREATE INDEX by_n ON good (n);`),
  );
  expect(site.writes()).toEqual([]);
  expect(
    problems
      .map(site.short)
      .map((text) => text.replace(/\n *HINT.*|\n *DETAIL.*/g, ''))
      .sort(),
  ).toEqual([
    'index by_n: column "n" does not exist',
    `materialized view clock: cannot materialize call to current_timestamp
  1 | SELECT id FROM good WHERE word < now()::text
    |                                  ^`,
    `view twice: column "id" specified more than once
  1 | SELECT id, word AS id FROM good
    |                    ^`,
    `view typo: column "good.wrod" does not exist
  2 |   good.wrod FROM good
    |   ^`,
  ]);
});

test('column changes reach each reader, and a reader that nobody declares can stop an edit', async () => {
  const site = await server.site();
  const project = (list: string) => `${TABLE}
    CREATE VIEW base AS SELECT ${list} FROM t;
    CREATE VIEW star AS SELECT * FROM base;
    CREATE VIEW narrow AS SELECT id FROM star;`;
  await site.apply(project('id, n, word'));
  await site.session.query('CREATE VIEW theirs AS SELECT n FROM star');

  const { columnChanges } = await site.plan(project('id, n::numeric(10, 2) AS n, ARRAY[word] AS words'));
  const change = {
    kind: 'view',
    added: [{ name: 'words', type: 'text[]' }],
    removed: [{ name: 'word', type: 'text' }],
    retyped: [{ name: 'n', from: 'integer', to: 'numeric(39, 2)' }],
  };
  expect(columnChanges.map((it) => ({ ...it, object: site.short(it.object) }))).toEqual([
    { ...change, object: 'base' },
    { ...change, object: 'star' },
    { ...change, object: 'theirs', added: [], removed: [] },
  ]);

  const { failures } = await failureOf(site.apply(project('id, word'), { allow: ['rebuilds-undeclared:*'] }));
  expect(failures).toMatchObject([
    { name: [site.database, 'public', 'theirs'], causes: [[site.database, 'public', 'base']] },
  ]);
  expect(site.short(failures[0].message)).toContain(
    'view theirs would break on the new base: column "n" does not exist',
  );
  expect(site.writes()).toEqual([]);
});

test('types that have no name are followed through their queries', async () => {
  const site = await server.site();
  const project = (element: string) => `${TABLE}
    CREATE VIEW lists AS SELECT LIST[${element}] AS items FROM t;
    CREATE VIEW passes AS SELECT * FROM lists;
    CREATE VIEW sums AS SELECT items[1] + 1 AS next FROM passes;`;
  await site.apply(project('n'));
  expect((await site.plan(project('id'))).columnChanges).toBeUndefined();
  expect(site.short((await failureOf(site.plan(project('word')))).message)).toMatch(/^view sums would break/);
});

test('a view may call now() until something materializes it', async () => {
  const site = await server.site();
  const project = (at: string, kind: string) => `${TABLE}
    CREATE VIEW stamped AS SELECT id, ${at} AS at FROM t;
    CREATE VIEW between_them AS SELECT * FROM stamped;
    CREATE ${kind} last AS SELECT * FROM between_them;`;
  await site.apply(project('now()', 'VIEW'));
  await failureOf(site.plan(project('now()', 'MATERIALIZED VIEW')));
  await failureOf(site.plan(`${project('now()', 'VIEW')} CREATE INDEX i ON last (id);`));
  // The live views still call it, so they must not be what is asked about.
  await site.apply(project("'2020-01-01'::timestamptz", 'MATERIALIZED VIEW'));
  const { message } = await failureOf(site.plan(project('now()', 'MATERIALIZED VIEW')));
  expect(site.short(message)).toMatch(
    /^view stamped: cannot materialize[^]*kept up to date by materialized view last/,
  );
});

test('the plan itself chooses between a replacement view and a rebuild', async () => {
  const site = await server.site();
  const project = (query: string, more = '') => `${TABLE} ${more}
    CREATE MATERIALIZED VIEW m AS ${query};
    CREATE VIEW reader AS SELECT id FROM m;`;
  await site.apply(project('SELECT id, n FROM t'));
  // Before v26.41 the plan never uses a replacement view, though the server has them and can judge the check.
  const usesReplacements = site.session.version >= 2604100;
  const outcome = async (query: string) => {
    const { steps, columnChanges: [change] = [] } = await site.plan(project(query));
    expect(site.questions().length).toBeLessThanOrEqual(3);
    const fits = await site.session
      .query(`CREATE REPLACEMENT MATERIALIZED VIEW probe FOR m AS ${query}`)
      .then(
        () => site.session.query('DROP MATERIALIZED VIEW probe').then(() => true),
        ({ message }) =>
          message.includes('replacement schema differs') ? false : Promise.reject(new Error(message)),
      );
    expect({ query, fits: change === undefined }).toEqual({ query, fits });
    const inPlace = steps.find(({ amends }) => amends)?.reason;
    expect(inPlace).toBe(fits && usesReplacements ? 'in place, so its readers stay' : undefined);
    return change;
  };

  expect(await outcome('SELECT id, n + 1 AS n FROM t')).toBeUndefined();
  expect(await outcome('SELECT * FROM (SELECT id, n FROM t) AS inside')).toBeUndefined();
  expect(await outcome('SELECT id, n::bigint AS n FROM t')).toMatchObject({
    retyped: [{ name: 'n', from: 'integer', to: 'bigint' }],
  });
  expect(await outcome('SELECT id, coalesce(n, 0) AS n FROM t')).toMatchObject({
    nullability: [{ name: 'n', nullable: false }],
  });
  expect(await outcome('SELECT DISTINCT id, n FROM t')).toMatchObject({
    keys: { from: [], to: [['id', 'n']] },
  });
  if (!usesReplacements) return;

  // The keys of an input that does not exist are not known, so the plan says so, and the run finds its way.
  const unknown = project('SELECT id, n FROM fresh', 'CREATE VIEW fresh AS SELECT DISTINCT id, n FROM t;');
  expect((await site.plan(unknown)).steps.find(({ amends }) => amends)?.reason).toContain(
    'cannot be known yet',
  );
  await site.apply(unknown);
  expect((await site.plan(unknown)).steps).toEqual([]);
});

test('what reads a source that does not exist yet is listed as unchecked', async () => {
  const site = await server.site();
  const { notes } = await site.plan(`
    CREATE SOURCE hook FROM WEBHOOK BODY FORMAT JSON;
    CREATE VIEW direct AS SELECT whatever FROM hook;
    CREATE VIEW indirect AS SELECT * FROM direct;`);
  expect(notes.map(({ code, object }) => [code, site.short(object)])).toEqual([
    ['unchecked', 'direct'],
    ['unchecked', 'indirect'],
  ]);
  expect(site.short(notes[1].message)).toContain('it depends on hook');
  expect(site.questions()).toEqual([]);
});

test('a statement past the size limit is refused unsent', async () => {
  const site = await server.site();
  const { message } = await failureOf(
    site.apply(`CREATE VIEW big AS SELECT '${'é'.repeat(500_000)}' AS text`),
  );
  expect(site.short(message)).toMatch(
    /^big: its statement has 1,000,0\d\d bytes, and the server takes at most 1,000,000/,
  );
  expect([...site.writes(), ...site.questions()]).toEqual([]);
});

test('a renamed input is asked about under the name that it still has', async () => {
  const site = await server.site();
  await site.apply(TABLE);
  const planned = (column: string) => {
    const { resources } = site.project(
      `${TABLE.replace(' t ', ' u ')} CREATE VIEW v AS SELECT u.${column} FROM u`,
    );
    const [table, view] = resources;
    return planLive(site.session, {
      resources: [{ ...table, renamedFrom: [site.database, 'public', 't'] }, view],
    });
  };
  expect((await planned('n')).plan.notes).toEqual([]);
  await failureOf(planned('m'));
});

test('the cost follows the edit, and not the size of the project', async () => {
  const count = FULL ? 1000 : 60;
  const site = await server.site();
  const project = (root: string, leaf: string) =>
    [
      `${TABLE} CREATE VIEW v0 AS SELECT ${root} FROM t;`,
      ...Array.from(
        { length: count - 2 },
        (_, i) => `CREATE VIEW v${i + 1} AS SELECT * FROM v${Math.floor(i / 3)};`,
      ),
      `CREATE MATERIALIZED VIEW leaf AS SELECT ${leaf} AS id FROM v${count - 2};`,
    ].join('\n');
  await site.apply(project('id', 'id'));

  await site.plan(project('id', 'id'));
  expect(site.questions()).toEqual([]);

  const events = [];
  const { columnChanges } = await site.plan(
    project('id, n', 'id'),
    {},
    { onEvent: (event) => events.push(event) },
  );
  expect(columnChanges).toHaveLength(count - 1);
  expect(site.questions()).toHaveLength(Math.ceil(count / 25) + 1);
  expect(events).toContainEqual({ type: 'checking', stage: 'columns', done: 25, total: count });

  await site.apply(project('id', 'id + 1'));
  expect(site.questions()).toHaveLength(3);
}, 900_000);
