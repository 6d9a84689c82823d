import { lastPart, type Name } from '../model';
import type { Step } from '../plan/plan-types';

const REDEFINES = /\b(ALTER\s+TABLE\b[^]*\bADD|DROP\s+(TABLE|VIEW|MATERIALIZED)|CREATE\s+OR\s+REPLACE)\b/i;

/** Tells of the relations that a hook of the plan may give other columns, so that the live ones prove nothing. */
export function redefinedByHooks(steps: readonly Step[]): (name: Name) => boolean {
  const hooks = steps
    .flatMap(({ action, sql }) => (action === 'hook' ? sql : []))
    .filter((sql) => REDEFINES.test(sql))
    .map((sql) => sql.toLowerCase());
  return (name) => hooks.some((sql) => sql.includes(lastPart(name).toLowerCase()));
}
