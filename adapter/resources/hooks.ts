import { item, namespaceOf, resourcesOf, sameName } from '../../core/model';
import type { CatalogObject, Grant, Name, Resource } from '../../core/model';
import { SqlSyntaxError, parseStatement } from '../../core/sql';
import type { ChangePrivileges, ObjectKind, Statement } from '../../core/sql';
import type { Hooks } from '../compile/compiler';
import type { LoadedProject } from '../project/load';
import { grantTo, relationPrivileges } from './attachments';
import { nameDefaults, wholeName } from './names';

/**
 * A hook that states a lasting fact (a grant, a comment, an index) becomes part of what is declared, so that it is
 * checked on every plan and survives a rebuild. The other hooks run when the first of `objects` is built.
 */
export function withHooks(
  objects: readonly CatalogObject[],
  hooks: Hooks,
  project: LoadedProject,
): Resource[] {
  const declared = [...objects];
  const added: Resource[] = [];
  const own = (name: Name): CatalogObject | undefined =>
    declared.find((object) => sameName(object.name, name));

  const absorb = (statement: Statement | undefined): boolean => {
    if (statement?.type === 'grant') {
      const grants = grantsIn(statement, project, (name) => own(name)?.kind);
      added.push(...(grants ?? []));
      return grants !== undefined;
    }
    if (statement?.type === 'create-index' && own(wholeName(project, statement.on.parts))) {
      declared.push(...resourcesOf(statement, nameDefaults(project)));
      return true;
    }
    if (statement?.type !== 'comment' || !own(wholeName(project, statement.name))) return false;
    const { column, comment, kind } = statement;
    const on = wholeName(project, statement.name);
    if (column !== undefined) {
      if (comment !== undefined) added.push({ kind: 'column-comment', on, column, text: comment });
      return comment !== undefined;
    }
    const index = declared.findIndex((object) => sameName(object.name, on));
    const object = declared[index];
    if (!object || ['schema', 'database', 'cluster', 'role'].includes(kind)) return false;
    declared[index] = { ...object, comment: comment ?? null };
    return true;
  };

  const [before = [], after = []] = [hooks.before, hooks.after].map((texts) =>
    texts.filter((sql) => !absorb(tryParse(sql))),
  );
  const hasSteps = before.length + after.length > 0;
  return [
    ...declared.map((object, index) =>
      index === 0 && hasSteps ? { ...object, hooks: { before, after } } : object,
    ),
    ...added,
  ];
}

/** What we cannot parse is for the server to judge. */
function tryParse(sql: string): Statement | undefined {
  try {
    return parseStatement(sql);
  } catch (error) {
    if (error instanceof SqlSyntaxError) return undefined;
    throw error;
  }
}

const ALL_PRIVILEGES: Partial<Record<ObjectKind, readonly string[]>> = {
  schema: ['USAGE', 'CREATE'],
  database: ['USAGE', 'CREATE'],
  cluster: ['USAGE', 'CREATE'],
  connection: ['USAGE'],
  secret: ['USAGE'],
  type: ['USAGE'],
};

/** Nothing where the statement's effect depends on what else is in the catalog. */
function grantsIn(
  { target, roles, privileges }: ChangePrivileges,
  project: LoadedProject,
  kindOf: (name: Name) => CatalogObject['kind'] | undefined,
): Grant[] | undefined {
  if (target.type !== 'objects' || target.kind === 'function') return undefined;
  const namespace = namespaceOf(target.kind);
  const grants: Grant[] = [];
  for (const written of target.names) {
    const on =
      namespace === 'item'
        ? item(wholeName(project, written))
        : { namespace, name: wholeName(project, written, namespace === 'schema' ? 2 : 1) };
    const kind = kindOf(on.name);
    const granted =
      privileges === 'all'
        ? (ALL_PRIVILEGES[target.kind] ?? (kind && relationPrivileges(kind === 'table')))
        : privileges;
    if (!granted) return undefined;
    grants.push(...roles.flatMap((role) => granted.map((privilege) => grantTo(role, privilege, on))));
  }
  return grants;
}
