import type { LiveObject } from '../../catalog/live';
import { type CatalogObject, formatName, type Name } from '../../model';
import { Sensitive } from '../../sql';
import type { Action, Hazard, HazardType, Step } from '../plan-types';
import { serverKind } from '../server-kind';

/** A statement, or a printer of one that may hold a secret. */
export type Sql = string | ((reveal: boolean) => string);

export function step(
  action: Action,
  object: CatalogObject | LiveObject,
  statements: readonly Sql[],
  details: Partial<Step> = {},
): Step {
  const print = (reveal: boolean): string[] =>
    statements.map((sql) => (typeof sql === 'string' ? sql : sql(reveal)));
  const [sql, revealed] = [print(false), print(true)];
  const holdsSecret = revealed.some((text, index) => text !== sql[index]);
  return {
    action,
    kind: serverKind(object),
    name: formatName(object.name),
    sql,
    hazards: [],
    ...details,
    ...(holdsSecret && { unredacted: revealed.map((text) => new Sensitive(text)) }),
  };
}

export function hazard(type: HazardType, name: Name): Hazard {
  return { type, object: formatName(name) };
}

/** Numbers the transactions of one plan. */
export class Transactions {
  constructor(private count = 0) {}

  together(steps: readonly Step[]): Step[] {
    if (steps.length === 0) return [];
    const transaction = ++this.count;
    return steps.map((member) => ({ ...member, transaction }));
  }
}
