// A client reads every model before each statement that headwater sends, which is as often as a read can differ.
import { apply, type Session } from '../../core';
import { MODELS } from '../acceptance/dbt-style';
import { Killed, type Server, startServer, watched } from '../acceptance/server';
import { sqlProject } from '../support/sql-project';
import { isDdl } from '../support/statements';
import { FULL } from '../support/tools';
import { type Site, siteOn } from './site';

let server: Server;
let site: Site;

beforeAll(async () => (server = await startServer()));
afterAll(() => server.stop());
afterEach(() => site.close());

// The table keeps a deploy from swapping the whole schema.
const [BEFORE, AFTER] = [MODELS(), MODELS('n > 1')].map((models) => `${models} CREATE TABLE notes (n int);`);
const allow = ['interrupts:*.totals'];

async function builtBy(tool: string) {
  site = await siteOn(server, tool === 'headwater' ? BEFORE : '');
  if (tool !== 'headwater') await site.run(BEFORE);
}

/** Runs `work` on a session of its own, and gives the names that a reader found missing, once for each time. */
async function missedDuring(work: (session: Session) => Promise<unknown>) {
  const missed: string[] = [];
  await server.use(site.database, (session) =>
    work({
      ...session,
      async query(sql, params) {
        const names = isDdl(sql) ? Object.keys(await site.ids()) : undefined;
        missed.push(...['base', 'facts', 'totals', 'top'].filter((name) => names && !names.includes(name)));
        return session.query(sql, params);
      },
    }),
  );
  return missed;
}

const total = async () => Number((await site.values('SELECT totals FROM top'))[0]);

describe.each([
  ['headwater', []],
  ['dbt', ['totals']],
])('views that %s built', (tool, gaps) => {
  beforeEach(() => builtBy(tool));

  test('go through a deploy and its rollback', async () => {
    const ids = await site.ids();
    await site.deployment(AFTER, { allow }).stage();
    expect(await site.ids()).toMatchObject(ids);
    expect(await missedDuring((session) => site.deployment(AFTER, { allow }, session).promote())).toEqual(
      gaps,
    );
    expect(await total()).toBe(5);
    expect(await missedDuring((session) => site.deployment(AFTER, {}, session).rollback())).toEqual([]);
    await site.deployment(AFTER).cleanup();
    expect([await total(), await site.leftovers(), await site.stepsTo(BEFORE)]).toEqual([6, [], []]);
  });

  test('let their input be renamed', async () => {
    const { base } = await site.ids();
    const [first, ...rest] = sqlProject(
      BEFORE.replace('VIEW base', 'VIEW base_v1').replace('public.base', 'public.base_v1'),
      site.database,
    ).resources;
    const resources = [{ ...first, renamedFrom: [site.database, 'public', 'base'] }, ...rest];
    const missed = await missedDuring((session) => apply(session, { resources }));
    expect(missed.filter((name) => name !== 'base')).toEqual(gaps);
    expect([(await site.ids()).base_v1, await total(), await site.leftovers()]).toEqual([base, 6, []]);
  });
});

test('a deploy says why it cannot swap the schema instead', async () => {
  await builtBy('dbt');
  const notes = [];
  await site.deployment(AFTER, { dryRun: true, onPlan: (_, plan) => notes.push(...plan.notes) }).stage();
  expect(notes).toContainEqual(
    expect.objectContaining({
      code: 'schema-not-swapped',
      message: expect.stringContaining('a schema of their own'),
    }),
  );
});

// The first eight statements stage. The sample has the gap, and moments when a reader that serves reads a staged input.
const KILLS = FULL ? Array.from({ length: 32 }, (_, index) => index + 1) : [15, 21];

describe.each(KILLS)('killed after %i statements of moving readers first', (count) => {
  beforeEach(() => builtBy('dbt'));
  const killed = (work: (session: Session) => Promise<unknown>) =>
    server
      .use(site.database, (session) => work(watched(session, count)))
      .catch((error) => expect(error).toBeInstanceOf(Killed));

  test.each([
    ['is finished, with the successors that it has', AFTER, 5],
    ['is taken back', BEFORE, 6],
  ])('an edit %s', async (_, wanted, sum) => {
    await killed((session) => apply(session, sqlProject(AFTER, site.database)));
    const staged = Object.entries(await site.ids()).filter(([name]) => name.endsWith('__hw_next'));
    await apply(site.session, sqlProject(wanted, site.database));
    expect([await total(), await site.leftovers(), await site.stepsTo(wanted)]).toEqual([sum, [], []]);
    if (wanted === AFTER)
      expect(Object.values(await site.ids())).toEqual(expect.arrayContaining(staged.map(([, id]) => id)));
  });

  test('a promotion is finished', async () => {
    await site.deployment(AFTER, { allow }).stage();
    await killed((session) => site.deployment(AFTER, { allow }, session).promote());
    await site.deployment(AFTER, { allow }).all();
    expect([await total(), await site.leftovers(), await site.stepsTo(AFTER)]).toEqual([5, [], []]);
  });
});
