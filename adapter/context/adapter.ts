import { quoteIdentifier } from '../../core/sql/quote';
import type { Database, Locate } from '../database/database';
import { defineFunction, fail, HostObject, isTruthy, toText, Tuple, type Value } from '../jinja';
import { findOperation } from '../operations';
import type { Namer } from '../project/naming';
import { relationMethods } from './adapter-relations';
import { COLUMN_CLASS } from './column';
import type { Members, TemplateContext } from './context';
import { queryMembers, runQuery } from './queries';
import { relationClass, textOrNothing } from './relation';
import { sleep } from './sleep';

/** All that reaches the database. While a project is parsed there is none, and every answer is empty. */
export function databaseMembers(
  namer: Namer,
  database: Database | undefined,
  locate: Locate = ({ name }) => name,
): Members {
  return Object.assign(queryMembers(database), {
    execute: () => database !== undefined,
    api: ({ environment }) =>
      new Map([
        ['Relation', relationClass(environment.root.settings.quoting)],
        ['Column', COLUMN_CLASS],
      ]),
    column: () => COLUMN_CLASS,
    sql_now: () => 'now()',
    adapter: (context) => new Adapter(context, namer, database, locate),
  } satisfies Members);
}

export class Adapter extends HostObject {
  readonly typeName = 'adapter';
  /** With these, dbt's own materializations build things. The planner does that here. */
  override readonly unsupported = `add_query assert_valid_snapshot_target_given_strategy behavior build_catalog_relation
    config convert_type expand_target_column_types get_catalog_integration get_git_commit_sha get_hard_deletes_behavior
    get_incremental_strategy_macro get_partitions_metadata parse_index parse_partition_by parse_refresh_interval
    render_raw_columns_constraints render_raw_model_constraints run_sql_for_tests standardize_grants_dict
    try_atomic_swap valid_snapshot_target`;

  #members: ReadonlyMap<string, Value> | undefined;

  constructor(
    private readonly context: TemplateContext,
    private readonly namer: Namer,
    private readonly database: Database | undefined,
    private readonly locate: Locate,
  ) {
    super();
  }

  /** Most nodes only dispatch, so the other members are made when one is needed. */
  override attribute(name: string): Value | undefined {
    if (name !== 'dispatch') return (this.#members ??= new Map(Object.entries(this.#others()))).get(name);
    return defineFunction(
      name,
      ['macro_name', 'macro_namespace?', 'packages?'],
      (macro, namespace, packages) =>
        textOrNothing(packages) === undefined
          ? this.context.dispatch(toText(macro), textOrNothing(namespace))
          : fail(
              "dispatch() no longer takes 'packages'. Give it macro_namespace, and set dispatch in dbt_project.yml",
            ),
    );
  }

  /** One of dbt-materialize's macros for clusters. While a project is parsed, each gives an empty text. */
  operation(name: string): Value | undefined {
    const { database, namer } = this;
    return database
      ? findOperation(name, { database, namer, environment: this.context.environment })
      : () => '';
  }

  #others(): Record<string, Value> {
    const { context, database, namer } = this;
    const { quoting } = context.environment.root.settings;
    const quoteIf = (quoted: boolean, name: Value): Value => (quoted ? quoteIdentifier(toText(name)) : name);
    return {
      ...relationMethods(context, database, this.locate),
      type: () => 'materialize',
      Relation: relationClass(quoting),
      Column: COLUMN_CLASS,
      commit: () => '',
      verify_database: () => '',
      // Nothing is cached: each question goes to the server.
      ...{ cache_added: () => '', cache_dropped: () => '', cache_renamed: () => '' },
      quote: defineFunction('quote', ['identifier'], (identifier) => quoteIf(true, identifier)),
      quote_as_configured: defineFunction(
        'quote_as_configured',
        ['identifier', 'quote_key'],
        (identifier, key) =>
          quoteIf(!Object.entries(quoting).some(([part, quoted]) => part === key && !quoted), identifier),
      ),
      quote_seed_column: defineFunction('quote_seed_column', ['column', 'quote_config'], (name, quoted) =>
        quoteIf(quoted !== false, name),
      ),
      generate_final_cluster_name: defineFunction(
        'generate_final_cluster_name',
        ['cluster_name', 'force_deploy_suffix?'],
        (name, force) => namer.cluster(textOrNothing(name), isTruthy(force)) ?? '',
      ),
      execute: defineFunction('execute', ['sql', 'auto_begin?', 'fetch?'], (sql) => {
        const result = runQuery(context, database, sql);
        return new Tuple([result?.response ?? null, result?.table ?? null]);
      }),
      sleep: defineFunction('sleep', ['seconds'], (seconds) => {
        if (database) sleep(seconds);
        return undefined;
      }),
    };
  }
}
