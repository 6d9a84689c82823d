import { item } from '../../core/model/address';
import { quoteIdentifier, quoteString } from '../../core/sql/quote';
import type { Database, Locate } from '../database/database';
import { columnsOfRelation, describeQuery, relationsIn } from '../database/introspection';
import { Tuple, callValue, defineFunction, fail, fromPlain, isTruthy, namespaceOf, toText } from '../jinja';
import type { Value } from '../jinja';
import type { Namer } from '../project/naming';
import { COLUMN_CLASS, Column } from './column';
import type { Context, Members } from './context';
import { RELATION_CLASS, Relation, textOrNothing } from './relation';
import { ResultTable } from './result-table';

const API = namespaceOf('api', { Relation: RELATION_CLASS, Column: COLUMN_CLASS });

/** All that reaches the database. While a project is parsed there is none, and every answer is empty. */
export function databaseMembers(
  namer: Namer,
  database: Database | undefined,
  locate: Locate = ({ name }) => name,
): Members {
  const results = new Map<string, Value>();
  const run = (context: Context, sql: Value): ResultTable | null => {
    const print = (text: string): void => context.environment.invocation.reporter.info(text);
    return database ? new ResultTable(database.query(toText(sql)), print) : null;
  };
  return {
    execute: () => database !== undefined,
    api: () => API,
    adapter: (context) => adapterOf(context, namer, database, locate, (sql) => run(context, sql)),
    run_query: (context) => defineFunction('run_query', ['sql'], (sql) => run(context, sql)),
    load_result: () => defineFunction('load_result', ['name'], (name) => results.get(toText(name))),
    statement: (context) =>
      defineFunction(
        'statement',
        ['name?', 'fetch_result?', 'auto_begin?', 'language?', 'caller?'],
        (name, _fetch, _begin, _language, caller) => {
          const table =
            database &&
            run(context, callValue(caller ?? fail('write {% call statement(…) %} around the SQL'), []));
          if (table)
            results.set(toText(name ?? ''), fromPlain({ table, data: table.data, response: table.response }));
          return '';
        },
      ),
  };
}

function adapterOf(
  context: Context,
  namer: Namer,
  database: Database | undefined,
  locate: Locate,
  run: (sql: Value) => ResultTable | null,
): Value {
  const { profile, root } = context.environment;
  const list = (databaseName: Value, schema: Value): Relation[] =>
    (database
      ? relationsIn(database, textOrNothing(databaseName) ?? profile.database, toText(schema))
      : []
    ).map(({ type, ...name }) => Relation.of({ ...name, quoting: root.settings.quoting }, type));
  const send = (sql: string): null => {
    run(sql);
    return null;
  };
  return namespaceOf('adapter', {
    type: () => 'materialize',
    Relation: RELATION_CLASS,
    Column: COLUMN_CLASS,
    commit: () => '',
    dispatch: defineFunction('dispatch', ['macro_name', 'macro_namespace?'], (name, namespace) =>
      context.dispatch(toText(name), textOrNothing(namespace)),
    ),
    quote: defineFunction('quote', ['identifier'], (identifier) => quoteIdentifier(toText(identifier))),
    quote_as_configured: defineFunction(
      'quote_as_configured',
      ['identifier', 'quote_key'],
      (identifier, key) =>
        Object.entries(root.settings.quoting).some(([part, quoted]) => part === key && !quoted)
          ? identifier
          : quoteIdentifier(toText(identifier)),
    ),
    generate_final_cluster_name: defineFunction(
      'generate_final_cluster_name',
      ['cluster_name', 'force_deploy_suffix?'],
      (name, force) => namer.cluster(textOrNothing(name), isTruthy(force)) ?? '',
    ),
    execute: defineFunction('execute', ['sql', 'auto_begin?', 'fetch?'], (sql) => {
      const table = run(sql);
      return new Tuple([table?.response ?? null, table]);
    }),
    get_relation: defineFunction(
      'get_relation',
      ['database', 'schema', 'identifier'],
      (databaseName, schema, identifier) =>
        list(databaseName, schema).find((relation) => relation.description.path.identifier === identifier),
    ),
    list_relations: defineFunction('list_relations', ['database', 'schema'], list),
    check_schema_exists: defineFunction(
      'check_schema_exists',
      ['database', 'schema'],
      (databaseName, schema) =>
        isTruthy(
          run(
            `SELECT 1 FROM mz_catalog.mz_schemas s JOIN mz_catalog.mz_databases d ON s.database_id = d.id ` +
              `WHERE d.name = ${quoteString(toText(databaseName))} AND s.name = ${quoteString(toText(schema))}`,
          ),
        ),
    ),
    get_columns_in_relation: defineFunction('get_columns_in_relation', ['relation'], (value) => {
      if (!database) return [];
      const relation = expectRelation(value);
      const name = [
        relation.folded('database') ?? profile.database,
        relation.folded('schema') ?? '',
        relation.folded('identifier') ?? '',
      ];
      return columnsOfRelation(database, locate(item(name))).map(
        (column) => new Column(column.name, column.type, column),
      );
    }),
    get_column_schema_from_query: defineFunction('get_column_schema_from_query', ['sql'], (sql) =>
      database ? describeQuery(database, toText(sql)).map(({ name, type }) => new Column(name, type)) : [],
    ),
    create_schema: defineFunction('create_schema', ['relation'], (value) =>
      send(
        `CREATE SCHEMA IF NOT EXISTS ${expectRelation(value)
          .with({ included: { identifier: false } })
          .toString()}`,
      ),
    ),
    drop_relation: defineFunction('drop_relation', ['relation'], (value) => {
      const relation = expectRelation(value);
      const kind =
        relation.description.type ??
        fail(`the type of ${relation.toString()} is not known; find it with adapter.get_relation`);
      return send(`DROP ${kind.replace('_', ' ').toUpperCase()} IF EXISTS ${relation.toString()}`);
    }),
  });
}

function expectRelation(value: Value): Relation {
  return value instanceof Relation
    ? value
    : fail(
        `'${toText(value)}' is not a relation; pass the result of ref(), source() or adapter.get_relation()`,
      );
}
