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
  lastPart,
  type Name,
  retarget,
} from '../../model';
import type { Build, Context, Desired } from '../context';
import { needsOf } from '../compare/inputs';
import { compare } from '../kinds';
import type { Strategy } from '../strategies/strategy';
import { asSent } from '../kinds/relations';
import { holdsOwnRows, scratchIn } from './in-transit';
import { renameConflict } from '../../sql';

/**
 * Decides what is built under a staging name: every successor, and whatever reads one. So until the swap, nothing
 * that serves reads a staged object.
 */
export class Staging {
  readonly #staged = new Set<string>();
  readonly #reused = new Map<string, LiveObject>();
  readonly #reusedObjects = new Set<LiveObject>();
  readonly #strategy: Strategy;
  readonly #sessionCluster: string;

  /** `builds` are in dependency order. */
  constructor(builds: readonly Build[], { catalog, scope, strategy }: Context) {
    this.#strategy = strategy;
    this.#sessionCluster = catalog.session.cluster;
    const { inTransit } = scratchIn(catalog);
    const isWaiting = (object: Desired): boolean => {
      const address = addressOf(object);
      const staged = inTransit.size > 0 && catalog.find({ ...address, name: strategy.stagedName(address) });
      return staged ? inTransit.has(staged) : false;
    };
    for (const { object, old, listing } of builds) {
      const readsStaged = inputsOf(object).some((name) => this.#staged.has(itemKey(name)));
      if (old ?? listing ?? (readsStaged || strategy.members.has(keyOf(object)) || isWaiting(object)))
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
        (!holdsOwnRows(live) || inTransit.has(live) || strategy.staged.includes(live)) &&
        inputsAreReused &&
        (isResumable(placed, live) || isFilled(object)) &&
        compare(placed, live, catalog).length === 0 &&
        // What an earlier version staged may still have the local names that its author gave.
        (strategy.recreated.has(keyOf(object)) ||
          this.#canTakeName(object, live) ||
          !this.#canTakeName(object, placed))
      ) {
        this.#reused.set(keyOf(object), live);
        this.#reusedObjects.add(live);
      }
    }
  }

  #canTakeName(object: Desired, copy: Desired | LiveObject): boolean {
    if (!('query' in copy)) return true;
    return [...inputsOf(object), object.name].every((name) => {
      const staged = this.nameOf(item(name));
      return lastPart(staged) === lastPart(name) || !renameConflict(copy.query, staged, lastPart(name));
    });
  }

  has(object: Desired | LiveObject): boolean {
    return this.#staged.has(keyOf(object));
  }

  /** What a killed run already built for this object, if that is still right. */
  reused(object: Desired): LiveObject | undefined {
    return this.#reused.get(keyOf(object));
  }

  isReused(live: LiveObject): boolean {
    return this.#reusedObjects.has(live);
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
    const placed: Desired = { ...retarget('query' in object ? asSent(object) : object, physical), name };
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
