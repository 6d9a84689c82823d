import { NILADIC, rewriteQuery } from '../../core/sql';
import type { Catalog } from '../catalog/catalog';
import { queryOf } from '../catalog/definition';
import { UNMATERIALIZABLE } from '../catalog/functions';
import { fail } from '../catalog/sql-error';
import { mentionsOf } from '../catalog/stored-sql';
import { infer } from '../inference';

export function refuseCall(name: string): never {
  return fail(`cannot materialize call to ${name}`, {
    code: '0A000',
    detail:
      name === 'current_timestamp'
        ? 'See: https://materialize.com/docs/sql/functions/now_and_mz_now/'
        : undefined,
    hint: name === 'current_timestamp' ? 'In temporal filters `mz_now()` may work instead.' : undefined,
  });
}

/** The functions that a query calls without parentheses. The stored form has them as columns. */
function bareCalls(query: string): string[] {
  const names: string[] = [];
  if (!NILADIC.some((name) => query.includes(name))) return names;
  rewriteQuery(query, (term) => {
    if (term.type === 'column' && term.qualifier.length === 0 && term.column) names.push(term.column);
    return undefined;
  });
  return names.filter((name) => NILADIC.includes(name));
}

/** Checks the stored query of a dataflow, and that of the plain views which become part of it. */
export function requireMaterializable(catalog: Catalog, query: string): void {
  const parts = new Set([query]);
  for (const part of parts) {
    const { functions, itemIds } = mentionsOf(part);
    const called = [...functions.map(([, name]) => name), ...bareCalls(part)];
    const refused = called.map((name) => UNMATERIALIZABLE.get(name)).findLast(Boolean);
    if (refused) refuseCall(refused);
    if (called.includes('current_setting')) refuseCall('viewable_variables');
    if (called.includes('mz_now')) requireTemporalFilters(catalog, part, part === query);
    for (const input of itemIds.map((id) => catalog.get('item', id)))
      if (input.type === 'view') parts.add(queryOf(input) ?? '');
  }
}

/** `mz_now()` may stand on one side of a comparison in a filter, and nowhere else. */
function requireTemporalFilters(catalog: Catalog, query: string, isOutermost: boolean): void {
  const { columns, hasBadTemporalFilter } = infer(catalog, query);
  if (isOutermost && columns.some(({ isTemporal }) => isTemporal)) refuseCall('mz_now');
  if (!hasBadTemporalFilter) return;
  fail(
    'Unsupported temporal predicate. Note: `mz_now()` must be directly compared to a mz_timestamp-castable expression.',
    { code: '0A000' },
  );
}
