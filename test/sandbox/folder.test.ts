import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliDecompressSync } from 'node:zlib';
import { tempFolder } from '../support/folders';
import { startSandbox } from '../support/sandbox';

/** A folder as the first release left it, with its sources paused. */
function releasedFolder() {
  const dir = tempFolder();
  const input = brotliDecompressSync(readFileSync(join(__dirname, 'released-folder.tar.br')));
  execFileSync('tar', ['-xf', '-', '-C', dir], { input });
  return { dir, log: join(dir, 'catalog.log') };
}

test('a folder from the first release opens whole, and its views gain their keys', async () => {
  const sandbox = await startSandbox({ dir: releasedFolder().dir });
  const rows = async (sql: string) => (await sandbox.query(sql)).map((row) => Object.values(row).join(' '));
  expect(await rows('SELECT id, tags::text, body::text FROM notes ORDER BY 1')).toEqual([
    '1 {a,b} {"é": 1}',
    '2  ',
  ]);
  expect(await rows('TABLE orders ORDER BY 1')).toEqual(['1 ann 30', '2 bob 12', '3 ann 7']);
  expect(await rows('SELECT count(data) FROM clicks')).toEqual(['3']);
  expect(await rows('TABLE counts ORDER BY 1')).toEqual(['1 1', '2 1']);
  expect(await rows("SELECT name FROM mz_objects WHERE id LIKE 'u%' ORDER BY 1")).toEqual(
    'broker clicks counts counts_primary_idx ids notes orders out pg shop shop_progress token web'.split(' '),
  );
  expect(await rows('SELECT comment FROM mz_internal.mz_comments')).toEqual(['kept']);
  expect(await rows("SELECT name FROM mz_internal.mz_show_all_privileges WHERE grantee = 'bi'")).toEqual([
    'counts',
  ]);

  const replacement = 'CREATE REPLACEMENT MATERIALIZED VIEW next FOR counts AS SELECT id,';
  await expect(sandbox.query(`${replacement} 1::int8 AS n FROM ids`)).rejects.toMatchObject({
    detail: 'keys differ (target: {id}, replacement: (none))',
  });
  await sandbox.query(`${replacement} count(*) + 1 AS n FROM ids GROUP BY id`);
  await sandbox.stop();
});

test.each([
  ['catalog.log is empty, though engine/ is there', ({ log }) => writeFileSync(log, '')],
  ['catalog.log is missing, though engine/ is there', ({ log }) => rmSync(log)],
  ['engine/ is missing', ({ dir }) => rmSync(join(dir, 'engine'), { recursive: true })],
])('a sandbox does not start when %s', async (problem, damage) => {
  const folder = releasedFolder();
  damage(folder);
  // The first refusal must leave nothing that lets a second start pass.
  for (let tries = 0; tries < 2; tries++)
    await expect(startSandbox({ dir: folder.dir })).rejects.toThrow(problem);
});

test('a log that was cut short is refused, and the rows are still there when it is restored', async () => {
  const { dir, log } = releasedFolder();
  const whole = readFileSync(log, 'utf8');
  writeFileSync(log, `${whole.split('\n', 4).join('\n')}\n`);
  await expect(startSandbox({ dir })).rejects.toThrow('its log has been cut short');
  writeFileSync(log, whole);
  const sandbox = await startSandbox({ dir });
  expect(await sandbox.query('SELECT count(*)::int FROM notes')).toEqual([{ count: 2 }]);
  await sandbox.stop();
});
