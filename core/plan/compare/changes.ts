import type { Readable, Unreadable } from '../../catalog/live';
import { addressOf, clusterOf, formatName, itemKey, keyOf, type Name, sameName } from '../../model';
import { quoteString, unknownOptionNames, factsOf } from '../../sql';
import type { Build, Context, Declaration, Desired } from '../context';
import { runsInCluster } from '../kinds/traits';
import { compare, needsReplacing } from '../kinds';
import { FIXED_WHILE_RESIZING } from '../kinds/containers';
import type { Mismatch } from '../kinds/kind';
import type { Difference } from '../plan-types';
import { isProgressSubsource, sqlTarget } from '../server-kind';
import { RefusedError } from '../../errors';
import { withInputsMoved } from '../dependents/in-transit';

/** A live object that stays, with what can be changed in place. */
export interface Kept {
  readonly object: Desired;
  readonly live: Readable;
  readonly mismatches: readonly Mismatch[];
}

export interface Changes {
  readonly builds: Map<string, Build>;
  readonly kept: Map<string, Kept>;
}

/** A declared object that cannot be compared. To plan nothing for it would say that it is as declared. */
export class UnreadableError extends RefusedError {
  override name = 'UnreadableError';

  constructor(readonly objects: readonly Unreadable[]) {
    super(
      [
        'headwater cannot read the stored SQL of these objects, so it cannot tell whether they are as declared:',
        ...objects.map(({ name, reason }) => `  ${formatName(name)}: ${reason}`),
        'Upgrade headwater, or leave them out of the run and change them by hand.',
      ].join('\n'),
    );
  }
}

/** Sorts the selected objects into those to build and those to keep. The cheapest legal change wins. */
export function findChanges(declarations: readonly Declaration<Desired>[], context: Context): Changes {
  const { catalog } = context;
  const changes: Changes = { builds: new Map(), kept: new Map() };
  const unreadable: Unreadable[] = [];
  for (const { resource: object, selected, forced, rebuilt, listing } of declarations) {
    if (!selected) continue;
    const live = catalog.find(addressOf(object));
    if (live?.kind === 'unreadable') {
      unreadable.push(live);
      continue;
    }
    if (!live) {
      requireListed(object, context);
      changes.builds.set(keyOf(object), { object, differences: [], listing });
      continue;
    }
    noteUnknownOptions(object, live, context);
    const mismatches = [
      ...compare(object, withInputsMoved(live, catalog), catalog),
      ...rotation(object, context.scope.rotate ?? []),
    ];
    if (needsReplacing(mismatches) || (forced && object.kind !== 'secret' && object.name.length === 3)) {
      const reason = mismatches.length === 0 ? { reason: 'it is forced' } : {};
      changes.builds.set(keyOf(object), {
        object: successorOf(object, live),
        old: live,
        differences: mismatches.map(shown),
        listing,
        ...reason,
        ...rebuilt,
      });
      continue;
    }
    changes.kept.set(keyOf(object), { object, live, mismatches });
    if (live.resizingTo) reportResize(object, mismatches, context);
  }
  if (unreadable.length > 0) throw new UnreadableError(unreadable);

  for (const { object, old } of changes.builds.values()) {
    if (old?.kind === 'progress' && isProgressSubsource(old) && !changes.builds.has(itemKey(old.source))) {
      context.problem(
        object,
        `${formatName(object.name)} is the progress of source ${formatName(old.source)}, and can only go with it. Choose another name.`,
      );
    }
  }
  return changes;
}

/** Such an option is no difference, and so would otherwise pass unseen. */
function noteUnknownOptions(object: Desired, live: Readable, context: Context): void {
  // Views, which most objects are, have no options to look through.
  if (live.kind === 'view') return;
  for (const name of new Set(unknownOptionNames(live))) {
    if (unknownOptionNames(object).includes(name)) continue;
    context.note(
      'unknown-option',
      live.name,
      `It has the option ${name}, which this headwater does not know and the project does not declare. ` +
        'The option is left alone, but an edit that replaces the object builds it without.',
    );
  }
}

/** What the catalog does not show could be created, but every later plan would create it again. */
function requireListed(object: Desired, context: Context): void {
  const { keyword = '', listedSince = 0 } = factsOf(object.kind) ?? {};
  if (context.catalog.server.version >= listedSince) return;
  const version = `v${Math.floor(listedSince / 100_000)}.${Math.floor(listedSince / 100) % 1000}`;
  context.problem(
    object,
    `${formatName(object.name)} cannot be managed on this server, whose catalog does not show a ${keyword.toLowerCase()}. Upgrade it to ${version}.`,
  );
}

function reportResize(cluster: Desired, mismatches: readonly Mismatch[], context: Context): void {
  context.note('in-progress', cluster.name, 'This cluster is being resized in the background.');
  const fixed = mismatches.find(({ property }) => FIXED_WHILE_RESIZING.includes(property.toUpperCase()));
  if (!fixed) return;
  context.problem(
    cluster,
    `The ${fixed.property} of cluster ${formatName(cluster.name)} cannot change while it is being resized. ` +
      'Plan again once mz_internal.mz_cluster_reconfigurations shows that the resize has ended.',
  );
}

/** An object that names no cluster stays in the one that it is in. */
export function successorOf(object: Desired, old: Readable): Desired {
  const cluster = clusterOf(object) ?? clusterOf(old);
  return runsInCluster(object) ? Object.assign({}, object, { cluster }) : object;
}

export function shown({ property, live, declared }: Mismatch): Difference {
  return { property, live, declared };
}

/** Secret values cannot be read back, so they differ only on request. */
function rotation(object: Desired, rotate: readonly Name[]): Mismatch[] {
  if (!rotate.some((name) => sameName(name, object.name))) return [];
  const [property, clause, value] =
    object.kind === 'role'
      ? ['password', 'WITH PASSWORD', object.password]
      : ['value', 'AS', object.kind === 'secret' ? object.value : undefined];
  if (!value && object.kind !== 'role') return [];
  const alter = (reveal: boolean): string =>
    `ALTER ${sqlTarget(object)} ${clause} ${value ? quoteString(reveal ? value.reveal() : String(value)) : 'NULL'}`;
  return [{ property, live: '<sensitive>', declared: value?.toString(), alter }];
}
