import { GIVEN, REAL } from './real/settings';

/** What the sandbox always has, and a real Materialize only when the variable of that name is set. */
export type Need = 'postgres' | 'mysql' | 'kafka' | 'registry' | 'restart';

/** Why a case with these needs cannot run here, if it cannot. */
export function lacking(needs: readonly Need[]) {
  const missing = REAL ? needs.filter((need) => !GIVEN[need]) : [];
  return missing.map((need) => `HEADWATER_TEST_${need.toUpperCase()}`).join(', ') || undefined;
}

/** `test` and `describe`. Given what is missing, they skip, and the end of the output says why. */
export function unless(missing: string | undefined) {
  if (missing === undefined) return { test, describe };
  const titled =
    (define) =>
    (title: string, ...rest: unknown[]) =>
      define(`${title} (needs ${missing})`, ...rest);
  const skipping = ({ skip }) => Object.assign(titled(skip), { each: (table) => titled(skip.each(table)) });
  return { test: skipping(test) as typeof test, describe: skipping(describe) as typeof describe };
}

/** For example, `needing('kafka', 'restart').test(title, body)`. */
export const needing = (...needs: Need[]) => unless(lacking(needs));

/** For example, `sandboxOnly('to hold a snapshot back').test(title, body)`. */
export const sandboxOnly = (reason: string) => unless(REAL ? `the sandbox, ${reason}` : undefined);

/** These need a SQL Server, an AWS account or an Iceberg catalog, which only the sandbox stands in for. */
const STOOD_IN = /SQL SERVER|AWS PRIVATELINK|INTO ICEBERG/;

/** For an environment of every kind, which a real server gets without the statements that it cannot run. */
export const canRun = (sql: string) => !(REAL && STOOD_IN.test(sql));
