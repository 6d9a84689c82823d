import {
  type Address,
  clusterOf,
  type DefaultPrivilege,
  inputsOf,
  item,
  sameName,
  settingKey,
} from '../../../model';
import {
  type Alter,
  type AlterDefaultPrivileges,
  type CreateStatement,
  isCreate,
  type Statement,
} from '../../../sql';
import { serverKind } from '../../server-kind';
import { type Access, changeOwner, grant, ownedWith, type Securable } from './access';
import { addressIn, beside, containerCreatedBy, itemsCreatedBy, progressOf, roleIn } from './statements';

/** More than any one kind has, which does no harm: only those that it has are ever asked for. */
const ALL = ['SELECT', 'INSERT', 'UPDATE', 'DELETE', 'USAGE', 'CREATE'];

const NOT_TABLES = ['type', 'secret', 'connection', 'database', 'schema', 'cluster'];

/** Changes `access` as the statement would. */
export function applyTo(access: Access, statement: Statement): void {
  if (isCreate(statement)) {
    create(access, statement);
    return;
  }
  switch (statement.type) {
    case 'alter':
      alter(access, statement);
      break;
    case 'drop':
      for (const name of statement.names) access.put(addressIn(statement.kind, name), undefined);
      break;
    case 'grant':
    case 'revoke': {
      const { target, roles } = statement;
      const privileges = statement.privileges === 'all' ? ALL : statement.privileges;
      const objects =
        target.type === 'objects'
          ? target.names.map((name) => access.find(addressIn(target.kind, name)))
          : [];
      for (const object of objects) {
        for (const role of roles.map(roleIn)) {
          if (statement.type === 'grant') grant(object, role, privileges);
          else for (const privilege of privileges) object?.grants.get(role)?.delete(privilege);
        }
      }
      break;
    }
    case 'grant-role':
      for (const role of statement.roles)
        for (const member of statement.members) access.memberships.push({ kind: 'membership', role, member });
      break;
    case 'revoke-role':
      access.memberships = access.memberships.filter(
        ({ role, member }) => !(statement.roles.includes(role) && statement.members.includes(member)),
      );
      break;
    case 'alter-default-privileges':
      changeDefaults(access, statement);
      break;
    default:
  }
}

function create(access: Access, statement: CreateStatement): void {
  const address = containerCreatedBy(statement);
  if (address) {
    if (statement.ifExists === 'skip' && access.find(address)) return;
    createOwned(access, address, address.namespace === 'replica' ? 'cluster-replica' : address.namespace);
    if (address.namespace !== 'database') return;
    const schema = createOwned(access, { namespace: 'schema', name: [...address.name, 'public'] }, 'schema');
    grant(schema, 'PUBLIC', ['USAGE']);
    return;
  }
  for (const object of itemsCreatedBy(statement)) {
    const created = createOwned(access, item(object.name), serverKind(object));
    created.reads = access.items('from' in object ? [object.from] : inputsOf(object));
    created.cluster = access.cluster(clusterOf(object));
    created.owner = ownedWith(created).owner;
    const progress = progressOf(object);
    if (progress) createOwned(access, item(progress), 'progress').reads = [created];
  }
}

function createOwned(access: Access, address: Address, kind: string): Securable {
  const object = access.add(address, kind);
  object.owner = access.role;
  grant(object, access.role, ALL);
  const type = NOT_TABLES.includes(kind) ? kind.toUpperCase() : 'TABLE';
  for (const { creator, within, objectType, role, privilege } of access.defaults) {
    const isWithin = sameName(address.name.slice(0, within.length), within);
    if (objectType === type && isWithin && (creator === 'PUBLIC' || creator === access.role))
      grant(object, role, [privilege]);
  }
  return object;
}

function alter(access: Access, { kind, name, action }: Alter): void {
  const address = addressIn(kind, name);
  const object = access.find(address);
  if (!object) return;
  if (action.type === 'rename' || action.type === 'swap') {
    const other = beside(address, action.type === 'rename' ? action.to : action.with);
    access.put(address, action.type === 'swap' ? access.find(other) : undefined);
    access.put(other, object);
  } else if (action.type === 'owner') {
    // Where the role cannot join the new owner, the advice is that it keep the object.
    if (access.rolesOf(access.role).has(action.role)) changeOwner(object, action.role);
  } else if (action.type === 'set-from') {
    object.reads = access.items([action.from.parts]);
  } else if (action.type === 'apply-replacement') {
    const replacement = access.find(item(action.replacement));
    object.reads = replacement?.reads.filter((input) => input !== object) ?? object.reads;
    access.put(item(action.replacement), undefined);
  } else if (action.type === 'add-subsources') {
    for (const { alias } of action.tables) if (alias) createOwned(access, item(alias), 'subsource');
  }
}

function changeDefaults(access: Access, statement: AlterDefaultPrivileges): void {
  const { owners, within, kind, roles, privileges, action } = statement;
  const objectType = kind.toUpperCase() as DefaultPrivilege['objectType'];
  const changed = (owners === 'all' ? ['PUBLIC'] : owners).flatMap((creator) =>
    (within?.names ?? [[]]).flatMap((place) =>
      roles.map(roleIn).flatMap((role) =>
        (privileges === 'all' ? ALL : privileges).map((privilege): DefaultPrivilege => ({
          kind: 'default-privilege',
          creator,
          within: place,
          objectType,
          role,
          privilege,
        })),
      ),
    ),
  );
  const keys = new Set(changed.map(settingKey));
  const others = access.defaults.filter((known) => !keys.has(settingKey(known)));
  access.defaults = action === 'grant' ? [...others, ...changed] : others;
}
