import type { LiveObject } from '../../catalog/live';
import {
  type Address,
  addressKey,
  addressOf,
  formatName,
  generatorOutputs,
  inputsOf,
  item,
  itemKey,
  keyOf,
  type Name,
  retarget,
} from '../../model';
import type { Build, Context, Desired } from '../context';
import { needsOf } from '../compare/inputs';
import { compare } from '../kinds';
import type { Strategy } from '../strategies/strategy';

/**
 * Decides what is built under a staging name: every successor, and whatever reads one. So nothing that serves
 * ever reads a staged object, and a staged object can always be thrown away.
 */
export class Staging {
  readonly #staged = new Set<string>();
  readonly #reused = new Map<string, LiveObject>();
  readonly #strategy: Strategy;
  readonly #sessionCluster: string;

  /** `builds` are in dependency order. */
  constructor(builds: readonly Build[], { catalog, scope, strategy }: Context) {
    this.#strategy = strategy;
    this.#sessionCluster = catalog.session.cluster;
    for (const { object, old, listing } of builds) {
      const readsStaged = inputsOf(object).some((name) => this.#staged.has(itemKey(name)));
      if (old ?? listing ?? (readsStaged || strategy.members.has(keyOf(object))))
        this.#staged.add(keyOf(object));
    }
    const justBuilt = new Set(scope.justBuilt);
    const isFilled = (object: Desired): boolean =>
      strategy.filled.has(keyOf(object)) || justBuilt.has(formatName(object.name));
    for (const { object } of scope.discardStaged ? [] : builds) {
      if (!this.has(object)) continue;
      const placed = this.place(object);
      const live = catalog.find(addressOf(placed));
      const inputsAreReused = needsOf(object, this.#sessionCluster)
        .map(addressKey)
        .every((key) => !this.#staged.has(key) || this.#reused.has(key));
      if (
        live &&
        live.kind !== 'unreadable' &&
        inputsAreReused &&
        (isResumable(placed, live) || isFilled(object)) &&
        compare(placed, live, catalog).length === 0
      ) {
        this.#reused.set(keyOf(object), live);
      }
    }
  }

  has(object: Desired | LiveObject): boolean {
    return this.#staged.has(keyOf(object));
  }

  /** What a killed run already built for this object, if that is still right. */
  reused(object: Desired): LiveObject | undefined {
    return this.#reused.get(keyOf(object));
  }

  isReused(live: LiveObject): boolean {
    return [...this.#reused.values()].includes(live);
  }

  /** The name that an object has until the swap. */
  nameOf(address: Address): Name {
    return this.#staged.has(addressKey(address)) ? this.#strategy.stagedName(address) : address.name;
  }

  /** The object as it is created: under its staging name, if it has one, and reading its inputs under theirs. */
  place(object: Desired): Desired {
    if (!this.has(object)) return object;
    const physical = (name: Name): Name => this.nameOf(item(name));
    const name = this.nameOf(addressOf(object));
    const placed: Desired = { ...retarget(object, physical), name };
    if (placed.kind === 'materialized-view' || placed.kind === 'index') {
      const wanted = placed.cluster ?? this.#sessionCluster;
      const [cluster] = this.nameOf({ namespace: 'cluster', name: [wanted] });
      return cluster === wanted ? placed : { ...placed, cluster };
    }
    if (placed.kind !== 'source') return placed;
    const primary = placed.primary && { ...placed.primary, name, source: name };
    return { ...placed, primary, progress: placed.progress && physical(placed.progress) };
  }
}

function isResumable(placed: Desired, live: LiveObject): boolean {
  // A seed may be half filled.
  if (placed.kind === 'table') return placed.rows === undefined;
  if (placed.kind === 'export' || placed.kind === 'progress')
    return 'form' in live && live.form === placed.form;
  if (placed.kind !== 'source' || live.kind !== 'source') return true;
  // An old generator cannot be given the subsources that it lacks, and costs little to start again.
  return live.syntax === placed.syntax && !(live.syntax === 'legacy' && generatorOutputs(live.ingestion));
}
