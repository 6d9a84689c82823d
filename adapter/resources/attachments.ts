import { defaultIndexName, formatName, item, lastPart, sibling } from '../../core/model';
import type { ColumnComment, Grant, Index, Name } from '../../core/model';
import { errorAt } from '../problems';
import type { LoadedProject } from '../project/load';
import { catalogName } from '../project/nodes';
import type { Model, Seed } from '../project/nodes';
import { asIdentifier } from './names';
import { clusterFor } from './model-config';
import type { BuildConfig } from './model-config';

export function indexesOf(project: LoadedProject, on: Name, config: BuildConfig): Index[] {
  const taken = new Set<string>();
  return config.indexes.map(({ name, columns, cluster: configured }) => {
    const keys = columns.length > 0 ? columns : undefined;
    const base = name ?? lastPart(defaultIndexName(on, keys));
    // The server numbers the unnamed indexes that would share a name.
    let unique = base;
    for (let count = 1; name === undefined && taken.has(unique); count++) unique = `${base}${count}`;
    taken.add(unique);
    const cluster = clusterFor(project, configured ?? config.cluster);
    return {
      kind: 'index',
      name: sibling(on, unique),
      on,
      keys,
      cluster,
      withOptions: [],
      unnamed: name === undefined,
    };
  });
}

/** Only a table that can be written to has more privileges than SELECT. */
export function relationPrivileges(isWritable: boolean): string[] {
  return isWritable ? ['SELECT', 'INSERT', 'UPDATE', 'DELETE'] : ['SELECT'];
}

export function grantTo(role: string, privilege: string, on: Grant['on']): Grant {
  return { kind: 'grant', on, role: role === 'public' ? 'PUBLIC' : role, privilege };
}

export function grantsOf(node: Model | Seed, config: BuildConfig): Grant[] {
  const name = catalogName(node.relation);
  const possible = relationPrivileges(node.resourceType === 'seed');
  return Object.entries(config.grants).flatMap(([written, roles]) => {
    const privileges = /^all( privileges)?$/i.test(written) ? possible : [written.toUpperCase()];
    if (!privileges.every((privilege) => possible.includes(privilege))) {
      throw errorAt(
        node.place,
        `config grants: '${written}' cannot be granted on ${formatName(name)}, only ${possible.join(', ').toLowerCase()}`,
      );
    }
    return roles.flatMap((role) =>
      privileges.map((privilege) => grantTo(asIdentifier(role), privilege, item(name))),
    );
  });
}

export function columnCommentsOf(node: Model | Seed, config: BuildConfig): ColumnComment[] {
  const on = catalogName(node.relation);
  return node.columns
    .filter(({ description }) => config.persist_docs.columns && description !== '')
    .map(({ name, description }) => ({
      kind: 'column-comment',
      on,
      column: name,
      text: description,
      ifExists: true,
    }));
}
