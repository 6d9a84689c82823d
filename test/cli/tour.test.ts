import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ROOT } from '../support/tools';

test('the tour migrates the shop, and only adds a table', async () => {
  const env = { ...process.env, NO_COLOR: '1' };
  const { stdout } = await promisify(execFile)(process.execPath, [join(ROOT, 'dist/examples/shop/tour.js')], {
    env,
  });
  const [, deploy, before, migrated, unchanged, rewritten, added, after] = stdout.split(/^\d\. /m);
  const row = (chapter: string, name: string) =>
    new RegExp(`^  ${name} .*`, 'm').exec(chapter)[0].trim().split(/\s+/);

  expect(deploy).toContain('Apply complete!');
  const [, form, id] = row(before, 'orders');
  expect(form).toBe('subsource');
  expect([row(migrated, 'orders'), row(after, 'orders')]).toEqual([
    ['orders', 'table', id],
    ['orders', 'table', id],
  ]);
  expect(row(before, 'shop_source')[3]).toMatch(/^materialize_/);
  expect(row(after, 'shop_source')[3]).toBe(row(before, 'shop_source')[3]);
  for (const plan of [unchanged, rewritten]) expect(plan).toContain('No changes.');
  expect(added).toContain('Plan: 1 to add, 0 to change, 0 to replace, 0 to destroy.');
  expect(after).toContain(before.slice(before.indexOf('  customer ')).trim());
});
