import { item } from '../../core/model/address';
import { quoteIdentifier } from '../../core/sql/quote';
import type { Database, Locate } from '../database/database';
import { columnsOfRelation, describeQuery, relationsIn, schemaExists } from '../database/introspection';
import { defineFunction, fail, toText } from '../jinja';
import type { Value } from '../jinja';
import { Column } from './column';
import type { TemplateContext } from './context';
import { Relation, textOrNothing } from './relation';

/** The methods of `adapter` that look at relations and schemas, or change them. No drop cascades. */
export function relationMethods(
  context: TemplateContext,
  database: Database | undefined,
  locate: Locate,
): Record<string, Value> {
  const { profile, root } = context.environment;
  const { quoting } = root.settings;
  /** A name that the project does not quote is looked for as the server folds it. */
  const named = (databaseName: Value, schema: Value, identifier: Value): Relation =>
    new Relation({
      path: {
        database: textOrNothing(databaseName),
        schema: textOrNothing(schema),
        identifier: textOrNothing(identifier),
      },
      quoting,
    });
  const nameOf = (relation: Relation): [string, string, string] => [
    relation.folded('database') ?? profile.database,
    relation.folded('schema') ?? '',
    relation.folded('identifier') ?? '',
  ];
  const siblingsOf = (relation: Relation): Relation[] => {
    const [databaseName, schema] = nameOf(relation);
    const found = database ? relationsIn(database, databaseName, schema) : [];
    return found.map(({ type, ...name }) => Relation.of({ ...name, quoting: {} }, type));
  };
  const find = (relation: Relation): Relation | undefined =>
    siblingsOf(relation).find((other) => other.folded('identifier') === relation.folded('identifier'));
  const columnsOf = (value: Value): Column[] =>
    (database ? columnsOfRelation(database, locate(item(nameOf(expectRelation(value))))) : []).map(
      (column) => new Column(column.name, column.type, column),
    );
  const keywordOf = (relation: Relation): string | undefined =>
    (relation.description.type ?? find(relation)?.description.type)?.replace('_', ' ').toUpperCase();
  /** A method that sends the statement for a relation, if there is one. */
  const sending = (name: string, statementOf: (relation: Relation) => string | undefined): Value =>
    defineFunction(name, ['relation'], (value) => {
      const sql = database && statementOf(expectRelation(value));
      if (sql) database.query(sql);
      return null;
    });
  const schemaOf = (relation: Relation): string =>
    relation.with({ included: { identifier: false } }).toString();

  return {
    get_relation: defineFunction('get_relation', ['database', 'schema', 'identifier'], (...name) =>
      find(named(...name)),
    ),
    already_exists: defineFunction(
      'already_exists',
      ['schema', 'name'],
      (schema, name) => find(named(null, schema, name)) !== undefined,
    ),
    list_relations: defineFunction('list_relations', ['database', 'schema'], (...name) =>
      siblingsOf(named(...name, null)),
    ),
    check_schema_exists: defineFunction(
      'check_schema_exists',
      ['database', 'schema'],
      (databaseName, schema) =>
        database !== undefined && schemaExists(database, toText(databaseName), toText(schema)),
    ),
    get_columns_in_relation: defineFunction('get_columns_in_relation', ['relation'], columnsOf),
    get_columns_in_table: defineFunction('get_columns_in_table', ['schema', 'identifier'], (...name) =>
      columnsOf(named(null, ...name)),
    ),
    get_pseudocolumns_for_relation: () => [],
    get_missing_columns: defineFunction(
      'get_missing_columns',
      ['from_relation', 'to_relation'],
      (from, to) => {
        const present = columnsOf(to).map(({ name }) => name);
        return columnsOf(from).filter(({ name }) => !present.includes(name));
      },
    ),
    get_column_schema_from_query: defineFunction('get_column_schema_from_query', ['sql'], (sql) =>
      database ? describeQuery(database, toText(sql)).map(({ name, type }) => new Column(name, type)) : [],
    ),
    create_schema: sending(
      'create_schema',
      (relation) => `CREATE SCHEMA IF NOT EXISTS ${schemaOf(relation)}`,
    ),
    drop_schema: sending('drop_schema', (relation) => `DROP SCHEMA IF EXISTS ${schemaOf(relation)} RESTRICT`),
    truncate_relation: sending('truncate_relation', (relation) => `DELETE FROM ${relation.toString()}`),
    drop_relation: sending('drop_relation', (relation) => {
      const keyword = keywordOf(relation);
      return keyword && `DROP ${keyword} IF EXISTS ${relation.toString()}`;
    }),
    rename_relation: defineFunction('rename_relation', ['from_relation', 'to_relation'], (from, to) => {
      if (!database) return null;
      const relation = expectRelation(from);
      const keyword = keywordOf(relation) ?? fail(`there is no ${relation.toString()} to rename`);
      const [, , identifier] = nameOf(expectRelation(to));
      database.query(`ALTER ${keyword} ${relation.toString()} RENAME TO ${quoteIdentifier(identifier)}`);
      return null;
    }),
  };
}

/** dbt takes anything with a relation's three parts, such as a node of `graph`. */
function expectRelation(value: Value): Relation {
  if (value instanceof Relation) return value;
  if (value instanceof Map && value.has('identifier')) {
    const [database, schema, identifier] = ['database', 'schema', 'identifier'].map((part) =>
      textOrNothing(value.get(part)),
    );
    return new Relation({ path: { database, schema, identifier }, quoting: {} });
  }
  return fail(
    `'${toText(value)}' is not a relation; pass the result of ref(), source() or adapter.get_relation()`,
  );
}
