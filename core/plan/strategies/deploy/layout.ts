import type { LiveObject } from '../../../catalog/live';
import { groupBy, uniqueBy } from '../../../collections';
import { clusterOf, formatName, inputsOf, itemKey, keyOf, type Name, parentOf } from '../../../model';
import { type Build, Context } from '../../context';
import { isReproducible, runsInCluster, writesOut } from '../../kinds/traits';
import { entail } from '../../dependents/work';
import { contentsOf } from './basis';
import { canSwapCluster, type DeployInput, whyNoSchemaSwap } from './swappable';

/** One way to stage the changes. */
export interface Layout {
  readonly members: ReadonlySet<string>;
  readonly leave: readonly Name[];
  readonly builds: readonly Build[];
  readonly interrupted: ReadonlyMap<string, string>;
  /** The old views that a promotion has to rebuild before it can rename. */
  readonly blockers: readonly LiveObject[];
}

const schemaKey = (item: Name): string => keyOf({ kind: 'schema', name: parentOf(item) });

/**
 * Chooses what is swapped whole and what by renaming. An affected schema is copied if that builds nothing outside
 * the affected schemas. More is copied, or new objects take their names at once, only to spare an interruption
 * or the rebuilding of an old view.
 */
export function chooseLayout(input: DeployInput): Layout {
  const { catalog } = input.context;
  const plain = attempt(input, [], true);
  const swappable = new Map<string, boolean>();
  const swappableOf = (items: readonly Name[]): Name[] =>
    uniqueBy(items.map(parentOf), formatName).filter((schema) => {
      const key = formatName(schema);
      if (!swappable.has(key)) swappable.set(key, whyNoSchemaSwap(schema, input) === undefined);
      return swappable.get(key);
    });
  const affected = plain.builds
    .filter(
      ({ object, old }) => object.name.length === 3 && (old ?? !catalog.withKey(schemaKey(object.name))),
    )
    .map(({ object }) => object.name);
  const contained = selfContained(swappableOf(affected), plain, input);

  const cost = ({ interrupted, blockers }: Layout): number =>
    [...interrupted.keys()].filter((key) => catalog.withKey(key)).length + blockers.length;
  let best = contained.length > 0 ? attempt(input, contained, true) : plain;
  for (const stagesNew of [true, false]) {
    for (let schemas = contained; cost(best) > 0;) {
      const layout = attempt(input, schemas, stagesNew);
      if (cost(layout) < cost(best)) best = layout;
      const wider = uniqueBy([...schemas, ...swappableOf(culprits(layout, input))], formatName);
      if (wider.length === schemas.length) break;
      schemas = wider;
    }
  }
  for (const schema of uniqueBy(culprits(best, input).map(parentOf), formatName)) {
    const obstacle = whyNoSchemaSwap(schema, input);
    if (obstacle)
      input.context.note(
        'schema-not-swapped',
        schema,
        `Swapping this schema whole would spare the renames that the server refuses, but ${obstacle}`,
      );
  }
  return { ...best, members: new Set([...best.members, ...wholeClusters(best, input)]) };
}

function attempt(
  input: DeployInput,
  schemas: readonly Name[],
  stagesNew: boolean,
  leave = input.staying,
): Layout {
  const { changes, project, context, found } = input;
  const { catalog } = context;
  const containers = new Set(schemas.map((name) => keyOf({ kind: 'schema', name })));
  const staying = new Set(leave.map(itemKey));
  const members = new Set([
    ...containers,
    ...schemas
      .flatMap((name) => contentsOf({ kind: 'schema', name }, catalog))
      .filter((live) => !found.has(live) && !staying.has(keyOf(live)))
      .map(keyOf),
    ...[...changes.builds.values()]
      .map(({ object }) => object)
      .filter(
        (object) =>
          writesOut(object) ||
          (isReproducible(object) && (stagesNew || containers.has(schemaKey(object.name)))),
      )
      .map(keyOf),
  ]);
  const sides = { staged: 'green', retired: 'blue', members } as const;
  const { builds, staging, interrupted, blockers } = entail(
    { builds: new Map(changes.builds), kept: new Map(changes.kept) },
    project,
    new Context(catalog, { ...context.scope, leave, sides, discardStaged: true }),
  );
  const undisturbed = leave.filter((name) => !interrupted.has(itemKey(name)));
  if (undisturbed.length < leave.length) return attempt(input, schemas, stagesNew, undisturbed);
  const staged = builds.map(({ object }) => object).filter((object) => staging.has(object));
  return { members: new Set(staged.map(keyOf)), leave, builds, interrupted, blockers: [...blockers.keys()] };
}

/** The schemas whose unchanged objects have no readers but those that are built anyway. */
function selfContained(schemas: readonly Name[], plain: Layout, input: DeployInput): readonly Name[] {
  const { catalog } = input.context;
  const keys = new Set(schemas.map((name) => keyOf({ kind: 'schema', name })));
  const isBuilt = (live: LiveObject): boolean => plain.members.has(keyOf(live)) || input.found.has(live);
  const remaining = schemas.filter((name) =>
    contentsOf({ kind: 'schema', name }, catalog)
      .filter((live) => !isBuilt(live))
      .flatMap((live) => catalog.readersOf(live.name))
      .every((reader) => isBuilt(reader) || keys.has(schemaKey(reader.name))),
  );
  return remaining.length === schemas.length ? schemas : selfContained(remaining, plain, input);
}

/** The items whose renames may be what the server refuses. */
function culprits({ builds, members, interrupted, blockers }: Layout, { context }: DeployInput): Name[] {
  const blocking = new Set(blockers.map(keyOf));
  return builds
    .filter(
      ({ object }) => blocking.has(keyOf(object)) || (interrupted.has(keyOf(object)) && !writesOut(object)),
    )
    .flatMap(({ object }) => [
      object.name,
      ...inputsOf(object),
      ...(context.catalog.item(object.name)?.reads ?? []),
    ])
    .filter((name) => members.has(itemKey(name)));
}

/** A cluster is swapped only if all that it holds is built again anyway, which then hydrates apart from production. */
function wholeClusters({ builds, members }: Layout, input: DeployInput): string[] {
  const { context, found } = input;
  const { catalog } = context;
  const byCluster = groupBy(builds, ({ object }) =>
    runsInCluster(object) ? (clusterOf(object) ?? catalog.session.cluster) : [],
  );
  const moves = (object: Build['object'] | LiveObject): boolean =>
    isReproducible(object) && members.has(keyOf(object));
  return [...byCluster].flatMap(([name, incoming]) => {
    const cluster = catalog.find({ namespace: 'cluster', name: [name] });
    const held = cluster ? contentsOf(cluster, catalog).filter((live) => !found.has(live)) : [];
    const isWhole = held.length > 0 && held.every(moves) && incoming.every(({ object }) => moves(object));
    return cluster && isWhole && canSwapCluster(cluster, input) ? keyOf(cluster) : [];
  });
}
