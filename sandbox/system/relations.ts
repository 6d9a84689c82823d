import { MZ_CATALOG } from './mz-catalog';
import { MZ_INTERNAL } from './mz-internal';
import { INFORMATION_SCHEMA, PG_CATALOG } from './postgres';
import type { SystemRelation } from './relation';

export type { SystemRelation };

export const SYSTEM_RELATIONS: readonly SystemRelation[] = [
  ...MZ_CATALOG,
  ...MZ_INTERNAL,
  ...PG_CATALOG,
  ...INFORMATION_SCHEMA,
];

const BY_ID = new Map(SYSTEM_RELATIONS.map((relation) => [relation.id, relation]));

export function systemRelation(id: string): SystemRelation | undefined {
  return BY_ID.get(id);
}
