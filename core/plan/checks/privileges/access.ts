import type { Catalog } from '../../../catalog/catalog';
import type { LiveObject } from '../../../catalog/live';
import { reachable } from '../../../collections';
import {
  type Address,
  addressOf,
  type DefaultPrivilege,
  lastPart,
  type Membership,
  type Name,
  type Namespace,
  parentOf,
} from '../../../model';
import { serverKind } from '../../server-kind';

/** An object, as far as privileges go. It keeps its identity through renames, as it does on the server. */
export interface Securable {
  /** Its name in the catalog, or the one that it is created with. */
  readonly address: Address;
  /** The server's word for it. */
  readonly kind: string;
  /** Absent if a statement creates it. */
  readonly live?: LiveObject;
  readonly parent?: Securable;
  /** What is inside it, by `namespace name` as of now. */
  readonly contents: Map<string, Securable>;
  /** The privileges of each role. */
  readonly grants: Map<string, Set<string>>;
  owner?: string;
  reads: readonly Securable[];
  cluster?: Securable;
}

const CONTAINERS: Partial<Record<Namespace, Namespace>> = {
  item: 'schema',
  schema: 'database',
  replica: 'cluster',
};

/** Who owns what and who may do what: the catalog's, and then as each statement leaves it. */
export class Access {
  readonly role: string;
  readonly system: Securable = securable({ namespace: 'role', name: [] }, 'system');
  memberships: Membership[];
  defaults: DefaultPrivilege[];
  readonly #fromCatalog = new Map<LiveObject, Securable>();

  constructor(readonly catalog: Catalog) {
    this.role = catalog.session.role;
    this.memberships = catalog.outerSettings.filter((setting) => setting.kind === 'membership');
    this.defaults = catalog.outerSettings.filter((setting) => setting.kind === 'default-privilege');
    for (const live of catalog.containers.toSorted((a, b) => a.name.length - b.name.length))
      this.put(addressOf(live), this.#securableOf(live));
    for (const setting of catalog.outerSettings)
      if (setting.kind === 'grant' && setting.on === 'system')
        grant(this.system, setting.role, [setting.privilege]);
  }

  /** An object as the catalog has it. A schema's items are taken in only once a statement looks into the schema. */
  #securableOf(live: LiveObject): Securable {
    const known = this.#fromCatalog.get(live);
    if (known) return known;
    const { catalog } = this;
    const address = addressOf(live);
    const original = (namespace: Namespace | undefined, name: Name): Securable | undefined => {
      const found = namespace && catalog.find({ namespace, name });
      return found && this.#securableOf(found);
    };
    const inside = (): [string, Securable][] =>
      (live.kind === 'schema' ? catalog.itemsInSchema(live.name) : []).map((item) => [
        `item ${lastPart(item.name)}`,
        this.#securableOf(item),
      ]);
    let contents: Securable['contents'] | undefined;
    const object: Securable = {
      ...securable(address, serverKind(live)),
      live,
      owner: live.owner,
      parent: original(CONTAINERS[address.namespace], parentOf(live.name)) ?? this.system,
      get contents() {
        return (contents ??= new Map(inside()));
      },
    };
    this.#fromCatalog.set(live, object);
    // An Avro sink also depends on where its comments came from, and reads only its input.
    object.reads = ('from' in live ? [live.from] : live.reads).flatMap(
      (name) => original('item', name) ?? [],
    );
    if ('cluster' in live) object.cluster = original('cluster', [live.cluster ?? catalog.session.cluster]);
    for (const setting of catalog.attachedTo(address))
      if (setting.kind === 'grant') grant(object, setting.role, [setting.privilege]);
    return object;
  }

  find({ namespace, name }: Address): Securable | undefined {
    return this.containerOf({ namespace, name })?.contents.get(`${namespace} ${lastPart(name)}`);
  }

  /** A schema for an item, a database for a schema, a cluster for a replica, and else the system. */
  containerOf({ namespace, name }: Address): Securable | undefined {
    const outer = CONTAINERS[namespace];
    return outer ? this.find({ namespace: outer, name: parentOf(name) }) : this.system;
  }

  /** Those of the named items that exist. */
  items(names: readonly Name[]): Securable[] {
    return names.flatMap((name) => this.find({ namespace: 'item', name }) ?? []);
  }

  cluster(name = this.catalog.session.cluster): Securable | undefined {
    return this.find({ namespace: 'cluster', name: [name] });
  }

  add(address: Address, kind: string): Securable {
    const object = { ...securable(address, kind), parent: this.containerOf(address) };
    this.put(address, object);
    return object;
  }

  /** Gives a name to an object, or to nothing. */
  put(address: Address, object: Securable | undefined): void {
    const contents = this.containerOf(address)?.contents;
    const key = `${address.namespace} ${lastPart(address.name)}`;
    if (object) contents?.set(key, object);
    else contents?.delete(key);
  }

  /** The role itself, and those whose privileges it has. */
  rolesOf(role: string): Set<string> {
    return reachable([role, 'PUBLIC'], (member) =>
      this.memberships.filter((edge) => edge.member === member).map((edge) => edge.role),
    );
  }

  holds(role: string, privilege: string, on: Securable): boolean {
    return [...this.rolesOf(role)].some((holder) => on.grants.get(holder)?.has(privilege));
  }
}

function securable(address: Address, kind: string): Securable {
  return { address, kind, contents: new Map(), grants: new Map(), reads: [] };
}

export function grant(on: Securable | undefined, role: string, privileges: Iterable<string>): void {
  on?.grants.set(role, new Set([...(on.grants.get(role) ?? []), ...privileges]));
}

/** The old owner's privileges move to the new one, and so does what always has the same owner. */
export function changeOwner(object: Securable, owner: string): void {
  const old = object.owner ?? '';
  const privileges = object.grants.get(old) ?? [];
  object.grants.delete(old);
  grant(object, owner, privileges);
  object.owner = owner;
  const near = object.kind === 'cluster' ? object.contents : object.parent?.contents;
  for (const other of near?.values() ?? []) {
    if (other !== object && ownedWith(other) === object) changeOwner(other, owner);
  }
}

/** An index has the owner of its relation, a progress subsource that of its source, and a replica its cluster's. */
export function ownedWith(object: Securable): Securable {
  if (object.kind === 'cluster-replica') return object.parent ?? object;
  if (object.kind !== 'index' && object.kind !== 'progress') return object;
  return object.reads.find(({ kind }) => kind !== 'type') ?? object;
}
