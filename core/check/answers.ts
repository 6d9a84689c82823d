import type { LiveObject } from '../catalog/live';
import { ServerError, type Session } from '../client/session';
import { digest } from '../plan/checks/fingerprint';
import { type TypedColumn, typed } from './columns';
import { withoutNumbers } from './common-tables';
import { MAX_STATEMENT_BYTES } from './size';

/** The server refused a question. `isVerdict` says that it would refuse the object too. */
export class Refusal {
  constructor(
    readonly message: string,
    readonly isVerdict: boolean,
  ) {}
}

/** Missing privileges, exhausted resources, limits, cancellation and the state of a transaction say nothing of a query. */
const NO_VERDICT = /^(42501|25|40|53|54|57)/;

/** A command plans several times: to show the plan, to take the lease, and under it. It asks only once. */
const remembered = new WeakMap<Session, Map<string, unknown>>();

/** `about` are the live items that the statement names. Its answer holds for as long as they stay the same. */
export function describe(
  session: Session,
  sql: string,
  about: readonly LiveObject[],
): Promise<TypedColumn[] | Refusal> {
  return ask(session, sql, about, async () => (await session.describe(sql)).map(typed));
}

export function explain(
  session: Session,
  explainee: string,
  about: readonly LiveObject[],
): Promise<string | Refusal> {
  const sql = `EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR ${explainee}`;
  return ask(session, sql, about, async () => (await session.queryText(sql)).rows[0]?.[0] ?? '');
}

async function ask<T>(
  session: Session,
  sql: string,
  about: readonly LiveObject[],
  send: () => Promise<T>,
): Promise<T | Refusal> {
  if (Buffer.byteLength(sql) > MAX_STATEMENT_BYTES)
    return new Refusal('with its inputs written out, it is longer than the server takes', false);
  const answers = remembered.get(session) ?? new Map<string, unknown>();
  remembered.set(session, answers);
  const key = digest([sql, about.map(({ id, shape, createSql }) => [id, shape, createSql])]);
  if (answers.has(key)) return answers.get(key) as T | Refusal;
  const answer = await send().catch((error: unknown) => {
    if (!(error instanceof ServerError)) throw error;
    const isAboutQuestion = NO_VERDICT.test(error.sqlState) || /\bEXPLAIN\b/.test(error.message);
    return new Refusal(withoutNumbers(error.message), !isAboutQuestion);
  });
  if (!(answer instanceof Refusal) || answer.isVerdict) answers.set(key, answer);
  return answer;
}
