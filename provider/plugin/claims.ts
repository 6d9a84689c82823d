// Terraform knows a resource by its address and the server knows an object by its name. Terraform sends one resource
// at a time, in any order, so this remembers what the resources of one run want with each name.
import { setTimeout as sleep } from 'node:timers/promises';
import { formatName, HeadwaterError, isSetting, type Name } from '../../core';
import { type ResourceDescription, type Values, withDefaults } from '../schema';

/** A destroy waits until no other resource has been planned for this long, in case one of them declares its name. */
const QUIET_MS = 300;

/** The object that a resource stands for. `key` is the same for two resources that would be one object. */
export interface Claim {
  readonly key: string;
  readonly name: Name;
}

/** A resource `keeps` the name that its state has, `creates` an object of that name, or `moves` to it from another. */
export type Use = 'keeps' | 'creates' | 'moves';

/** Nothing for a setting, which has no name, or while the name is unknown. */
export function claimOf(type: ResourceDescription, config: Values): Claim | undefined {
  const { kind } = type;
  if (isSetting({ kind })) return undefined;
  const values = withDefaults(type.block, config);
  // An index lives beside its relation.
  const [holder = values] = Array.isArray(values.obj_name) ? (values.obj_name as Values[]) : [];
  const parents = kind === 'replica' ? [values.cluster_name] : [holder.database_name, holder.schema_name];
  const name = [...parents.filter((part) => part !== undefined), values.name];
  if (!name.every((part) => typeof part === 'string')) return undefined;
  // A view's name may pass to a materialized view, which the planner then builds in its place.
  return { key: `${kind.replace('materialized-', '')} ${formatName(name)}`, name };
}

export class Claims {
  readonly #used = new Map<string, Use>();
  readonly #vacated = new Set<string>();
  readonly #dropped = new Set<string>();
  readonly #timesInState = new Map<string, number>();
  readonly #replaced = new Set<string>();
  #lastPlanned = Date.now();

  /**
   * Notes an entry of the state, and says whether it is to be forgotten. It is if a resource has been planned with
   * that name already: then this is a second entry for one object, such as the deposed copy of that resource.
   */
  isSpare({ key }: Claim): boolean {
    this.#timesInState.set(key, (this.#timesInState.get(key) ?? 0) + 1);
    return this.#used.get(key) === 'keeps';
  }

  /** Whether the state has a second entry for the object, which Terraform may be about to destroy. */
  isShared({ key }: Claim): boolean {
    return (this.#timesInState.get(key) ?? 0) > 1 || this.#dropped.has(key);
  }

  /** Notes that the configuration declares the name. */
  use({ key, name }: Claim, use: Use): void {
    this.#lastPlanned = Date.now();
    if (this.#vacated.has(key)) throw shifted(name);
    if (this.#dropped.has(key) && use !== 'keeps') throw use === 'moves' ? shifted(name) : relabelled(name);
    // `-replace` plans one resource twice: as it is, and then as a new one.
    if (this.#used.get(key) !== 'keeps') this.#used.set(key, use);
  }

  /** Notes that a resource takes its object away from this name. */
  vacate({ key, name }: Claim): void {
    if (this.#used.has(key)) throw shifted(name);
    this.#vacated.add(key);
  }

  /** Notes a destroy, and says whether the object goes. It stays if another resource declares it. */
  async destroy({ key, name }: Claim): Promise<boolean> {
    // The first destroy has waited for the catalog, as the refreshes of the other resources have.
    if (this.#dropped.size === 0) this.#lastPlanned = Date.now();
    while (!this.#used.has(key) && Date.now() < this.#lastPlanned + QUIET_MS) await sleep(QUIET_MS / 10);
    if (this.#used.get(key) === 'moves') throw shifted(name);
    if (!this.#used.has(key)) this.#dropped.add(key);
    return !this.#used.has(key);
  }

  /** Notes that Terraform has destroyed a resource only to create it again, and that its object is still there. */
  replace({ key }: Claim): void {
    this.#replaced.add(key);
  }

  isReplaced({ key }: Claim): boolean {
    return this.#replaced.has(key);
  }
}

function shifted(name: Name): HeadwaterError {
  return new HeadwaterError(
    [
      `${formatName(name)} passes from one resource to another.`,
      'That happens when the list behind a `count` shifts. Each resource would rename its object, and so put rows, ' +
        'readers and grants under the name of another.',
      '',
      'Use `for_each`, or `moved` blocks, so that each name stays with its resource. ' +
        'If the renames are meant, make them in separate applies, or set `renamed_from`.',
    ].join('\n'),
  );
}

function relabelled(name: Name): HeadwaterError {
  return new HeadwaterError(
    [
      `One resource destroys ${formatName(name)}, and another creates it.`,
      'If only the address has changed, add a `moved` block. Or apply the new resource first, with -target: ' +
        'it then takes the object over, and the old resource goes without a drop.',
    ].join('\n'),
  );
}
