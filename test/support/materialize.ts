import { takeRealServer } from './real/server';
import { REAL } from './real/settings';
import { startSandbox } from './sandbox';

export interface MaterializeOptions {
  /** For each host that connections name, a folder of fixtures or the `target` of `startUpstreamPostgres`. */
  upstreams?: Record<string, string>;
  /** For a file whose cases an ordinary role may not do. */
  superuser?: boolean;
  /** False where the statements of another tool would be held to Materialize's parser. */
  checkSyntax?: boolean;
  /** For a file that leans on the sandbox throughout: it gets one, with these flags, even where a real server is given. */
  sandbox?: string[];
}

export type Materialize = Awaited<ReturnType<typeof startMaterialize>>;

/**
 * An empty server for a test of the client: a new sandbox, or the real one that `HEADWATER_TEST_URL` names.
 * As in production, RBAC is on and the user `materialize` is no superuser. It may create roles, databases and clusters.
 */
export async function startMaterialize(options: MaterializeOptions = {}) {
  const { upstreams = {}, superuser = false, checkSyntax, sandbox: args } = options;
  const isReal = REAL && !args;
  const server = isReal
    ? await takeRealServer(upstreams)
    : await startSandbox({ upstreams, checkSyntax, args });
  if (isReal) await server.asSystem('ALTER SYSTEM SET enable_rbac_checks = true');

  async function setSuperuser(on: boolean) {
    // The attribute comes with this feature.
    if (isReal) await server.asSystem('ALTER SYSTEM SET enable_password_auth = true');
    await server.asSystem(`ALTER ROLE materialize ${on ? '' : 'NO'}SUPERUSER`);
  }
  if (superuser || !isReal) await setSuperuser(superuser);

  const { url, systemUrl, port, connect, query, asSystem, statements, restart, migrate, stop } = server;
  return {
    ...{ url, systemUrl, port, connect, query, asSystem, statements, restart, migrate, stop },
    /** For one case. A real server decides at login, so `work` must open its own connections. */
    async asSuperuser(work: () => Promise<unknown>) {
      await setSuperuser(true);
      await work().finally(() => setSuperuser(superuser));
    },
  };
}
