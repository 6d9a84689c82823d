import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Catalog } from '../../../sandbox/catalog/catalog';
import { byId, isBuiltin } from '../../../sandbox/catalog/entries';
import { cloneInto } from '../../../sandbox/clone';
import { parseCapture } from '../../../sandbox/clone/capture';
import { migrate } from '../../../sandbox/ddl/migrate';
import { CatalogStore } from '../../../sandbox/log/store';
import { tempFolder } from '../../support/folders';
import { ROOT } from '../../support/tools';

/** Captures of one real server, v26.39.0-dev, on each side of its own migration. */
async function captured(side: 'before' | 'after') {
  const dir = tempFolder();
  const file = join(ROOT, 'test/fixtures/estate', `estate-${side}.json`);
  await cloneInto(dir, parseCapture(JSON.parse(readFileSync(file, 'utf8'))));
  const store = await CatalogStore.open(dir);
  await store.close();
  return store.catalog;
}

const listing = (catalog: Catalog) =>
  catalog
    .all('item')
    .filter((item) => !isBuiltin(item))
    .sort(byId)
    .map(({ id, type, name, privileges, createSql }) => ({
      id,
      type,
      name,
      privileges,
      sql: createSql.replace(/DETAILS = '\w*'/, 'DETAILS'),
    }));

test('the migration leaves the ids, names, grants and stored SQL that a real one left', async () => {
  const catalog = await captured('before');
  catalog.apply(migrate(catalog).updates);
  expect(listing(catalog)).toEqual(listing(await captured('after')));
});
