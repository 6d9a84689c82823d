import { PUBLIC_ROLE } from '../catalog/entries';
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
