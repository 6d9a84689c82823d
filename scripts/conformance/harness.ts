import { setTimeout as sleep } from 'node:timers/promises';
import { HeadwaterError } from '../../core/errors';
import { type Mask, rustRegex } from './compare';
import { Connection } from './connection';
import type { Directive } from './script';
import { Variables } from './variables';

export interface Servers {
  readonly url: string;
  /** As `mz_system`. */
  readonly systemUrl: string;
  /** The Postgres that scripts call `postgres`. */
  readonly upstreamUrl?: string;
}

/** Stand-ins for addresses, so that only the given servers are ever dialled, whatever a script names. */
const SQL_HOST = 'materialize';
const SYSTEM_HOST = 'materialize-internal';

const MAX_SLEEP_MS = 2000;

/** They tune patience, which here has the same bounds for every statement. */
const IGNORED = ['set-sql-timeout', 'set-max-tries', 'nop'];

/** The state that a script's `$` directives build up. */
export class Harness {
  readonly variables = new Variables([
    ['testdrive.seed', '1'],
    ['testdrive.materialize-user', 'materialize'],
    ['testdrive.materialize-sql-addr', SQL_HOST],
    ['testdrive.materialize-internal-sql-addr', SYSTEM_HOST],
    ['arg.default-replica-size', 'scale=1,workers=1'],
    ['arg.default-storage-size', 'scale=1,workers=1'],
  ]);
  readonly main: Connection;
  /** Whether `skip-if` has turned off what follows. */
  disabled = false;
  mask: Mask = (text) => text;
  readonly #named = new Map<string, Connection>();

  constructor(
    readonly servers: Servers,
    readonly timeoutMs: number,
  ) {
    this.main = new Connection(servers.url, timeoutMs);
  }

  /** False for a directive that this runner does not have. */
  async perform(directive: Directive): Promise<boolean> {
    const action = this.#actions.get(directive.name);
    if (!action) return IGNORED.includes(directive.name);
    const args = Object.fromEntries(
      Object.entries(directive.args).map(([key, value]) => [key, this.variables.fill(value)]),
    );
    await action(
      args,
      directive.input.map((line) => this.variables.fill(line)),
    );
    return true;
  }

  async close(): Promise<void> {
    await Promise.all([this.main, ...this.#named.values()].map((connection) => connection.close()));
  }

  readonly #actions = new Map<string, (args: Directive['args'], input: readonly string[]) => unknown>(
    Object.entries({
      set: (args: Directive['args'], input: readonly string[]) => {
        for (const [name, value] of Object.entries(args)) this.variables.set(name, value || input.join('\n'));
      },
      'set-arg-default': (args: Directive['args']) => {
        for (const [name, value] of Object.entries(args)) {
          if (!this.variables.has(`arg.${name}`)) this.variables.set(`arg.${name}`, value);
        }
      },
      'set-from-sql': async ({ var: name = '' }: Directive['args'], input: readonly string[]) =>
        this.variables.set(name, (await this.main.value(input.join('\n'))) ?? ''),
      'set-regex': ({ match = '', replacement = '<regex_match>' }: Directive['args']) => {
        const pattern = rustRegex(match);
        this.mask = (text) => text.replace(pattern, replacement);
      },
      'unset-regex': () => (this.mask = (text) => text),
      'skip-if': async (_: Directive['args'], input: readonly string[]) =>
        (this.disabled = (await this.main.value(input.join('\n'))) === 't'),
      'skip-end': () => (this.disabled = false),
      'sleep-is-probably-flaky-i-have-justified-my-need-with-a-comment': () => sleep(MAX_SLEEP_MS),
      'postgres-connect': async ({ name = '', url = '' }: Directive['args']) => {
        await this.#named.get(name)?.close();
        this.#named.set(name, this.#connect(url));
      },
      'postgres-execute': ({ connection = '' }: Directive['args'], input: readonly string[]) =>
        this.#execute(connection, input),
    }),
  );

  /** Every line is tried, so that one refusal does not take the rest of the setup with it. */
  async #execute(target: string, lines: readonly string[]): Promise<void> {
    const named = this.#named.get(target);
    const connection = named ?? this.#connect(target);
    const failures: unknown[] = [];
    for (const sql of lines) await connection.value(sql).catch((error: unknown) => failures.push(error));
    if (!named) await connection.close();
    if (failures.length > 0) throw failures[0];
  }

  #connect(written: string): Connection {
    if (!URL.canParse(written)) throw new HeadwaterError(`no connection is named ${written}`);
    const { hostname, username, password, pathname } = new URL(written);
    const { url, systemUrl, upstreamUrl } = this.servers;
    const base = new Map([
      [SQL_HOST, url],
      [SYSTEM_HOST, systemUrl],
      ['materialized', username === 'mz_system' ? systemUrl : url],
      ['postgres', upstreamUrl],
    ]).get(hostname);
    if (!base) throw new HeadwaterError(`no server stands for the host ${hostname}`);
    const target = new URL(base);
    if (username && username !== target.username) Object.assign(target, { username, password });
    if (pathname.length > 1) target.pathname = pathname;
    return new Connection(target.href, this.timeoutMs);
  }
}
