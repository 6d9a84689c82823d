import { SYSTEM_ROLE, type RoleEntry } from '../catalog/entries';
import { parameter } from '../catalog/parameters';
import { fail } from '../catalog/sql-error';
import { ensureRole } from '../ddl/boot';
import type { SystemRow } from '../engine/engine';
import type { Environment } from './environment';
import { asSqlError } from './errors';
import { Session } from './session';
import { warnIfMissing } from './settings';
import { variableName } from './variable-definitions';

/** A role that has no password is let in on its word, as by Materialize's emulator. */
export function passwordOf({ store }: Environment, user: string): string | undefined {
  return store.catalog.named('role', user)?.password;
}

/** Opens a session. `settings` are those of the startup message. */
export async function admit(
  environment: Environment,
  user: string,
  settings: ReadonlyMap<string, string>,
): Promise<Session> {
  const { store, sessions } = environment;
  const role = await roleOf(environment, user);
  if (role.password && role.login !== true) fail('role is not allowed to login', { code: '28000' });
  const most = Number(parameter(store.catalog, 'max_connections'));
  if (sessions.size >= most && role.id !== SYSTEM_ROLE) {
    const counts = `desired: ${sessions.size + 1}, limit: ${most}, current: ${sessions.size}`;
    fail(`creating connection would violate max_connections limit (${counts})`, { code: '53300' });
  }

  const session = new Session(environment, user, role.id);
  const system = store.catalog
    .all('parameter')
    .flatMap(({ id, value }) => (variableName(id) ? [[id, value] as const] : []));
  for (const [name, value] of [...system, ...Object.entries(role.variables), ...settings]) {
    try {
      session.variables.setDefault(name, value);
    } catch (error) {
      session.notify({ message: `startup setting ${name} not set: ${asSqlError(error).message}` });
    }
  }
  if (session.variables.get('welcome_message') === 'on') session.notify({ message: welcome(session) });
  warnIfMissing(session, 'database');
  warnIfMissing(session, 'cluster');
  sessions.add(session);
  return session;
}

/** The rows of `mz_sessions`. */
export function sessionRows({ sessions, store }: Environment): SystemRow[] {
  return [...sessions].map(({ id, connectionId, roleId, connectedAt }) => ({
    id,
    connection_id: connectionId,
    role_id: roleId,
    client_ip: '127.0.0.1',
    connected_at: connectedAt,
    deploy_generation: store.generation,
  }));
}

/** A user's first login creates their role. */
async function roleOf({ store, ddl }: Environment, user: string): Promise<RoleEntry> {
  if (!store.catalog.named('role', user)) await ddl.run(() => store.commit(ensureRole(store.catalog, user)));
  return store.catalog.named('role', user) ?? fail(`role "${user}" does not exist`, { code: '28000' });
}

function welcome({ environment, user, scope, id }: Session): string {
  return [
    `connected to Materialize ${environment.version}`,
    '  This is the headwater sandbox, a stand-in for rehearsals.',
    `  User: ${user}`,
    `  Cluster: ${scope.cluster}`,
    `  Database: ${scope.database}`,
    `  Schema: ${scope.searchPath.join(', ')}`,
    `  Session UUID: ${id}`,
  ].join('\n');
}
