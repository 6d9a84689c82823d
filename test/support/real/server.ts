import { exec } from 'node:child_process';
import { promisify } from 'node:util';
import { clientsOf, withClient } from '../clients';
import { eventually } from '../eventually';
import { atEnd } from '../folders';
import { ROOT } from '../tools';
import { emptyServer } from './empty';
import { startRecordingProxy } from './recording-proxy';
import { GIVEN } from './settings';
import { loadUpstreams } from './upstreams';

/** Closes the last holder's way in. There is one server, so the next holder takes it over. */
let release = () => undefined;

/** The Materialize of `HEADWATER_TEST_URL`, emptied, with the fixtures of `upstreams` in the real upstreams. */
export async function takeRealServer(upstreams: Record<string, string>) {
  if (!GIVEN.systemUrl) throw new Error('HEADWATER_TEST_URL needs HEADWATER_TEST_SYSTEM_URL beside it.');
  release();
  await emptyServer(GIVEN.systemUrl);
  await loadUpstreams(Object.values(upstreams));

  const received: string[] = [];
  const user = await startRecordingProxy(GIVEN.url, (sql) => received.push(sql));
  const system = await startRecordingProxy(GIVEN.systemUrl, (sql) => received.push(sql));
  const close = () => void [user, system].forEach((proxy) => proxy.stop());
  atEnd((release = close));
  const [users, systemUsers] = [clientsOf(user.port), clientsOf(system.port)];
  const asSystem = (sql: string) => systemUsers.queryAs('mz_system', sql);

  async function restart() {
    if (!GIVEN.restart) throw new Error("This case needs HEADWATER_TEST_RESTART: use needing('restart').");
    users.forget();
    systemUsers.forget();
    await promisify(exec)(GIVEN.restart, { cwd: ROOT });
    await eventually(() => withClient(GIVEN.url, (query) => query('SELECT 1')));
  }

  return {
    url: `postgres://materialize@127.0.0.1:${user.port}/materialize`,
    systemUrl: `postgres://mz_system@127.0.0.1:${system.port}/materialize`,
    port: user.port,
    connect: (config = {}) => (config.user === 'mz_system' ? systemUsers : users).connect(config),
    statements: () => [...received],
    query: (sql: string, params?: unknown[]) => users.queryAs('materialize', sql, params),
    asSystem,
    restart,
    async migrate() {
      await asSystem('ALTER SYSTEM SET force_source_table_syntax = true');
      await restart();
    },
    stop: async () => close(),
  };
}
