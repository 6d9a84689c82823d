import { TerraformStack } from 'cdktf';
import type { Construct } from 'constructs';
import { groupBy } from '../../core/collections';
import { type Name, addressKey, formatName, itemKey, sibling } from '../../core/model';
import { nameIn } from './identity';
import type { MaterializeProvider } from './provider';
import { reportAtSynth } from './report';
import type { MaterializeResource } from './resource';

const INVENTORIES = Symbol.for('headwater.inventories');

interface Index {
  readonly byName: ReadonlyMap<string, readonly MaterializeResource[]>;
  readonly byAddress: ReadonlyMap<string, readonly MaterializeResource[]>;
  readonly bySource: ReadonlyMap<string, readonly MaterializeResource[]>;
}

/** All that one stack declares through one provider. Names resolve here, so the order of declaration is free. */
export class Inventory {
  provider?: MaterializeProvider;
  readonly resources: MaterializeResource[] = [];
  #index?: Index;

  static of(construct: Construct, alias: string | undefined): Inventory {
    const stack: TerraformStack & { [INVENTORIES]?: Map<string | undefined, Inventory> } =
      TerraformStack.of(construct);
    const inventories = (stack[INVENTORIES] ??= new Map<string | undefined, Inventory>());
    const inventory = inventories.get(alias) ?? new Inventory(stack, alias);
    inventories.set(alias, inventory);
    return inventory;
  }

  private constructor(
    stack: TerraformStack,
    readonly alias: string | undefined,
  ) {
    reportAtSynth(stack, () => this.#problems());
  }

  get database(): string {
    return this.provider?.database ?? (process.env.MZ_DATABASE || 'materialize');
  }

  add(resource: MaterializeResource): void {
    this.resources.push(resource);
    this.changed();
  }

  changed(): void {
    this.#index = undefined;
  }

  holds(terraformAddress: string): boolean {
    return this.#indexed().byAddress.has(terraformAddress);
  }

  declarerOf(name: Name): MaterializeResource | undefined {
    return this.#indexed().byName.get(itemKey(name))?.[0];
  }

  /** The source tables that name a source. */
  tablesOf(source: Name): readonly MaterializeResource[] {
    return this.#indexed().bySource.get(itemKey(source)) ?? [];
  }

  /** Completes a name in a query as the provider's session would. */
  resolve(written: Name): Name {
    if (written.length > 1) return written.length > 2 ? written : [this.database, ...written];
    const candidates = (this.provider?.searchPath ?? ['public']).map((schema) => [
      this.database,
      schema,
      ...written,
    ]);
    return candidates.find((name) => this.declarerOf(name)) ?? candidates[0] ?? written;
  }

  inputsOf(resource: MaterializeResource): MaterializeResource[] {
    const { byName } = this.#indexed();
    const mayRead = !['source', 'connection'].includes(resource.description.kind);
    const inputs = resource.needs().flatMap((address) => {
      const declarers = byName.get(addressKey(address));
      if (declarers || !mayRead || address.namespace !== 'item') return declarers ?? [];
      // A source of all tables may make any name in its schema that nothing declares.
      return byName.get(itemKey(sibling(address.name, ANY_NAME))) ?? [];
    });
    return [...new Set(inputs)].filter((input) => input !== resource);
  }

  #indexed(): Index {
    return (this.#index ??= {
      byName: groupBy(this.resources, (resource) =>
        [...resource.declares(), ...resource.mayCreate()].map(addressKey),
      ),
      byAddress: groupBy(this.resources, ({ terraformAddress }) => terraformAddress),
      bySource: groupBy(this.resources, (resource) => itemKey(nameIn(resource.attributes().source))),
    });
  }

  #problems(): [Construct, string][] {
    const [first] = this.resources;
    const orphaned: [Construct, string][] =
      first && !this.provider
        ? [[first, "the stack has no provider. Add `new MaterializeProvider(this, 'materialize', {…})`"]]
        : [];
    const invalid = this.resources.flatMap((resource) =>
      resource.problems().map((problem): [Construct, string] => [resource, problem]),
    );
    return [...orphaned, ...invalid, ...this.#duplicates(), ...this.#cycles()];
  }

  #duplicates(): [Construct, string][] {
    const seen = new Map<string, MaterializeResource>();
    return this.resources.flatMap((resource): [Construct, string][] => {
      const claims = [
        ...resource.declares().map((address) => [addressKey(address), formatName(address.name)] as const),
        [resource.terraformAddress, resource.terraformAddress] as const,
      ];
      for (const [key, shown] of claims) {
        const other = seen.get(key);
        if (other)
          return [
            [resource, `${shown} is also declared by ${other.node.path}. Rename or remove one of them`],
          ];
        seen.set(key, resource);
      }
      return [];
    });
  }

  #cycles(): [Construct, string][] {
    const cycles: [Construct, string][] = [];
    const done = new Set<MaterializeResource>();
    const trail: MaterializeResource[] = [];
    const visit = (resource: MaterializeResource): void => {
      if (done.has(resource)) return;
      if (trail.includes(resource)) {
        const paths = [...trail.slice(trail.indexOf(resource)), resource].map(({ node }) => node.path);
        cycles.push([resource, `is in a cycle: ${paths.join(' -> ')}. Remove one of these references`]);
        return;
      }
      trail.push(resource);
      this.inputsOf(resource).forEach(visit);
      trail.pop();
      done.add(resource);
    };
    this.resources.forEach(visit);
    return cycles;
  }
}

/** Stands for every name of a schema. No object has it, since names are never empty. */
export const ANY_NAME = '';
