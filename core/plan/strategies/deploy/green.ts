import type { Catalog } from '../../../catalog/catalog';
import { reachable } from '../../../collections';
import { type Address, addressKey, addressOf, keyOf, type Name } from '../../../model';
import type { Step } from '../../plan-types';
import { isCarried, sideName } from './sides';
import { type Member, onSide } from './marker';
import { awaitedOf } from '../../kinds/traits';
import { waitFor } from '../../phases/await';

/** The staged side as it stands, for those who look at it before it is promoted. */
export class Green {
  readonly #copies: ReturnType<typeof onSide>;
  readonly #names: ReadonlyMap<string, Name>;

  constructor(
    readonly members: readonly Member[],
    readonly catalog: Catalog,
  ) {
    this.#copies = onSide(members, 'green', catalog);
    this.#names = new Map([...this.#copies].map(([member, live]) => [keyOf(member), live.name]));
  }

  /** Where to find what will have a name: in its green copy, or else in production, which both sides share. */
  locate(address: Address): Name {
    return this.#names.get(addressKey(address)) ?? address.name;
  }

  /** The catalog as it would be with each copy in its original's place. */
  asPromoted(): Catalog {
    const keys = new Set(this.members.map(keyOf));
    return this.catalog.afterRenames(
      [...this.#copies]
        .filter(([member]) => !isCarried(addressOf(member), keys))
        .flatMap(([member, live]) => {
          const old = this.catalog.find(addressOf(member));
          const retired = old ? [{ live: old, to: sideName(addressOf(old), 'blue', keys) }] : [];
          return [...retired, { live, to: member.name }];
        }),
    );
  }

  /** A wait for each copy that hydrates, and for each snapshot that one reads. */
  waits(): Step[] {
    const { catalog } = this;
    const own = new Set(this.#copies.values());
    return [...reachable(own, ({ reads }) => reads.flatMap((name) => catalog.item(name) ?? []))].flatMap(
      (live) => (own.has(live) || awaitedOf(live) === 'snapshot' ? waitFor(live, live.name) : []),
    );
  }
}
