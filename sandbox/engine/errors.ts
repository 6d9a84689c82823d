import { SqlError } from '../catalog/sql-error';
import type { PostgresError } from './steps';

/** The few codes that Materialize shares with Postgres. It gives every other mistake in a query `XX000`. */
const SHARED_CODES = new Set(['23502', '0A000', '57014']);

const REWORDINGS: readonly (readonly [RegExp, string])[] = [
  [/ of relation "[^"]*" violates/, ' violates'],
  [/^column ([^"].*) does not exist/, 'column "$1" does not exist'],
  [/^value for domain (uint\d) violates.*/, '$1 out of range'],
  [/^argument of (WHERE|HAVING|ON) must be type boolean/, '$1 clause must have type boolean'],
  [/^cannot cast type (.*) to (.*)/, 'CAST does not support casting from $1 to $2'],
  [/^missing FROM-clause entry for table (".*")/, 'no table named $1 in scope'],
  [/^COALESCE types/, 'coalesce types'],
  [/^CASE types (.*) and (.*) cannot/, 'CASE types $2 and $1 cannot'],
  [/^more than one row returned by a subquery.*/, 'more than one record produced in subquery'],
  [/ of relation "u\d+"/, ''],
];

/** An error of PGlite's, as near as may be to what Materialize says. */
export function serverError({ code, message }: PostgresError): SqlError {
  const reworded = REWORDINGS.reduce((text, [pattern, words]) => text.replace(pattern, words), message);
  return new SqlError(reworded, { code: SHARED_CODES.has(code) ? code : 'XX000' });
}

export function cannotEvaluate(what: string): SqlError {
  return new SqlError(`the sandbox cannot evaluate ${what}`, {
    code: '0A000',
    hint: 'Materialize can. Run this query there.',
  });
}
