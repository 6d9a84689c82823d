// The fixture has the statements that version 0.1.0 sent for one apply and one deploy. A prefix is what a kill left.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { apply } from '../../core';
import { type Server, startServer } from '../acceptance/server';
import { type Site, siteOn } from '../deploy/site';
import { sqlProject } from '../support/sql-project';
import { FULL, ROOT } from '../support/tools';

const sent = JSON.parse(readFileSync(join(ROOT, 'test/fixtures/released/statements.json'), 'utf8'));
const allow = ['interrupts:*'];

let server: Server;

beforeAll(async () => (server = await startServer()));
afterAll(() => server.stop());

/** The marker of a deploy has hashes of whole names, so the database has the name that it had then. */
async function siteAfter(statements: string[]) {
  const createDatabase = async () => {
    await server.use('materialize', (session) => session.query('CREATE DATABASE released'));
    return 'released';
  };
  const site = await siteOn({ ...server, createDatabase }, '');
  for (const statement of [...sent.built, ...statements]) await site.run(statement);
  return site;
}

async function expectServing(site: Site, version: 'before' | 'after') {
  const n = version === 'before' ? 1 : 2;
  const state = {
    rows: await site.values('SELECT (top.n + tens.n)::int FROM top, marts.tens'),
    leftovers: await site.leftovers(),
    steps: await site.stepsTo(sent[version]),
  };
  await site.close();
  expect(state).toEqual({ rows: [n * 11], leftovers: [], steps: [] });
}

const cuts = (statements: string[], sample: number[]) =>
  FULL ? statements.map((_, index) => index + 1) : sample;

test.each(cuts(sent.apply, [5, 8, 9]))(
  'an apply that was killed after %i statements is finished',
  async (count) => {
    const site = await siteAfter(sent.apply.slice(0, count));
    await apply(site.session, sqlProject(sent.after, site.database));
    await expectServing(site, 'after');
  },
);

test.each(cuts(sent.apply, [5]))('or taken back, after %i', async (count) => {
  const site = await siteAfter(sent.apply.slice(0, count));
  await apply(site.session, sqlProject(sent.before, site.database));
  await expectServing(site, 'before');
});

test.each([
  ['staged', 0, 'promote', 'after'],
  ['staged', 0, 'all', 'after'],
  ['half promoted', 3, 'promote', 'after'],
  ['half promoted', 4, 'rollback', 'before'],
  ['held', Infinity, 'rollback', 'before'],
  ['held', Infinity, 'cleanup', 'after'],
] as const)('a deploy that is %s (%d statements) goes on with %s', async (_, count, phase, version) => {
  const site = await siteAfter([...sent.stage, ...sent.promote.slice(0, count)]);
  const deployment = site.deployment(sent.after, { allow });
  await deployment[phase]();
  await deployment.cleanup();
  await expectServing(site, version);
});
