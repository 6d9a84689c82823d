import type { Scope, Seed } from '../../core';
import { ProjectError } from '../../core/errors';
import { formatName, inputsOf, isObject, itemKey, retarget, sameName } from '../../core/model';
import type { CatalogObject, Name } from '../../core/model';
import { valueLists } from '../../core/plan/steps/seed-rows';
import { Problems, errorAt } from '../problems';
import { labelOf } from '../project/nodes';
import type { Node } from '../project/nodes';
import type { DeclaredNode } from '../resources/declare';
import { wholeName } from '../resources/names';
import { isBuilt } from './rollout';
import type { Rollout } from './rollout';
import { INGESTING, Undeployed } from './undeployed';

export interface DevPlace {
  /** Where the copy of a production item goes. */
  readonly nameOf: (name: Name) => Name;
  /** Without one, nothing is kept up to date: materialized views become views, and indexes are left out. */
  readonly cluster?: string;
}

export interface DevState {
  readonly objects: readonly CatalogObject[];
  readonly scope: Pick<Scope, 'seeds' | 'excerptOf'>;
  readonly nodes: ReadonlySet<Node>;
  /** Where each relation is to be read: its copy, or production's. */
  readonly locate: (name: Name) => Name;
  readonly warnings: readonly string[];
}

/**
 * Copies of the selected views and seeds that differ from production, and of their readers. Hooks, grants and sinks are
 * left out, since they act on the world outside, and so are sources, which would read an upstream a second time.
 */
export function devState(rollout: Rollout, { nameOf, cluster }: DevPlace): DevState {
  const problems = new Problems();
  const declarations = rollout.nodes
    .filter(isBuilt)
    .flatMap((node) => problems.attempt(() => rollout.declare(node)) ?? []);
  problems.throwIfAny();

  // An edited input that is not selected is copied too, or its readers would be tried on what they are not written for.
  const undeployed = new Undeployed(rollout, 'rows');
  for (const { name } of declarations.flatMap(({ resources }) => resources.filter(isObject)))
    undeployed.find(name);
  const { met } = undeployed;
  const copies = new Map(met.map(({ object }) => [itemKey(object.name), nameOf(object.name)]));
  const locate = (name: Name): Name => copies.get(itemKey(wholeName(rollout.project, name))) ?? name;

  const seeds: Seed[] = [];
  const objects = met.flatMap(({ declaration, object }): CatalogObject[] => {
    const { origin } = object;
    const name = nameOf(object.name);
    const indexes = declaration.resources.flatMap((index) =>
      cluster !== undefined && index.kind === 'index' && sameName(index.on, object.name)
        ? { ...index, name: nameOf(index.name), on: name, cluster }
        : [],
    );
    if (object.kind === 'table') {
      const { rows = [] } = declaration;
      const table = { ...object, name, hooks: undefined, rows: valueLists(rows) };
      seeds.push({ table, rows, cluster });
      return [table, ...indexes];
    }
    if (!('query' in object)) return [];
    checkSourcesExist(rollout, declaration, object);
    const { query, columnNames } = retarget(object, locate);
    const view = { name, origin, query, columnNames };
    return object.kind === 'materialized-view' && cluster !== undefined
      ? [{ ...view, kind: object.kind, cluster, withOptions: object.withOptions }, ...indexes]
      : [{ ...view, kind: 'view' }, ...indexes];
  });

  const originals = new Map(met.map(({ object }) => [itemKey(nameOf(object.name)), object.name]));
  const warnings = declarations
    .filter((it) => INGESTING.includes(String(it.node.config.materialized)) && rollout.differs(it))
    .map(
      ({ node }) =>
        `'${labelOf(node)}' differs from production, but dev copies no source, so that edit is left out.`,
    );
  return {
    objects,
    scope: {
      seeds,
      excerptOf: (name, find) => rollout.excerptOf(originals.get(itemKey(name)) ?? name, find),
    },
    nodes: new Set(met.map(({ declaration }) => declaration.node)),
    locate,
    warnings,
  };
}

function checkSourcesExist(rollout: Rollout, { node }: DeclaredNode, object: CatalogObject): void {
  const { project, prerequisites, setting } = rollout;
  const missing = inputsOf(retarget(object, (name) => wholeName(project, name))).filter(
    (name) =>
      !setting.catalog.item(name) &&
      INGESTING.includes(String(prerequisites.producerOf(name)?.config.materialized)),
  );
  if (missing.length === 0) return;
  const reason = `this reads ${missing.map(formatName).join(' and ')}, which production does not have yet, and dev copies no source. Deploy that first, or leave this model out with --exclude`;
  throw new ProjectError([errorAt(node.place, reason).message]);
}
