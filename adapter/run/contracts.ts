import { isDeepStrictEqual } from 'node:util';
import { ServerError } from '../../core';
import type { HeadwaterError } from '../../core';
import { CommonTables } from '../../core/check/common-tables';
import { queryOf } from '../../core/check/outlook';
import { isObject, sameName } from '../../core/model';
import { withCtes } from '../compile/ctes';
import { NotYet } from '../database/database';
import { describeQuery } from '../database/introspection';
import { atPlace, errorAt } from '../problems';
import { catalogName, labelOf } from '../project/nodes';
import type { Model, Node } from '../project/nodes';
import { checkContract, hasContract } from '../resources/contract';
import type { DeclaredNode } from '../resources/declare';
import { wholeName } from '../resources/names';
import type { Rollout } from './rollout';

/** The columns of a source or a source table are known only once it exists. */
function isIngestion({ main }: DeclaredNode): boolean {
  return !['view', 'materialized-view', 'table'].includes(main.kind);
}

/** Holds a model that is about to be built to its contract. `inputs` are built with it. */
export function enforceContract(
  rollout: Rollout,
  model: Model,
  query: string,
  inputs: readonly DeclaredNode[],
): void {
  const changing = inputs.filter((input) => rollout.differs(input));
  if (changing.some(isIngestion)) throw new NotYet();
  const sql = asItWillBe(rollout, query, changing, inputs);
  rollout.onClusterOf(model, (database) =>
    checkContract(
      model,
      atPlace(model.place, '', () => describeQuery(database, sql)),
      database,
    ),
  );
}

/**
 * A model that is not built is still rebuilt as it stands when an input is replaced. If it has a contract, that must
 * not change its columns. Gives the inputs that would, each with the reason.
 */
export function contractBreakers(
  rollout: Rollout,
  wave: ReadonlyMap<Node, DeclaredNode>,
  isBuiltLater: (model: Model) => boolean,
): Map<Node, HeadwaterError> {
  const breakers = new Map<Node, HeadwaterError>();
  for (const model of rollout.project.graph.ofType('model').filter(hasContract)) {
    const live = rollout.setting.catalog.item(catalogName(model.relation));
    if (wave.has(model) || isBuiltLater(model) || !live || !('query' in live)) continue;
    const inputs = [...rollout.prerequisites.ancestorsOf(model)].flatMap((node) => wave.get(node) ?? []);
    const changing = inputs.filter((input) => !isIngestion(input) && rollout.differs(input));
    if (
      changing.length === 0 ||
      keepsColumns(rollout, model, live.query, asItWillBe(rollout, live.query, changing, inputs))
    )
      continue;
    const reason = `this would change the columns of '${labelOf(model)}', which has a contract. Update that model with it`;
    for (const { node } of changing) breakers.set(node, errorAt(node.place, reason));
  }
  return breakers;
}

function keepsColumns(rollout: Rollout, model: Model, before: string, after: string): boolean {
  try {
    return rollout.onClusterOf(model, (database) =>
      isDeepStrictEqual(describeQuery(database, before), describeQuery(database, after)),
    );
  } catch (error) {
    // A reader that cannot be rebuilt at all stops the plan, which then says why.
    if (error instanceof ServerError) return true;
    throw error;
  }
}

/** Inlines what changes, and the views between that and the query. */
function asItWillBe(
  rollout: Rollout,
  query: string,
  changing: readonly DeclaredNode[],
  inputs: readonly DeclaredNode[],
): string {
  const { project, prerequisites, setting } = rollout;
  const coming = inputs.flatMap(({ resources }) => resources.filter(isObject));
  const tables = new CommonTables((written) => {
    const name = wholeName(project, written);
    const producer = prerequisites.producerOf(name);
    if (
      !producer ||
      !changing.some(({ node }) => node === producer || prerequisites.ancestorsOf(producer).has(node))
    )
      return undefined;
    const live = setting.catalog.item(name);
    const object =
      coming.find((it) => sameName(it.name, name)) ?? (live && 'query' in live ? live : undefined);
    return object && queryOf(object);
  });
  const body = tables.rewrite(query);
  return withCtes(body, tables.entries);
}
