import type { Privilege } from '../../core/sql';
import { byId, PUBLIC_ROLE } from './entries';
import type { Acl, DefaultPrivilegeEntry } from './entries';

/** In the order in which an `mz_aclitem` lists them. */
export const LETTERS: Readonly<Record<Privilege, string>> = {
  INSERT: 'a',
  SELECT: 'r',
  UPDATE: 'w',
  DELETE: 'd',
  USAGE: 'U',
  CREATE: 'C',
  CREATEROLE: 'R',
  CREATEDB: 'B',
  CREATECLUSTER: 'N',
  CREATENETWORKPOLICY: 'P',
};

const APPLICABLE: Partial<Record<string, string>> = {
  table: 'arwd',
  view: 'r',
  'materialized-view': 'r',
  source: 'r',
  type: 'U',
  secret: 'U',
  connection: 'U',
  'network-policy': 'U',
  cluster: 'UC',
  database: 'UC',
  schema: 'UC',
  system: 'RBNP',
};

/** The letters of every privilege that a kind of object has. */
export function applicablePrivileges(objectType: string): string {
  return APPLICABLE[objectType] ?? '';
}

export function privilegeNames(letters: string): string[] {
  return Object.entries(LETTERS).flatMap(([name, letter]) => (letters.includes(letter) ? [name] : []));
}

export function selectLetters(keep: (letter: string) => boolean): string {
  return Object.values(LETTERS).filter(keep).join('');
}

export function changeLetters(held: string, action: 'grant' | 'revoke', letters: string): string {
  return selectLetters((letter) => (letters.includes(letter) ? action === 'grant' : held.includes(letter)));
}

export function changeAcl(acls: readonly Acl[], action: 'grant' | 'revoke', change: Acl): Acl[] {
  const held = acls.find((acl) => acl.grantee === change.grantee && acl.grantor === change.grantor);
  const changed = { ...change, privileges: changeLetters(held?.privileges ?? '', action, change.privileges) };
  const all = held ? acls.map((acl) => (acl === held ? changed : acl)) : [...acls, changed];
  return all.filter((acl) => acl.privileges !== '');
}

export function formatAcl({ grantee, privileges, grantor }: Acl): string {
  return `${grantee === PUBLIC_ROLE ? '' : grantee}=${privileges}/${grantor}`;
}

/** The server lists system roles first and `PUBLIC` last. */
export function formatAcls(acls: readonly Acl[]): string[] {
  const rank = ({ grantee }: Acl): number => 'sgup'.indexOf(grantee.charAt(0));
  return acls
    .toSorted((a, b) => rank(a) - rank(b) || byId({ id: a.grantee }, { id: b.grantee }))
    .map(formatAcl);
}

export function defaultPrivilegeId({
  role,
  databaseId,
  schemaId,
  objectType,
  grantee,
}: Omit<DefaultPrivilegeEntry, 'kind' | 'id' | 'privileges'>): string {
  return [role, databaseId, schemaId, objectType, grantee].join('/');
}
