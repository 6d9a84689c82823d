import { sortedBy } from '../collections';
import { ProjectError } from '../errors';
import { formatName, itemKey, keyOf, type Kind, type Name } from '../model';
import { KINDS } from './kinds';

interface Node {
  readonly kind: Kind | 'unreadable';
  readonly name: Name;
  readonly origin?: string;
}

const RANKS = new Map(Object.keys(KINDS).map((kind, rank) => [kind, rank]));

/** A kind's place in the order that breaks ties. What cannot be read is most likely a view. */
export function rankOf(kind: Node['kind']): number {
  return RANKS.get(kind === 'unreadable' ? 'materialized-view' : kind) ?? 0;
}

/** Puts each object after the items that it reads. The result does not depend on the order given. */
export function inDependencyOrder<T>(
  values: Iterable<T>,
  nodeOf: (value: T) => Node,
  inputsOf: (value: T) => readonly Name[],
): T[] {
  const sorted = sortedBy(
    values,
    (value) => String(rankOf(nodeOf(value).kind)).padStart(2) + keyOf(nodeOf(value)),
  );
  const byKey = new Map(sorted.map((value) => [keyOf(nodeOf(value)), value]));
  const ordered = new Set<T>();
  // An explicit path, since chains of views can be deeper than the call stack.
  const path = new Map<T, T[]>();
  const stack: T[] = [];
  const enter = (value: T): void => {
    if (ordered.has(value)) return;
    if (path.has(value)) throw cycleError([...stack.slice(stack.indexOf(value)), value].map(nodeOf));
    stack.push(value);
    path.set(
      value,
      inputsOf(value)
        .flatMap((name) => byKey.get(itemKey(name)) ?? [])
        .reverse(),
    );
  };
  for (const root of sorted) {
    enter(root);
    for (let top = stack.at(-1); top !== undefined; top = stack.at(-1)) {
      const next = path.get(top)?.pop();
      if (next !== undefined) {
        enter(next);
        continue;
      }
      stack.pop();
      path.delete(top);
      ordered.add(top);
    }
  }
  return [...ordered];
}

function cycleError(cycle: readonly Node[]): ProjectError {
  const origin = cycle.find((node) => node.origin !== undefined)?.origin;
  const chain = cycle.map(({ name }) => formatName(name)).join(' -> ');
  return new ProjectError([
    `${origin ? `${origin}: ` : ''}These read each other in a cycle: ${chain}. Remove one of the references.`,
  ]);
}
