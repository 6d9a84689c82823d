import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, openSync, closeSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { preparePostgres } from '../../scripts/postgres';
import { withClient } from './clients';
import { takeRealPostgres } from './real/postgres';
import { REAL } from './real/settings';
import { toolPath } from './tools';

const SETTINGS = [
  '--max_replication_slots=100',
  '--max_wal_senders=100',
  '--max_connections=200',
  '--shared_buffers=32MB',
  '--log_statement=all',
];

export type Postgres = Awaited<ReturnType<typeof startPostgres>>;

export type UpstreamPostgres = Awaited<ReturnType<typeof startUpstreamPostgres>>;

/** What a test asks of the Postgres at `url`. */
function viewOf(url: string, log: () => string) {
  /** Runs on a connection of its own, and gives the rows of the last statement. */
  const query = (sql: string, params?: unknown[]) => withClient(url, (run) => run(sql, params));
  return {
    url,
    /** The TARGET of `--upstream HOST=TARGET`. */
    target: new URL(url).host,
    query,
    /** Everything it has logged, which includes every statement. */
    log,
    /** How many times a table was copied out, by the server's own statement log. */
    copiesOf: (table: string, schema = 'public') =>
      log()
        .split('\n')
        .filter((line) => line.includes('statement: COPY (') && line.includes(`"${schema}"."${table}"`))
        .length,
    slots: async () =>
      (await query('SELECT slot_name FROM pg_replication_slots WHERE NOT temporary ORDER BY 1')).map(
        (row): string => row.slot_name,
      ),
  };
}

/** An empty Postgres that the server of `startMaterialize` can reach. Start this one first. */
export async function startUpstreamPostgres() {
  if (!REAL) return startPostgres();
  const { url, log } = await takeRealPostgres();
  return { ...viewOf(url, log), stop: async () => undefined };
}

/** A real Postgres on loopback with logical WAL. User and database are `postgres`; any password passes. */
export async function startPostgres() {
  const folder = mkdtempSync(join(tmpdir(), 'headwater-postgres-'));
  const { program, args, options, port } = await preparePostgres(toolPath('postgres'), folder, [
    '--auth=trust',
  ]);
  const logFile = join(folder, 'log');
  const log = () => readFileSync(logFile, 'utf8');
  const url = `postgres://postgres@127.0.0.1:${port}/postgres`;
  let server: ChildProcess;

  const view = viewOf(url, log);
  const running = () => server.exitCode === null && server.signalCode === null;

  async function launch() {
    const output = openSync(logFile, 'a');
    server = spawn(program, [...args, ...SETTINGS], { ...options, stdio: ['ignore', output, output] });
    closeSync(output);
    while (!(await view.query('SELECT 1').catch(() => false))) {
      if (!running()) throw new Error(`Postgres did not start:\n${log()}`);
      await sleep(50);
    }
  }

  /** An immediate shutdown, which the next start treats as a crash. */
  async function halt() {
    if (!running()) return;
    server.kill('SIGQUIT');
    await once(server, 'exit');
  }

  await launch();
  return {
    ...view,
    port,
    async crashAndRestart() {
      await halt();
      await launch();
    },
    async stop() {
      await halt();
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
