import type { Deployment } from '../../workflows/deploy/deployment';
import { mishapsFor, suffer } from '../acceptance/mishaps';
import { type Server, startServer, watched } from '../acceptance/server';
import { KAFKA, sink } from '../acceptance/shop';
import { siteOn } from './site';

let server: Server;

beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

/** A schema and a cluster to swap, a view to rename, one to interrupt, and a sink to repoint. */
const version = (n: number) => `${KAFKA}
  CREATE VIEW base AS SELECT ${n} AS n;
  CREATE VIEW top AS WITH b (base) AS (SELECT * FROM public.base) SELECT base AS n FROM b;
  CREATE CLUSTER $compute (SIZE '25cc');
  CREATE SCHEMA marts;
  CREATE MATERIALIZED VIEW marts.sums IN CLUSTER $compute AS SELECT n * 10 AS n FROM public.base;
  ${sink('marts.sums')}`;
const [BEFORE, AFTER] = [version(1), version(2)];
const allow = ['interrupts:*.top', 'sink-diverges:*.out'];

type Phase = keyof Pick<Deployment, 'all' | 'stage' | 'promote' | 'rollback' | 'cleanup'>;

/** The phases that ran before, the one that is cut short, those that follow, and the version that then serves. */
const STORIES: [Phase[], Phase, Phase[], number][] = [
  [[], 'stage', ['stage', 'promote', 'cleanup'], 2],
  [[], 'stage', ['cleanup'], 1],
  [['stage'], 'promote', ['promote', 'cleanup'], 2],
  [['stage'], 'promote', ['rollback', 'cleanup'], 1],
  [['stage', 'promote'], 'rollback', ['rollback', 'cleanup'], 1],
  [['stage', 'promote'], 'cleanup', ['cleanup'], 2],
  [[], 'all', ['all'], 2],
];

async function siteAfter(phases: Phase[]) {
  const site = await siteOn(server, BEFORE);
  // Only the catalog knows of these.
  await site.run('GRANT SELECT ON top TO bi; GRANT SELECT ON marts.sums TO bi');
  for (const phase of phases) await site.deployment(AFTER, { allow })[phase]();
  return site;
}

const counts = new Map<Phase, number>();

beforeAll(async () => {
  const site = await siteAfter([]);
  for (const phase of ['stage', 'promote', 'rollback', 'cleanup', 'all'] as const) {
    const session = watched(site.session);
    await site.deployment(AFTER, { allow }, session)[phase]();
    counts.set(phase, session.ddl().length);
  }
  await site.close();
});

test.each(STORIES)(
  'after %j, a mishap in %s is mended by %j',
  async (earlier, phase, later, n) => {
    const mishaps = mishapsFor(`${phase} ${later}`, counts.get(phase));
    expect(mishaps).not.toEqual([]);
    for (const mishap of mishaps) {
      const site = await siteAfter(earlier);
      const { out } = await site.ids();
      await suffer(mishap, server, site.database, (session) =>
        site.deployment(AFTER, { allow }, session)[phase](),
      );
      const [agree] = await site.values('SELECT sums.n = base.n * 10 FROM marts.sums, base');
      for (const next of later) await site.deployment(AFTER, { allow })[next]();

      expect({
        mishap,
        agree,
        rows: await site.values('SELECT top.n + sums.n FROM top, marts.sums'),
        out: (await site.ids()).out,
        leftovers: await site.leftovers(),
        steps: await site.stepsTo(
          `${version(n)} GRANT SELECT ON top TO bi; GRANT SELECT ON marts.sums TO bi`,
        ),
      }).toEqual({ mishap, agree: true, rows: [n * 11], out, leftovers: [], steps: [] });
      await site.close();
    }
  },
  1_800_000,
);
