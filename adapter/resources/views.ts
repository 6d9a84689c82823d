import { HeadwaterError } from '../../core/errors';
import { KeptForms } from '../../core/kept-forms';
import type { MaterializedView, View } from '../../core/model';
import {
  SqlSyntaxError,
  parseStatement,
  queryReferences,
  quoteIdentifier,
  quoteString,
  tokenize,
} from '../../core/sql';
import type { Option } from '../../core/sql';
import { locate } from '../compile/locate';
import { formatPlace } from '../jinja';
import { atPlace, errorAt } from '../problems';
import { catalogName } from '../project/nodes';
import type { Model, TemplatedNode } from '../project/nodes';
import { asIdentifier } from './names';
import type { BuildConfig } from './model-config';

export class InvalidQuery extends HeadwaterError {
  override name = 'InvalidQuery';
}

const keptQueries = new KeptForms<string>('query');

/** The compiled SQL as one query, without a closing semicolon and the comments around it. */
export function queryOf(node: TemplatedNode, sql: string): string {
  return keptQueries.remember(sql, () => findQuery(node, sql));
}

function findQuery(node: TemplatedNode, sql: string): string {
  let start = 0;
  try {
    const tokens = tokenize(sql);
    const [first] = tokens;
    if (!first)
      throw errorAt(node.place, 'this compiles to no SQL; write a query, or set config(enabled=false)');
    start = first.start;
    if (first.value === 'FROM' || first.value === 'CREATE') {
      const advice = "write the query alone, or set materialized to 'source', 'source_table' or 'sink'";
      throw errorAt(locate(node, sql, start), `a query cannot start with ${first.value}; ${advice}`);
    }
    const query = sql.slice(
      start,
      tokens.findLast(({ kind, value }) => kind !== 'punctuation' || value !== ';')?.end,
    );
    queryReferences(query);
    return query;
  } catch (error) {
    if (!(error instanceof SqlSyntaxError)) throw error;
    throw new InvalidQuery(`${formatPlace(locate(node, sql, start + error.offset))}: ${error.message}`);
  }
}

export function viewOf(node: TemplatedNode, sql: string): View {
  return { kind: 'view', name: catalogName(node.relation), columnNames: [], query: queryOf(node, sql) };
}

export function materializedViewOf(
  node: TemplatedNode,
  sql: string,
  cluster: string | undefined,
  withOptions: readonly Option[] = [],
): MaterializedView {
  return {
    ...viewOf(node, sql),
    kind: 'materialized-view',
    withOptions,
    ...(cluster !== undefined && { cluster }),
  };
}

/** The `WITH (…)` of a materialized view. */
export function optionsOf(model: Model, config: BuildConfig): readonly Option[] {
  const { at, at_creation, every, aligned_to, on_commit } = config.refresh_interval ?? {};
  const notNull = model.columns.filter(
    ({ constraints }) => config.contract.enforced && constraints.some(({ type }) => type === 'not_null'),
  );
  const options = [
    config.partition_by.length > 0 && `PARTITION BY (${config.partition_by.join(', ')})`,
    at && `REFRESH AT ${quoteString(at)}`,
    at_creation && 'REFRESH AT CREATION',
    every &&
      `REFRESH EVERY ${quoteString(every)}${aligned_to ? ` ALIGNED TO ${quoteString(aligned_to)}` : ''}`,
    on_commit && 'REFRESH ON COMMIT',
    config.retain_history && `RETAIN HISTORY FOR ${quoteString(config.retain_history)}`,
    ...notNull.map(
      ({ name, quote }) => `ASSERT NOT NULL ${quoteIdentifier(quote ? name : asIdentifier(name))}`,
    ),
  ].filter(Boolean);
  if (options.length === 0) return [];
  const sql = `CREATE MATERIALIZED VIEW v WITH (${options.join(', ')}) AS SELECT 1`;
  const statement = atPlace(model.place, 'config partition_by', () => parseStatement(sql));
  return statement.type === 'create-materialized-view' ? statement.withOptions : [];
}
