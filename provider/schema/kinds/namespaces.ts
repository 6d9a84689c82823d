import { resource } from '../define';
import { flag, identifier, unreadable, withDefault } from '../fields';
import { OWNED, RENAMED, databaseName, object, objectAttributes, qualifiedSqlName } from '../names';

export const identifyByName = unreadable(
  withDefault(flag('Has no effect: every object is identified by its name.'), false),
);

export const database = resource({
  type: 'database',
  kind: 'database',
  summary: 'A database. The server gives a new one a schema named `public`.',
  attributes: { name: identifier('The name.'), ...OWNED },
  toModel: (attributes) => ({ kind: 'database', ...object([attributes.name], attributes) }),
  fromModel: objectAttributes,
});

export const schema = resource({
  type: 'schema',
  kind: 'schema',
  summary: 'A schema in a database.',
  attributes: {
    name: identifier('The name.'),
    database_name: databaseName,
    qualified_sql_name: qualifiedSqlName,
    ...OWNED,
    ...RENAMED,
    identify_by_name: identifyByName,
  },
  toModel: (attributes) => ({
    kind: 'schema',
    ...object([attributes.database_name, attributes.name], attributes),
  }),
  fromModel: (live) => ({ ...objectAttributes(live), database_name: live.name[0] }),
});
