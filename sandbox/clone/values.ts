import { PUBLIC_ROLE, SYSTEM_ROLE } from '../catalog/entries';
import type { Acl } from '../catalog/entries';

/** Reads `{u2=rU/u1,=U/s1}`: grantee, privileges and grantor, where no grantee means everyone. */
export function parseAcls(text: string | null): Acl[] {
  return [...(text ?? '').matchAll(/(\w*)=(\w*)\/(\w+)/g)].map(
    ([, grantee, privileges = '', grantor = '']) => ({
      grantee: grantee || PUBLIC_ROLE,
      grantor,
      privileges,
    }),
  );
}

/** Reads `jo@shop.example=B/mz_system`. Captures of earlier sandboxes have ids in place of the names. */
export function parseSystemAcl(text: string, roles: readonly { id: string; name: string }[]): Acl[] {
  const [, name, privileges] = /^(.*)=(\w*)\/mz_system$/s.exec(text) ?? [];
  if (privileges === undefined) return parseAcls(text);
  const grantee = name ? roles.find((role) => role.name === name)?.id : PUBLIC_ROLE;
  return grantee ? [{ grantee, grantor: SYSTEM_ROLE, privileges }] : [];
}

/** Reads an array or a list of text: `{a,"b c"}`. */
export function parseTexts(text: string | null): string[] {
  return [...(text ?? '').matchAll(/"((?:[^"\\]|\\.)*)"|[^{},]+/gs)].map(
    ([bare, quoted]) => quoted?.replace(/\\(.)/gs, '$1') ?? bare,
  );
}

export function ownedBy(row: { id: string; name: string; owner_id: string; privileges?: string | null }): {
  id: string;
  name: string;
  owner: string;
  privileges: Acl[];
} {
  return { id: row.id, name: row.name, owner: row.owner_id, privileges: parseAcls(row.privileges ?? null) };
}

/** The rows for each value of a column. */
export function rowsBy<Row>(rows: readonly Row[], keyOf: (row: Row) => string): (key: string) => Row[] {
  const groups = new Map<string, Row[]>();
  for (const row of rows) {
    const group = groups.get(keyOf(row)) ?? [];
    group.push(row);
    groups.set(keyOf(row), group);
  }
  return (key) => groups.get(key) ?? [];
}
