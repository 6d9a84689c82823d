import {
  type Address,
  addressKey,
  addressOf,
  type Catalog,
  type CatalogObject,
  type Name,
  type Namespace,
  parentOf,
  lastPart,
} from '../../core';
import { canRename } from '../../core/plan/kinds/renaming';

const CONTAINERS: Partial<Record<Namespace, Namespace>> = { item: 'schema', replica: 'cluster' };

/**
 * The renames that this run has planned so far. Terraform plans a resource after its inputs, and by then
 * it uses their new names. Against the catalog as it is, that would look like another input, and a replacement.
 */
export class Renames {
  readonly #planned = new Map<string, { readonly from: Address; readonly to: Name }>();
  #applied = new WeakMap<Catalog, Catalog>();

  record(object: CatalogObject): void {
    const { renamedFrom: name } = object;
    if (!name || !canRename(object, name, object.name)) return;
    const from = addressOf({ ...object, name });
    this.#planned.set(addressKey(from), { from, to: object.name });
    this.#applied = new WeakMap();
  }

  /** The catalog as this run will find it. Renames that have happened already change nothing. */
  appliedTo(catalog: Catalog): Catalog {
    const known = this.#applied.get(catalog);
    if (known) return known;
    const renamed = [...this.#planned.values()].reduce((current, { from, to }) => {
      const live = current.find(from);
      const taken = current.find({ ...from, name: to });
      return live && !taken ? current.afterRenames([{ live, to }]) : current;
    }, catalog);
    this.#applied.set(catalog, renamed);
    return renamed;
  }

  /** Where an object is once its schema or cluster has been renamed. */
  follow({ namespace, name }: Address): Name {
    const container = CONTAINERS[namespace];
    const rename = container && this.#planned.get(addressKey({ namespace: container, name: parentOf(name) }));
    return rename ? [...rename.to, lastPart(name)] : name;
  }
}
