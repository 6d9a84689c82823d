import { Client, DatabaseError, type QueryArrayConfig, type QueryArrayResult } from 'pg';
import { HeadwaterError, messageOf } from '../../core/errors';

export type Answer =
  | {
      readonly type: 'rows';
      readonly columns: readonly { readonly name: string; readonly oid: number }[];
      readonly rows: readonly (readonly (string | null)[])[];
    }
  | { readonly type: 'error'; readonly message: string; readonly detail?: string; readonly hint?: string }
  | { readonly type: 'timeout' };

const AS_TEXT = { getTypeParser: () => (text: string) => text };

/** Opens when first used, and again after it was lost or a statement outlasted the deadline. */
export class Connection {
  #client?: Client;

  constructor(
    readonly url: string,
    readonly timeoutMs: number,
  ) {}

  /** Checks go by the extended protocol, as testdrive sends them; a batch may hold several statements. */
  async ask(sql: string, { batch = false } = {}): Promise<Answer> {
    const client = await this.#open();
    const config = { text: sql, rowMode: 'array', types: AS_TEXT, queryMode: batch ? undefined : 'extended' };
    try {
      const results = await client.query<(string | null)[]>(config as QueryArrayConfig);
      const last: QueryArrayResult<(string | null)[]> | undefined = [results].flat().at(-1);
      const columns = last?.fields.map(({ name, dataTypeID }) => ({ name, oid: dataTypeID })) ?? [];
      return { type: 'rows', columns, rows: last?.rows ?? [] };
    } catch (error) {
      if (error instanceof DatabaseError)
        return { type: 'error', message: error.message, detail: error.detail, hint: error.hint };
      await this.close();
      const message = messageOf(error);
      return message === 'Query read timeout' ? { type: 'timeout' } : { type: 'error', message };
    }
  }

  /** The first value that a statement gives, if any. Throws if it fails. */
  async value(sql: string): Promise<string | undefined> {
    const answer = await this.ask(sql, { batch: true });
    if (answer.type === 'rows') return answer.rows[0]?.[0] ?? undefined;
    throw new HeadwaterError(`${answer.type === 'error' ? answer.message : 'timed out'}, in: ${sql}`);
  }

  async close(): Promise<void> {
    const client = this.#client;
    this.#client = undefined;
    await client?.end();
  }

  async #open(): Promise<Client> {
    if (this.#client) return this.#client;
    const client = new Client({
      connectionString: this.url,
      query_timeout: this.timeoutMs,
      connectionTimeoutMillis: 30_000,
    });
    client.on('error', () => {
      if (this.#client === client) this.#client = undefined;
    });
    await client.connect().catch((error: unknown) => {
      throw new HeadwaterError(`cannot connect to ${new URL(this.url).host}: ${messageOf(error)}`);
    });
    return (this.#client = client);
  }
}
