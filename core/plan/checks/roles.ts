import type { Catalog } from '../../catalog/catalog';
import { reachable } from '../../collections';

/** The roles whose privileges ours has. */
export function rolesOf(catalog: Catalog): Set<string> {
  const memberships = catalog.outerSettings.filter((setting) => setting.kind === 'membership');
  return reachable([catalog.session.role, 'PUBLIC'], (member) =>
    memberships.filter((edge) => edge.member === member).map((edge) => edge.role),
  );
}
