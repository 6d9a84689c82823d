import { NILADIC, rewriteQuery } from '../../core/sql';
import type { Catalog } from '../catalog/catalog';
import { queryOf } from '../catalog/definition';
import { fail } from '../catalog/sql-error';
import { mentionsOf } from '../catalog/stored-sql';

/** Their results change without any input changing, so no dataflow can keep them current. */
const UNMATERIALIZABLE = new Set(
  `current_database current_schema current_schemas current_timestamp current_user is_rbac_enabled
   mz_environment_id mz_is_superuser mz_role_oid_memberships mz_session_id mz_uptime mz_version mz_version_num
   pg_backend_pid pg_postmaster_start_time session_user version`.split(/\s+/),
);

const SYNONYMS: Partial<Record<string, string>> = {
  now: 'current_timestamp',
  user: 'current_user',
  current_role: 'current_user',
  current_catalog: 'current_database',
};

export function refuseCall(name: string): never {
  return fail(`cannot materialize call to ${name}`, {
    code: '0A000',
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
    const called = [...functions.map(([, name]) => name), ...bareCalls(part)].map(
      (name) => SYNONYMS[name] ?? name,
    );
    const refused = called.findLast((name) => UNMATERIALIZABLE.has(name));
    if (refused) refuseCall(refused);
    for (const input of itemIds.map((id) => catalog.get('item', id)))
      if (input.type === 'view') parts.add(queryOf(input) ?? '');
  }
}
