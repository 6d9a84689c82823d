import type { Session } from '../client/session';
import type { Name } from '../model';
import { printName } from '../sql';

/** Why a successor cannot stand in for an export. Columns that the upstream has gained since are no reason. */
export async function findDiscrepancy(
  session: Session,
  old: Name,
  successor: Name,
): Promise<string | undefined> {
  const columnsOf = async (name: Name): Promise<Map<string, number>> => {
    const { columns } = await session.queryText(`SELECT * FROM ${printName(name)} LIMIT 0`);
    return new Map(columns.map((column) => [column.name, column.typeOid]));
  };
  const [had, has] = [await columnsOf(old), await columnsOf(successor)];
  const lost = [...had].filter(([name, type]) => has.get(name) !== type).map(([name]) => name);
  if (lost.length > 0)
    return `the successor lacks these columns, or has them with another type: ${lost.join(', ')}`;

  // One query reads both at one time.
  const count = (name: Name): string => `(SELECT count(*) FROM ${printName(name)})`;
  const [[before, after] = []] = (await session.queryText(`SELECT ${count(old)}, ${count(successor)}`)).rows;
  return before === after ? undefined : `it has ${String(before)} rows, and its successor ${String(after)}`;
}
