import type { Database } from '../database/database';
import { Tuple, callValue, defineFunction, fail, fromPlain, namespaceOf, toText } from '../jinja';
import type { Value } from '../jinja';
import type { TemplateContext, Members } from './context';
import { PYTHON_MEMBERS } from './relation-parts';
import { ResultTable } from './results/table';

export interface QueryResult {
  readonly response: Value;
  readonly table: ResultTable;
}

/** Runs a template's SQL. While a project is parsed there is no database, and no result. */
export function runQuery(
  context: TemplateContext,
  database: Database | undefined,
  sql: Value,
): QueryResult | undefined {
  const result = database?.query(toText(sql));
  if (!result) return undefined;
  const { command, rowCount } = result;
  return {
    response: responseOf(`${command} ${rowCount}`, command, rowCount),
    table: ResultTable.of(result, printerOf(context)),
  };
}

function printerOf({ environment }: TemplateContext): (text: string) => void {
  const { reporter } = environment.invocation;
  return (text) => reporter[reporter.print ? 'print' : 'info']?.(text);
}

function responseOf(message: Value, code: Value, rowCount: Value): Value {
  const members = { _message: message, code, rows_affected: rowCount, query_id: null };
  return Object.assign(namespaceOf('AdapterResponse', members, { unsupported: PYTHON_MEMBERS }), {
    toString: () => toText(message),
  });
}

/** `run_query`, `statement`, and the results that they keep by name. */
export function queryMembers(database: Database | undefined): Members {
  const results = new Map<string, Value>();
  const store = (context: TemplateContext, name: Value, response: Value, given: Value = null): string => {
    const table = given instanceof ResultTable ? given : new ResultTable([], [], printerOf(context));
    results.set(
      toText(name),
      fromPlain({ response, table, data: table.rows.map((row) => new Tuple(row.values)) }),
    );
    return '';
  };
  return {
    run_query: (context) =>
      defineFunction('run_query', ['sql'], (sql) => runQuery(context, database, sql)?.table),
    load_result: () => defineFunction('load_result', ['name'], (name) => results.get(toText(name))),
    store_result: (context) =>
      defineFunction('store_result', ['name', 'response', 'agate_table?'], (...args) =>
        store(context, ...args),
      ),
    store_raw_result: (context) =>
      defineFunction(
        'store_raw_result',
        ['name', 'message?', 'code?', 'rows_affected?', 'agate_table?'],
        (name, message = null, code = null, count = null, table = null) =>
          store(context, name, responseOf(message, code, count), table),
      ),
    statement: (context) =>
      defineFunction(
        'statement',
        ['name?', 'fetch_result?', 'auto_begin?', 'language?', 'caller?'],
        (name, _fetch, _begin, _language, caller) => {
          const body = caller ?? fail('write {% call statement(…) %} around the SQL');
          const result = database && runQuery(context, database, callValue(body, []));
          return result ? store(context, name ?? '', result.response, result.table) : '';
        },
      ),
  };
}
