import type { Name, NameDefaults } from '../../core/model';
import { parseName } from '../../core/sql';
import type { LoadedProject } from '../project/load';

/** dbt writes these names into SQL bare, so they fold to lower case. What is no identifier there is taken as it is. */
export function asIdentifier(name: string): string {
  return /^"([^"]|"")+"$/.test(name)
    ? (parseName(name)[0] ?? name)
    : /^[a-z_][\w$]*$/i.test(name)
      ? name.toLowerCase()
      : name;
}

/** How the server completes a name that a body or a hook leaves unqualified. */
export function nameDefaults({ profile }: LoadedProject): NameDefaults {
  const [first] = profile.server?.options.search_path?.split(',') ?? [];
  return { database: profile.database, schema: first ? asIdentifier(first.trim()) : 'public' };
}

/** An item's name has three parts, a schema's two, and any other one. */
export function wholeName(project: LoadedProject, name: Name, length = 3): Name {
  const { database, schema } = nameDefaults(project);
  return [...[database, schema].slice(0, Math.max(0, length - name.length)), ...name];
}
