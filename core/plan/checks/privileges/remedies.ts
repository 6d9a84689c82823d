import type { LiveObject } from '../../../catalog/live';
import { addressOf, formatName, type Name } from '../../../model';
import { printName } from '../../../sql';
import { baseName } from '../../scratch';
import { sqlTarget } from '../../server-kind';
import { settingStep } from '../../steps/settings';
import { type Access, changeOwner, grant, ownedWith, type Securable } from './access';
import type { Requirement } from './requirements';

export interface Remedy {
  /** What is wrong, as a sentence. */
  readonly problem: string;
  /** A statement that a superuser can run now to put it right. Absent where there is none. */
  readonly fix?: string;
}

const isSystemRole = (role: string): boolean => role.startsWith('mz_');

/** Gives nothing if the requirement is met. Otherwise `access` is left as if it were, so one cause is told once. */
export function remedy(requirement: Requirement, access: Access): Remedy | undefined {
  switch (requirement.type) {
    case 'privilege':
      return forPrivilege(requirement.role, requirement.privilege, requirement.on, access);
    case 'ownership':
      return forOwnership(ownedWith(requirement.of), access);
    case 'membership':
      return forMembership(requirement.role, requirement.toOwn, access);
    case 'superuser':
      return {
        problem: `Role ${access.role} is no superuser, and only a superuser may ${requirement.action}.`,
      };
  }
}

function forPrivilege(role: string, privilege: string, on: Securable, access: Access): Remedy | undefined {
  if (access.holds(role, privilege, on)) return undefined;
  grant(on, role, [privilege]);
  const who = role === access.role ? `Role ${role}` : `Role ${role}, which owns a view that is read,`;
  const problem = `${who} lacks ${privilege} on ${describe(on)}.`;
  if (on === access.system)
    return {
      problem,
      fix: settingStep('create', { kind: 'grant', on: 'system', role, privilege }).sql.join(''),
    };
  const live = standingFor(on, access);
  if (!live) return { problem: `${problem} It does not exist yet, so declare that grant in the project.` };
  if (isSystemRole(role) || !live.id.startsWith('u')) return { problem };
  const { sql } = settingStep('create', { kind: 'grant', on: addressOf(live), role, privilege }, live);
  return { problem, fix: sql.join('') };
}

function forOwnership(object: Securable, access: Access): Remedy | undefined {
  const { owner } = object;
  if (owner === undefined || access.rolesOf(access.role).has(owner)) return undefined;
  const problem = `Role ${access.role} may not change ${describe(object)}, which ${owner} owns.`;
  return { problem, fix: join(owner, access) ?? takeOver(object, access) };
}

function forMembership(role: string, toOwn: Securable | undefined, access: Access): Remedy | undefined {
  if (access.rolesOf(access.role).has(role)) return undefined;
  const purpose = toOwn ? `give ${describe(toOwn)} to ${role}` : `change the default privileges of ${role}`;
  const problem = `Role ${access.role} may not ${purpose}, since it is no member of that role.`;
  // A successor gets the owner of its predecessor, so with another owner there the need goes away.
  const live = toOwn && standingFor(toOwn, access);
  const predecessor = live?.owner === role ? access.find(addressOf(live)) : undefined;
  return { problem, fix: join(role, access) ?? (predecessor && takeOver(predecessor, access)) };
}

/** Nobody can be a member of a system role, and the server refuses a circle of members. */
function join(role: string, access: Access): string | undefined {
  if (isSystemRole(role) || access.rolesOf(role).has(access.role)) return undefined;
  access.memberships.push({ kind: 'membership', role, member: access.role });
  return `GRANT ${printName([role])} TO ${printName([access.role])}`;
}

function takeOver(object: Securable, access: Access): string | undefined {
  changeOwner(object, access.role);
  const live = standingFor(object, access);
  return live?.id.startsWith('u')
    ? `ALTER ${sqlTarget(live)} OWNER TO ${printName([access.role])}`
    : undefined;
}

/** The object that is on the server now: itself, or the one whose grants and owner it will take over. */
function standingFor({ live, address }: Securable, { catalog }: Access): LiveObject | undefined {
  return live ?? catalog.find({ ...address, name: servingName(address.name) });
}

function servingName(name: Name): Name {
  return name.flatMap((part) => baseName([part]));
}

function describe({ kind, address, live }: Securable): string {
  if (kind === 'system') return 'the system';
  return `${kind.replace('-', ' ')} ${formatName(live?.name ?? servingName(address.name))}`;
}
