import { setTimeout as sleep } from 'node:timers/promises';
import { DatabaseError, type Client, type Connection, type QueryArrayResult } from 'pg';
import type { Exchange } from './recording';

type Result = QueryArrayResult<(string | null)[]>;

const POLL_MS = 100;

/** Ids, keys, times and the server's opaque details differ from one server to the next. */
function withoutParticulars(text: string): string {
  return text
    .replace(/\b([ust])\d+\b/g, '$1_')
    .replace(/DETAILS = '\w*'/g, "DETAILS = ''")
    .replace(/'ssh-ed25519 [^']*'/g, "'KEY'")
    .replace(/ AS OF \d+/g, '');
}

/** What a server says to one statement, as the lines of a recording. A command that succeeds says nothing. */
export async function answerTo(client: Client, exchange: Exchange, patienceMs: number): Promise<string[]> {
  try {
    return (await resultLines(client, exchange, patienceMs)).map(withoutParticulars);
  } catch (error) {
    if (!(error instanceof DatabaseError)) throw error;
    const { code = '', message, position, detail } = error;
    const lines = [`error ${code}${position && exchange.mode ? ` at ${position}` : ''}: ${message}`];
    if (exchange.mode === 'detail' && detail) lines.push(`detail: ${detail}`);
    return lines.flatMap((line) => withoutParticulars(line).split('\n')).filter((line) => line !== '');
  }
}

async function resultLines(client: Client, { mode, sql }: Exchange, patienceMs: number): Promise<string[]> {
  const ask = async (): Promise<Result | undefined> =>
    [await client.query<(string | null)[]>({ text: sql, rowMode: 'array' })].flat().at(-1);
  if (mode === 'describe') return describe(client, sql);
  let result = await ask();
  const deadline = Date.now() + patienceMs;
  while (mode === 'until' && result?.rows[0]?.[0] !== 't' && Date.now() < deadline) {
    await sleep(POLL_MS);
    result = await ask();
  }
  if (!result || result.fields.length === 0) return [];
  if (mode === 'root') return [rootOf(result.rows[0]?.[0] ?? '')];
  const rows = result.rows.map(
    (row) =>
      row
        .map((value) => value?.replaceAll('\n', '\\n') ?? 'NULL')
        .join(' | ')
        .trimEnd() || "''",
  );
  if (rows.length === 0) return ['(no rows)'];
  return /\bORDER BY\b/i.test(sql) ? rows : rows.map(withoutParticulars).sort();
}

/** The annotation of a plan's last outermost operator, which is all that two optimizers' plans can share. */
function rootOf(plan: string): string {
  return [...plan.matchAll(/^\S.*? \/\/ (\{.*\})$/gm)].at(-1)?.[1] ?? plan;
}

/** Prepares a query and does not run it. */
function describe(client: Client, text: string): Promise<string[]> {
  return new Promise((resolve, reject) => {
    let columns: string[] = [];
    const request = {
      submit(connection: Connection): void {
        connection.parse({ name: '', text, types: [] }, true);
        connection.describe({ type: 'S' }, true);
        connection.sync();
      },
      handleRowDescription({ fields }: Pick<Result, 'fields'>): void {
        columns = fields.map(
          ({ name, dataTypeID, dataTypeModifier }) => `${name} | ${dataTypeID} | ${dataTypeModifier}`,
        );
      },
      handleError: reject,
      handleReadyForQuery: () => resolve(columns),
    };
    client.query(request);
  });
}
