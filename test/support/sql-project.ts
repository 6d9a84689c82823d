import { type CatalogObject, type Project, resourcesOf, type Setting } from '../../core';
import { type CreateStatement, parseStatements, Sensitive } from '../../core/sql';

/** A project from the SQL that would build it by hand, so that a test can state one in a few lines. */
export function sqlProject(sql: string, database = 'materialize'): Project {
  const objects: CatalogObject[] = [];
  const settings: Setting[] = [];
  const whole = (name: readonly string[]) => [...[database, 'public'].slice(0, 3 - name.length), ...name];
  const amend = (name: readonly string[], fields: object) => {
    const index = objects.findIndex((object) => object.name.join() === whole(name).join());
    objects[index] = { ...objects[index], ...fields };
  };

  for (const { statement } of parseStatements(sql, { extensions: true })) {
    switch (statement.type) {
      case 'create-schema':
        objects.push({ kind: 'schema', name: [database, ...statement.name] });
        break;
      case 'create-role':
        objects.push({ kind: 'role', name: statement.name });
        break;
      case 'create-cluster':
        objects.push({ kind: 'cluster', name: statement.name, options: statement.options });
        break;
      case 'create-secret':
        objects.push({
          kind: 'secret',
          name: whole(statement.name),
          value: new Sensitive(statement.value.value),
        });
        break;
      case 'create-connection':
        objects.push(...resourcesOf(statement, { database, schema: 'public' }));
        amend(statement.name, { validate: statement.withOptions[0]?.value?.value });
        break;
      case 'alter':
        amend(statement.name, { owner: statement.action.role });
        break;
      case 'comment':
        if (statement.column === undefined) amend(statement.name, { comment: statement.comment ?? null });
        else
          settings.push({
            kind: 'column-comment',
            on: whole(statement.name),
            column: statement.column,
            text: statement.comment,
          });
        break;
      case 'grant': {
        const { kind, names } = statement.target;
        const on =
          kind === 'schema'
            ? { namespace: kind, name: [database, ...names[0]] }
            : { namespace: 'item', name: whole(names[0]) };
        for (const privilege of statement.privileges)
          settings.push({ kind: 'grant', on, role: statement.roles[0], privilege });
        break;
      }
      default:
        objects.push(...resourcesOf(statement as CreateStatement, { database, schema: 'public' }));
    }
  }
  return { resources: [...objects, ...settings] };
}
