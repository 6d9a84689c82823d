import { ServerError } from '../../core';
import type { HeadwaterError, Session, TextResult } from '../../core';
import { renderExcerpt } from '../../core/check/check-error';
import { withoutNumbers } from '../../core/check/common-tables';
import { createText, explainable } from '../../core/check/explain-all';
import { findPosition } from '../../core/check/position';
import { formatName } from '../../core/model';
import { quoteName, tokenize } from '../../core/sql';
import { compileSql } from '../builtins';
import { readOnly, verbOf } from '../database/database';
import { errorAt, startOf } from '../problems';
import type { LoadedProject } from '../project/load';
import { catalogName, labelOf } from '../project/nodes';
import type { Analysis, DataTest, Model, Seed } from '../project/nodes';
import { buildConfigOf, clusterFor } from '../resources/model-config';
import { queryOf } from '../resources/views';
import { clusterStatement } from './data-test';
import { excerptIn } from './excerpts';
import type { Rollout } from './rollout';
import { INGESTING, Undeployed } from './undeployed';

export type Queryable = Model | Seed | DataTest | Analysis;

export type ExplainStage = 'raw' | 'decorrelated' | 'locally-optimized' | 'optimized' | 'physical';

/** The query of one node as the project's files have it, whatever is deployed. It only ever reads. */
export class NodeQuery {
  readonly #undeployed: Undeployed;
  readonly #sql: string;

  constructor(
    private readonly rollout: Rollout,
    private readonly session: Session,
    private readonly node: Queryable,
  ) {
    this.#undeployed = new Undeployed(rollout, 'rows');
    this.#sql = this.#inlined(node);
  }

  /** The inputs that are computed from the project's files, since the server has them otherwise or not at all. */
  get undeployed(): string[] {
    return this.#undeployed.met.map(({ object }) => formatName(object.name));
  }

  /** A negative limit is none. It runs on the profile's cluster, since the model's may be serving. */
  async rows(limit: number): Promise<TextResult> {
    const isLimited = limit < 0 || hasLimit(this.#sql);
    const cluster = clusterFor(this.rollout.project, undefined);
    const result = await this.#send(cluster, isLimited ? this.#sql : `${this.#sql}\nLIMIT ${limit}`);
    return limit < 0 ? result : { ...result, rows: result.rows.slice(0, limit) };
  }

  /** A materialized view is explained as its dataflow, and anything else as a query, on its own cluster. */
  async plan(stage?: ExplainStage): Promise<string> {
    const { node, rollout } = this;
    const wanted = clusterFor(rollout.project, buildConfigOf(node).cluster);
    const name = catalogName(node.relation);
    const view = explainable(rollout.setting.catalog, {
      name,
      columnNames: [],
      query: this.#sql,
      cluster: wanted,
    });
    const isMaterialized = /^(materialized_?view|table)$/.test(String(node.config.materialized));
    const explainee = isMaterialized && node.resourceType === 'model' && view ? createText(view) : this.#sql;
    const which = stage === undefined ? '' : `${stage.replace('-', ' ').toUpperCase()} PLAN FOR `;
    const { rows } = await this.#send(view?.cluster, `EXPLAIN ${which}${explainee}`);
    return rows.map(([text]) => text).join('\n');
  }

  #inlined(node: Queryable): string {
    if (node.config.materialized === 'sink')
      throw errorAt(
        node.place,
        `'${labelOf(node)}' is a sink, which has no query. Select the model that it reads`,
      );
    if (node.resourceType === 'seed' || INGESTING.includes(String(node.config.materialized)))
      return this.#undeployed.inline(`SELECT * FROM ${quoteName(catalogName(node.relation))}`);
    const query = queryOf(node, this.#compiled(node));
    if (['INSERT', 'UPDATE', 'DELETE'].includes(verbOf(query)))
      throw errorAt(node.place, `only a query can be shown or explained, not ${verbOf(query)}`);
    return this.#undeployed.inline(query);
  }

  #compiled(node: Exclude<Queryable, Seed>): string {
    const { compiler, database } = this.rollout.setting;
    return compiler.compile(node, readOnly(database));
  }

  async #send(cluster: string | undefined, sql: string): Promise<TextResult> {
    await this.session.query(clusterStatement(cluster));
    try {
      return await this.session.queryText(sql);
    } catch (error) {
      if (!(error instanceof ServerError)) throw error;
      // The mistake may be in an input that was written out.
      for (const { node } of this.#undeployed.met.map(({ declaration }) => declaration)) {
        await this.session.describe(this.#inlined(node)).catch((inInput: unknown) => {
          throw inInput instanceof ServerError ? this.#placed(node, inInput) : inInput;
        });
      }
      throw this.#placed(this.node, error);
    }
  }

  #placed(node: Queryable, error: ServerError): HeadwaterError {
    const message = withoutNumbers(error.message);
    const [first = '', ...details] = message.split('\n');
    const compiled = node.resourceType === 'seed' ? '' : this.#compiled(node);
    const offset = findPosition(compiled, message);
    const excerpt =
      node.resourceType === 'seed' || offset === undefined ? undefined : excerptIn(node, compiled, offset);
    const lines = [first, ...(excerpt ? [renderExcerpt(excerpt)] : []), ...details];
    if (first.startsWith('unknown'))
      lines.push('A source, or a table of one, must be deployed before it can be read.');
    return errorAt(excerpt ?? node.place, lines.join('\n'));
  }
}

/** A second `LIMIT` is a syntax error, and a query around this one would lose its order. */
function hasLimit(sql: string): boolean {
  let depth = 0;
  const isEnclosed = sql.startsWith('(');
  return tokenize(sql).some(({ kind, value }) => {
    if (kind === 'punctuation') depth += Number(value === '(') - Number(value === ')');
    return (depth === 0 || isEnclosed) && kind === 'keyword' && (value === 'LIMIT' || value === 'FETCH');
  });
}

/** `--inline`: SQL with Jinja, which belongs to no file. */
export function inlineNode({ root, profile }: LoadedProject, code: string): Analysis {
  const [name, file] = ['inline_query', '--inline'];
  const place = startOf(file);
  return {
    ...{ resourceType: 'analysis', id: `sql_operation.${root.name}.${name}`, name, packageName: root.name },
    ...{ fqn: [root.name, name], file, path: file, place, config: {}, unrenderedConfig: {} },
    ...{ tags: [], description: '', references: [], columns: [], code, template: compileSql(code, place) },
    ...{ macros: [], vars: [], configCalls: {} },
    relation: { database: profile.database, schema: profile.schema, identifier: name, quoting: {} },
  };
}
