// The log and the rows only make sense together. Starting with one of them would lose the other without a word.
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Catalog } from './catalog/catalog';
import { isBuiltin, keyOf, type CounterEntry, type Update } from './catalog/entries';
import { LOG_FILE, StoreError, type CatalogStore } from './log/store';

export const ENGINE_FOLDER = 'engine';

/** Comes before the log is opened, since a writer appends to it at once. */
export function requireLog(dir: string): void {
  const log = statSync(join(dir, LOG_FILE), { throwIfNoEntry: false });
  if (!log?.size && existsSync(join(dir, ENGINE_FOLDER)))
    refuse(dir, `${LOG_FILE} is ${log ? 'empty' : 'missing'}, though ${ENGINE_FOLDER}/ is there`);
}

/** A clone is one transaction, and has no rows until its first start. */
export function requireRows(dir: string, { position, catalog }: CatalogStore): void {
  if (position > 1 && hasCollections(catalog) && !existsSync(join(dir, ENGINE_FOLDER)))
    refuse(dir, `${ENGINE_FOLDER}/ is missing, and with it the rows of every table and source`);
}

/** The transaction that shows a clone to have been started. */
export function markStarted({ position, catalog }: CatalogStore): Update[] {
  const mark: CounterEntry = { kind: 'counter', id: 'start', last: 1 };
  return position === 1 && hasCollections(catalog) ? [{ key: keyOf(mark), after: mark }] : [];
}

function hasCollections(catalog: Catalog): boolean {
  return catalog
    .all('item')
    .some((item) => !isBuiltin(item) && (item.type === 'table' || item.type === 'source'));
}

function refuse(dir: string, problem: string): never {
  throw new StoreError(
    `Cannot open the sandbox in ${dir}: ${problem}. Restore the whole folder from one copy, or delete it to start empty.`,
  );
}
