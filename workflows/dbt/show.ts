import { NodeQuery, Rollout, inlineNode, labelOf } from '../../adapter';
import type { ExplainStage, Queryable, Reporter } from '../../adapter';
import { HeadwaterError, readCatalog, withSession } from '../../core';
import type { TextResult } from '../../core';
import type { TargetFlags } from '../project/target';
import { Workspace, targetOf, withDatabase } from './workspace';
import type { DbtOptions } from './workspace';

export interface ShowOptions extends DbtOptions, TargetFlags {
  /** SQL with Jinja, in place of a selection. */
  readonly inline?: string;
}

export interface Shown<T> {
  /** Absent for `inline`. */
  readonly node?: string;
  /** The inputs that were computed from the project's files, since the server has them otherwise or not at all. */
  readonly undeployed: readonly string[];
  readonly result: T;
}

const DEFAULT_LIMIT = 5;

/** `show`: the first rows of each selected node, as its file has it. It sends no DDL. */
export function showDbt(
  options: ShowOptions & { readonly limit?: number },
  reporter: Reporter,
): Promise<Shown<TextResult>[]> {
  return forEachQuery('show', options, reporter, (query) => query.rows(options.limit ?? DEFAULT_LIMIT));
}

/** `explain`: the server's plan for each selected node, as its file has it. It sends no DDL. */
export function explainDbt(
  options: ShowOptions & { readonly stage?: ExplainStage },
  reporter: Reporter,
): Promise<Shown<string>[]> {
  return forEachQuery('explain', options, reporter, (query) => query.plan(options.stage));
}

async function forEachQuery<T>(
  command: string,
  options: ShowOptions,
  reporter: Reporter,
  ask: (query: NodeQuery) => Promise<T>,
): Promise<Shown<T>[]> {
  const { inline, select, selector } = options;
  if ((inline === undefined) === ((select ?? selector) === undefined))
    throw new HeadwaterError(`Say what to ${command}, with either --select NAME or --inline SQL.`);
  const workspace = new Workspace(command, { indirectSelection: 'empty', ...options }, reporter);
  const { project } = workspace;
  const nodes =
    inline === undefined
      ? (workspace.select(['model', 'seed', 'analysis', 'test']) as Queryable[])
      : [inlineNode(project, inline)];
  if (nodes.length === 0)
    throw new HeadwaterError(
      'The selection has no model, seed, analysis or test. `headwater ls` lists them.',
    );

  const { target } = await targetOf(project, options, reporter);
  return withSession(target, (session) =>
    withDatabase(target, async (database) => {
      const catalog = await readCatalog(session);
      const compiler = workspace.compilerFor(nodes, catalog);
      const rollout = new Rollout({ compiler, database, catalog, allow: [] }, []);
      const shown: Shown<T>[] = [];
      for (const node of nodes) {
        const query = new NodeQuery(rollout, session, node);
        const { undeployed } = query;
        shown.push({
          ...(inline === undefined && { node: labelOf(node) }),
          undeployed,
          result: await ask(query),
        });
      }
      return shown;
    }),
  );
}
