import { setTimeout as sleep } from 'node:timers/promises';
import { apply, type Project, resourcesOf, type Target, withSession } from '../../core';
import { type CreateStatement, parseStatement } from '../../core/sql';
import type { Contest } from '../contest';
import { median } from '../timing';

const LOOK_MS = 200;

const STATEMENTS = [
  "CREATE SOURCE auction FROM LOAD GENERATOR AUCTION (TICK INTERVAL '1h')",
  'CREATE TABLE users FROM SOURCE auction (REFERENCE users)',
  'CREATE TABLE facts (n int)',
  'CREATE MATERIALIZED VIEW total AS SELECT sum(n) AS n FROM facts',
];

/** What is replaced, and the ids of all that the server knows to be ready. */
const CASES = [
  {
    work: "From a table's snapshot to its swap",
    name: 'users',
    ready: 'SELECT object_id FROM mz_internal.mz_frontiers WHERE write_frontier > 0',
  },
  {
    work: "From a materialized view's hydration to its swap",
    name: 'total',
    ready: 'SELECT object_id FROM mz_internal.mz_hydration_statuses WHERE hydrated',
  },
];

export const swapDelay: Contest = async function* ({ server: { target, emptySchema }, rounds, peers }) {
  if (!peers) return;
  const defaults = { database: target.database, schema: 'public' };
  const resources = STATEMENTS.flatMap((sql) =>
    resourcesOf(parseStatement(sql) as CreateStatement, defaults),
  );
  await emptySchema();
  await withSession(target, (session) => apply(session, { resources }));
  for (const each of CASES) {
    const delays = [];
    for (let round = 0; round < rounds; round++) delays.push(await replace(target, { resources }, each));
    yield { work: each.work, ours: median(delays), remark: 'at most' };
  }
  await emptySchema();
};

/** The seconds from when another connection last saw the successor unready, to when it has the name. */
function replace(target: Target, project: Project, { name, ready }: (typeof CASES)[number]): Promise<number> {
  const unready = `SELECT 1 FROM mz_objects WHERE name = '${name}__hw_next' AND id NOT IN (${ready})`;
  return withSession(target, async (observer) => {
    let [unreadyAt, swappedAt] = [0, 0];
    const applying = withSession(target, (session) =>
      apply(session, project, {
        scope: { force: [[target.database, 'public', name]] },
        allow: ['drops-data:*'],
        onEvent: (event) => {
          if (event.type === 'started' && event.step.action === 'replace') unreadyAt = performance.now();
          if (event.type === 'finished' && event.step.action === 'swap') swappedAt = performance.now();
        },
      }),
    );
    while (!(await Promise.race([applying, sleep(LOOK_MS)]))) {
      const askedAt = performance.now();
      if ((await observer.query(unready)).length > 0) unreadyAt = askedAt;
    }
    return (swappedAt - unreadyAt) / 1000;
  });
}
