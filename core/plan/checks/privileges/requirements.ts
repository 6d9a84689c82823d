import type { LiveObject } from '../../../catalog/live';
import { type Address, type CatalogObject, clusterOf, inputsOf, item } from '../../../model';
import { type Alter, type CreateStatement, factsOf, isCreate, itemNames, type Statement } from '../../../sql';
import type { Access, Securable } from './access';
import { addressIn, beside, containerCreatedBy, itemsCreatedBy, progressOf, roleIn } from './statements';

/** One thing that the server asks of a role before it runs a statement. */
export type Requirement =
  | { readonly type: 'privilege'; readonly privilege: string; readonly on: Securable; readonly role: string }
  | { readonly type: 'ownership'; readonly of: Securable }
  /** `toOwn` is the object that the role is to be given. */
  | { readonly type: 'membership'; readonly role: string; readonly toOwn?: Securable }
  | { readonly type: 'superuser'; readonly action: string };

const SYSTEM_PRIVILEGES: Readonly<Record<string, string>> = {
  database: 'CREATEDB',
  cluster: 'CREATECLUSTER',
  role: 'CREATEROLE',
  'network-policy': 'CREATENETWORKPOLICY',
};

const TABLES_NEED_SELECT_SINCE = 2604000;

/** The server's rules, as of v26.39. An object that is not known asks for nothing. */
export class Requirements {
  constructor(private readonly access: Access) {}

  of(statement: Statement): Requirement[] {
    if (isCreate(statement)) return this.#create(statement);
    const { access } = this;
    switch (statement.type) {
      case 'alter':
        return this.#alter(statement);
      case 'alter-system':
        return [{ type: 'superuser', action: 'set a system parameter' }];
      case 'drop':
        if (statement.kind === 'role') return this.#manageRoles();
        return statement.names.flatMap((name) =>
          this.#ownAndSee(access.find(addressIn(statement.kind, name))),
        );
      case 'comment': {
        if (statement.kind === 'role') return this.#manageRoles();
        const object = access.find(addressIn(statement.kind, statement.name));
        return [...this.#own(object), ...this.#use(object && object.kind !== 'type' ? [object] : [])];
      }
      case 'grant':
      case 'revoke': {
        const { target } = statement;
        if (target.type === 'system') return [{ type: 'superuser', action: 'change system privileges' }];
        if (target.type === 'all') return [];
        return target.names.flatMap((name) => this.#ownAndSee(access.find(addressIn(target.kind, name))));
      }
      case 'grant-role':
      case 'revoke-role':
        return this.#manageRoles();
      case 'alter-default-privileges': {
        const { owners, within } = statement;
        if (owners === 'all' || owners.map(roleIn).includes('PUBLIC'))
          return [{ type: 'superuser', action: 'change the default privileges of all roles' }];
        const schemas = within?.kind === 'schema' ? within.names : [];
        return [
          ...owners.map((role): Requirement => ({ type: 'membership', role })),
          ...schemas.flatMap((name) =>
            this.#hold('USAGE', access.containerOf({ namespace: 'schema', name })),
          ),
        ];
      }
      case 'insert':
      case 'update':
      case 'delete': {
        const table = access.find(item(statement.table.parts));
        const write = [
          ...this.#hold('USAGE', table?.parent),
          ...this.#hold(statement.type.toUpperCase(), table),
        ];
        if (statement.type === 'insert' || !table) return write;
        return [...write, ...this.toRead([table]), ...this.#hold('USAGE', access.cluster())];
      }
      default:
        return [];
    }
  }

  toOwn(address: Address): Requirement[] {
    return this.#own(this.access.find(address));
  }

  /** To build an item again and drop the old one. A view is of no use unless it can be read. */
  toReplace(live: LiveObject): Requirement[] {
    const object = this.access.find(item(live.name));
    if (!object || live.kind === 'unreadable' || live.name.length < 3) return [];
    const reads = 'query' in live ? this.toRead([object]) : [];
    return [...this.#ownAndSee(object), ...this.#createItem(live), ...reads];
  }

  /** A view is read with the privileges of its owner, and so on down. */
  toRead(relations: readonly Securable[]): Requirement[] {
    const seen = new Map<Securable, Set<string>>();
    const queue = relations.map((object) => ({ object, role: this.access.role }));
    const requirements: Requirement[] = [];
    for (const { object, role } of queue) {
      const readers = seen.get(object) ?? new Set();
      if (readers.has(role)) continue;
      seen.set(object, readers.add(role));
      const privilege = isUsed(object) ? 'USAGE' : 'SELECT';
      requirements.push(...this.#hold('USAGE', object.parent, role), ...this.#hold(privilege, object, role));
      if (object.kind === 'view' || object.kind === 'materialized-view')
        queue.push(...object.reads.map((input) => ({ object: input, role: object.owner ?? role })));
    }
    return requirements;
  }

  #create(statement: CreateStatement): Requirement[] {
    const { access } = this;
    const address = containerCreatedBy(statement);
    if (!address) return itemsCreatedBy(statement).flatMap((object) => this.#createItem(object));
    if (address.namespace === 'schema') return this.#hold('CREATE', access.containerOf(address));
    if (address.namespace === 'replica') return this.#own(access.containerOf(address));
    const makesSuperuser =
      statement.type === 'create-role' &&
      statement.options.some(
        ({ name, value }) => name === 'SUPERUSER' && !(value?.type === 'boolean' && !value.value),
      );
    if (makesSuperuser) return [{ type: 'superuser', action: 'create a superuser' }];
    return this.#hold(SYSTEM_PRIVILEGES[address.namespace] ?? '', access.system);
  }

  #createItem(object: CatalogObject): Requirement[] {
    const { access } = this;
    const names = [object.name, progressOf(object) ?? object.name];
    const needs = [
      ...names.flatMap((name) => this.#hold('CREATE', access.containerOf(item(name)))),
      ...this.#use(access.items(inputsOf(object))),
      ...(runsOnCluster(object) ? this.#hold('CREATE', access.cluster(clusterOf(object))) : []),
    ];
    if ('from' in object) return [...needs, ...this.toRead(access.items([object.from]))];
    if (object.kind === 'index') return [...needs, ...this.#own(access.find(item(object.on)))];
    if (object.kind === 'materialized-view' && object.replaces)
      return [...needs, ...this.#own(access.find(item(object.replaces)))];
    const readsSource =
      object.kind === 'export' &&
      object.form === 'table' &&
      access.catalog.server.version >= TABLES_NEED_SELECT_SINCE;
    return readsSource ? [...needs, ...this.toRead(access.items([object.source]))] : needs;
  }

  #alter(statement: Alter): Requirement[] {
    const { access } = this;
    const { kind, name, action } = statement;
    if (kind === 'role') return this.#alterRole(statement);
    const address = addressIn(kind, name);
    const object = access.find(address);
    if (!object) return [];
    const named = access.items(itemNames(action).map(({ parts }) => parts));
    const needs = [...this.#own(object), ...this.#use(named)];
    const createBeside = object.parent === access.system ? [] : this.#hold('CREATE', object.parent);
    switch (action.type) {
      case 'rename':
        return kind === 'schema' ? [...needs, ...createBeside] : needs;
      case 'swap':
        return [...needs, ...this.#own(access.find(beside(address, action.with))), ...createBeside];
      case 'owner':
        return [...needs, { type: 'membership', role: action.role, toOwn: object }, ...createBeside];
      case 'apply-replacement':
        return [...needs, ...this.#own(access.find(item(action.replacement)))];
      case 'set-cluster':
        return 'name' in action.cluster
          ? [...needs, ...this.#hold('CREATE', access.cluster(action.cluster.name))]
          : needs;
      default: {
        if (kind !== 'sink') return needs;
        // The server plans the whole sink again.
        const input = action.type === 'set-from' ? named : object.reads;
        return [...needs, ...this.toRead(input), ...this.#hold('CREATE', object.cluster)];
      }
    }
  }

  #alterRole({ name, action }: Alter): Requirement[] {
    const isOwn = name[0] === this.access.role;
    if ('variable' in action) {
      if (action.variable.toLowerCase() === 'restrict_to_user_objects')
        return [{ type: 'superuser', action: 'set restrict_to_user_objects' }];
      return isOwn ? [] : this.#manageRoles();
    }
    const options = action.type === 'set-options' ? action.options : [];
    if (options.some((option) => option.name === 'SUPERUSER'))
      return [{ type: 'superuser', action: 'change whether a role is a superuser' }];
    if (!options.some((option) => option.name === 'PASSWORD' && option.value)) return this.#manageRoles();
    if (!isOwn) return [{ type: 'superuser', action: "set another role's password" }];
    return options.length === 1 ? [] : this.#manageRoles();
  }

  #hold(privilege: string, on: Securable | undefined, role = this.access.role): Requirement[] {
    return on ? [{ type: 'privilege', privilege, on, role }] : [];
  }

  #own(of: Securable | undefined): Requirement[] {
    return of ? [{ type: 'ownership', of }] : [];
  }

  #ownAndSee(object: Securable | undefined): Requirement[] {
    const container = object?.parent === this.access.system ? undefined : object?.parent;
    return [...this.#own(object), ...this.#hold('USAGE', container)];
  }

  /** Naming a relation takes no privilege until it is read. */
  #use(named: readonly Securable[]): Requirement[] {
    return this.toRead(named.filter(isUsed));
  }

  #manageRoles(): Requirement[] {
    return this.#hold('CREATEROLE', this.access.system);
  }
}

function isUsed({ kind }: Securable): boolean {
  return kind === 'secret' || kind === 'connection' || kind === 'type';
}

function runsOnCluster(object: CatalogObject): boolean {
  if (object.kind === 'webhook') return object.form === 'source';
  return factsOf(object.kind)?.hasCluster === true;
}
