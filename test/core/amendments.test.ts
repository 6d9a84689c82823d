import { join } from 'node:path';
import { apply, parseTargetUrl, withSession } from '../../core';
import { guessOutputNames } from '../../core/sql';
import { idsIn } from '../acceptance/inspect';
import { KAFKA, sink } from '../acceptance/shop';
import { startMaterialize } from '../support/materialize';
import { sqlProject } from '../support/sql-project';
import { ROOT } from '../support/tools';

const upstreams = { 'kafka.test': join(ROOT, 'test/fixtures/acceptance') };
const totals = (value: string) =>
  sqlProject(
    `${KAFKA} CREATE MATERIALIZED VIEW totals AS SELECT ${value} AS n; CREATE INDEX by_n ON totals (n); ${sink('totals')}`,
  );

test.each([
  ['a server before v26.41', ['--server-version', 'v26.40.0'], '2'],
  ['a column whose type changes', [], '2::int8'],
])(
  'with %s, a materialized view is rebuilt beside and its sink repointed, with consent',
  async (_, args, value) => {
    const sandbox = await startMaterialize({ upstreams, sandbox: args });
    await withSession(parseTargetUrl(sandbox.url), async (session) => {
      await apply(session, totals('1'));
      const before = await idsIn(session);
      await expect(apply(session, totals(value))).rejects.toThrow(
        '--allow sink-diverges:materialize.public.out',
      );
      expect(await idsIn(session)).toEqual(before);

      await apply(session, totals(value), { allow: ['sink-diverges:*'] });
      const after = await idsIn(session);
      expect(
        [...after]
          .filter(([name, id]) => before.get(name) !== id)
          .map(([name]) => name)
          .sort(),
      ).toEqual(['by_n', 'totals']);
      expect(await session.query('SELECT n::int FROM totals')).toEqual([{ n: 2 }]);
    });
    await sandbox.stop();
  },
);

test.each([
  ['WITH c AS (SELECT x FROM t) SELECT t.a, sum(b) total, count(*) FROM t', ['a', 'total', 'count']],
  ['SELECT "a"::text, b::numeric(3) AS "B", c IS DISTINCT FROM d AS e, t.* FROM t', ['a', 'B', 'e', '*']],
  ['VALUES (1)', undefined],
])('the columns of %s', (query, names) => {
  expect(guessOutputNames(query)).toEqual(names);
});
