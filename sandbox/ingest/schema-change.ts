import { isDeepStrictEqual } from 'node:util';
import type { Endpoint, UpstreamTable } from '../upstream';
import type { ExportPlan } from './plan';

type Connector = Endpoint['connector'];

/** Why an export can no longer follow its upstream table, in the server's words. Additions do no harm. */
export function breakage(
  connector: Connector,
  plan: ExportPlan,
  now: UpstreamTable | undefined,
): string | undefined {
  if (!now)
    return connector === 'postgres' ? 'table was dropped' : `table was dropped: ${plan.reference.join('.')}`;
  return compatible(plan, now) ? undefined : altered(connector, now, plan.table);
}

export function altered(connector: Connector, now: UpstreamTable, then = now): string {
  const { schema, name, oid } = then;
  if (connector === 'postgres')
    return `incompatible schema change: source table ${name} with oid ${oid} has been altered`;
  if (connector === 'mysql')
    return `incompatible schema change: source table ${schema}.${name} has been altered`;
  return `Incompatible schema change for table ${schema}.${name} capture instance ${schema}_${name}`;
}

function compatible({ table: then, columns, textColumns }: ExportPlan, now: UpstreamTable): boolean {
  if (then?.schema !== now.schema || then.name !== now.name) return false;
  const read = (name: string): boolean => columns.some((column) => column.name === name);
  const columnsKept = then.columns
    .filter(({ name }) => read(name))
    .every(({ name, number, upstreamType, notNull }) => {
      const column = now.columns.find((other) => other.name === name);
      if (!column || column.number !== number || (notNull && !column.notNull)) return false;
      return column.upstreamType === upstreamType || textColumns.includes(name);
    });
  const keysKept = then.keys
    .filter((key) => key.columns.every(read))
    .every(
      (key) =>
        now.keys.some((other) => isDeepStrictEqual(key, other)) &&
        (!then.keyOids || then.keyOids[key.name ?? ''] === now.keyOids?.[key.name ?? '']),
    );
  return columnsKept && keysKept;
}
