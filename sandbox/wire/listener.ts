import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type AddressInfo, type Server, type Socket } from 'node:net';
import type { SecureContext } from 'node:tls';
import { SqlError, fail } from '../catalog/sql-error';
import type { Environment } from '../session/environment';
import { asSqlError } from '../session/errors';
import { admit, passwordOf } from '../session/login';
import { authenticate, type PasswordMethod } from './authentication';
import { Channel } from './channel';
import { Connection } from './connection';
import { AUTHENTICATION_OK, backendKeyData, report } from './messages';
import { readOpening, type Opening } from './startup';

export interface ListenerOptions {
  readonly tls?: SecureContext;
  readonly passwordMethod: PasswordMethod;
}

/** Accepts clients on loopback. */
export class Listener {
  readonly #servers: Server[] = [];
  readonly #clients = new Map<Channel, Promise<void>>();
  readonly #connections = new Map<string, Connection>();
  #environment?: Environment;
  #lastActive = Date.now();

  constructor(private readonly options: ListenerOptions) {}

  /** How long no client has been connected. */
  get idleMs(): number {
    return this.#clients.size > 0 ? 0 : Date.now() - this.#lastActive;
  }

  /** Takes a port, and says which. */
  async bind(port: number): Promise<number> {
    const server = createServer((socket) => this.#accept(socket));
    await once(server.listen(port, '127.0.0.1'), 'listening');
    this.#servers.push(server);
    return (server.address() as AddressInfo).port;
  }

  serve(environment: Environment): void {
    this.#environment = environment;
    this.#lastActive = Date.now();
  }

  /** Ends every session, and resolves when each has cleaned up after itself. Until `serve`, logins are refused. */
  async disconnectAll(reason: string): Promise<void> {
    this.#environment = undefined;
    const error = new SqlError(`terminating connection because ${reason}`, { code: '57P01' });
    for (const connection of this.#connections.values()) connection.terminate(error);
    for (const channel of this.#clients.keys()) channel.close();
    await Promise.all(this.#clients.values());
  }

  async close(reason: string): Promise<void> {
    for (const server of this.#servers) server.close();
    await this.disconnectAll(reason);
  }

  #accept(socket: Socket): void {
    const channel = new Channel(socket);
    const gone = new AbortController();
    socket.on('close', () => gone.abort());
    const served = this.#serve(channel, gone.signal)
      .catch((error: unknown) => channel.send(report('FATAL', asSqlError(error))))
      .finally(() => {
        channel.close();
        this.#clients.delete(channel);
        this.#lastActive = Date.now();
      });
    this.#clients.set(channel, served);
  }

  async #serve(channel: Channel, gone: AbortSignal): Promise<void> {
    const opening = await readOpening(channel, this.options.tls);
    if (opening?.type === 'cancel')
      this.#connections.get(`${opening.connectionId}:${opening.secret}`)?.cancel();
    if (opening?.type === 'login') await this.#login(channel, opening, gone);
  }

  async #login(channel: Channel, login: Opening & { type: 'login' }, gone: AbortSignal): Promise<void> {
    const environment = this.#environment ?? fail('the database system is starting up', { code: '57P03' });
    const password = passwordOf(environment, login.user);
    if (password) await authenticate(channel, password, this.options.passwordMethod);
    const session = await admit(environment, login.user, login.settings);

    const secret = randomInt(2 ** 31);
    const key = `${session.connectionId}:${secret}`;
    const connection = new Connection(channel, session);
    this.#connections.set(key, connection);
    gone.addEventListener('abort', () => connection.abandon());
    if (gone.aborted) connection.abandon();
    channel.send(AUTHENTICATION_OK);
    channel.send(backendKeyData(session.connectionId, secret));
    try {
      await connection.run();
    } finally {
      await session.close();
      this.#connections.delete(key);
    }
  }
}
