import { answerTo, requestCancel, type StatementKind } from './deadlines';
import { type DescribedColumn, describeOn } from './describe';
import { closeLink, openLink } from './link';
import type { Target } from './target';

export { ConnectionError, ServerError } from './errors';

/** An answer as the server spelled it. */
export interface TextResult {
  readonly columns: readonly { readonly name: string; readonly typeOid: number }[];
  readonly rows: readonly (readonly (string | null)[])[];
  readonly command: string;
  readonly rowCount: number;
}

/** Every statement has a deadline, and obeys the limits in force: see `withLimits`. */
export interface Session {
  readonly target: Target;
  /** As `mz_version_num()` gives it: v26.41.0 is 2604100. */
  readonly version: number;
  /** `kind` decides the deadline. By default, it is that of a catalog read. */
  query<Row = Record<string, unknown>>(
    sql: string,
    params?: readonly unknown[],
    kind?: StatementKind,
  ): Promise<Row[]>;
  /** For one statement whose columns are not known beforehand. */
  queryText(sql: string): Promise<TextResult>;
  /** The columns of a query, which the server plans but does not run. */
  describe(sql: string): Promise<DescribedColumn[]>;
  /** Replaces a broken connection, with its cluster, database and search path as they were. */
  reconnect(): Promise<void>;
  close(): Promise<void>;
}

/** What a `SET` may have changed that decides where things are built. The server reports each change. */
const CARRIED_OVER = ['cluster', 'search_path', 'database'];

export async function connect(target: Target): Promise<Session> {
  let link = await openLink(target);
  const ask = <T>(kind: StatementKind, send: () => Promise<T>): Promise<T> =>
    answerTo(send, kind, link.client, target);
  return {
    target,
    get version() {
      return link.version;
    },
    async query<Row>(sql: string, params?: readonly unknown[], kind: StatementKind = 'read') {
      // A message with several statements has a result for each.
      const results = [await ask(kind, () => link.client.query(sql, params && [...params]))].flat();
      return results.flatMap(({ rows }) => rows as Row[]);
    },
    async queryText(sql) {
      const query = { text: sql, rowMode: 'array', types: { getTypeParser: () => String } } as const;
      const { fields, rows, command, rowCount } = await ask('long', () =>
        link.client.query<(string | null)[]>(query),
      );
      const columns = fields.map(({ name, dataTypeID }) => ({ name, typeOid: dataTypeID }));
      return { columns, rows, command, rowCount: rowCount ?? 0 };
    },
    describe: (sql) => ask('ddl', () => describeOn(link.client, sql)),
    async reconnect() {
      // The server may not have noticed the break, and may still be at work on the last statement.
      await Promise.all([requestCancel(link.client, target), closeLink(link)]);
      const { database = target.database, ...settings } = Object.fromEntries(
        [...link.reported].filter(([name]) => CARRIED_OVER.includes(name)),
      );
      link = await openLink({ ...target, database, options: { ...target.options, ...settings } });
    },
    close: () => closeLink(link),
  };
}

export async function withSession<T>(target: Target, use: (session: Session) => Promise<T>): Promise<T> {
  const session = await connect(target);
  try {
    return await use(session);
  } finally {
    await session.close();
  }
}
