import { pause } from '../client/limits';
import type { Session } from '../client/session';
import type { Name } from '../model';
import { count } from '../printable';
import { printName, quoteIdentifier } from '../sql';

/** Enough that the rows in flight at one moment seldom share a group with those of the next. */
const GROUPS = 65_536;
/** A source takes in a batch of changes each second. */
const BETWEEN_SAMPLES_MS = 1000;
const SAMPLES_WITHOUT_PROGRESS = 5;

/** Why a successor cannot stand in for an export. Columns that only the successor has are no reason. */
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

  const differing = await groupsThatNeverAgree(session, differingGroups(old, successor, [...had.keys()]));
  if (differing === 0) return undefined;
  // A row that differs is in two groups, one for each version.
  return (
    `it and ${printName(successor)} differ in at least ${count(Math.ceil(differing / 2), 'row')}. ` +
    'Compare them with EXCEPT ALL. To go ahead all the same, add --no-verify'
  );
}

/** Groups the rows by their checksums, so that the cluster holds only a sum for each group, whatever their number. */
function differingGroups(old: Name, successor: Name, columns: readonly string[]): string {
  const checksum = `crc32(ROW(${columns.map(quoteIdentifier).join(', ')})::text)::int8`;
  return `SELECT checksum % ${GROUPS} FROM (
      SELECT 1 AS side, ${checksum} AS checksum FROM ${printName(old)}
      UNION ALL SELECT -1, ${checksum} FROM ${printName(successor)}
    ) AS sides GROUP BY 1 HAVING sum(side) <> 0 OR sum(side * checksum) <> 0`;
}

/**
 * Two sources do not advance together, so under writes they may never be equal at any one moment. But a row in
 * flight soon reaches both, and a wrong one stays wrong. So a group passes if it agrees in any one sample.
 */
async function groupsThatNeverAgree(session: Session, sql: string): Promise<number> {
  const sample = async (): Promise<Set<unknown>> => new Set((await session.queryText(sql)).rows.flat());
  let suspects = [...(await sample())];
  for (let idle = 0; suspects.length > 0 && idle < SAMPLES_WITHOUT_PROGRESS;) {
    await pause(BETWEEN_SAMPLES_MS);
    const differing = await sample();
    const left = suspects.filter((group) => differing.has(group));
    idle = left.length < suspects.length ? 0 : idle + 1;
    suspects = left;
  }
  return suspects.length;
}
