import type { Catalog } from '../../../catalog/catalog';
import { type DefaultPrivilege, type Name, sameName } from '../../../model';
import type { Declaration } from '../../context';
import { scratchName } from '../../scratch';
import { defaultPrivilegesIn } from './basis';

/** Declares a swapped schema's default privileges on its green twin: the live ones, and those of the project. */
export function withTwinDefaults(
  declarations: readonly Declaration[],
  schemas: readonly Name[],
  catalog: Catalog,
): Declaration[] {
  const onTwin = (setting: DefaultPrivilege): DefaultPrivilege => ({
    ...setting,
    within: scratchName(setting.within, 'green'),
  });
  return [
    ...declarations.map((declaration) => {
      const { resource } = declaration;
      const moves =
        resource.kind === 'default-privilege' && schemas.some((name) => sameName(name, resource.within));
      return moves ? { ...declaration, resource: onTwin(resource) } : declaration;
    }),
    ...schemas
      .flatMap((name) => defaultPrivilegesIn(name, catalog))
      .map((setting) => ({ resource: onTwin(setting), selected: true })),
  ];
}
