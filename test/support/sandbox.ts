import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { clientsOf } from './clients';
import { atEnd, tempFolder } from './folders';
import { officialParserError } from './official-parser';
import { ROOT } from './tools';

export const CLI = join(ROOT, 'dist', 'cli', 'main.js');

export interface SandboxOptions {
  dir?: string;
  /** Follow the sandbox in `dir`. */
  follow?: boolean;
  upstreams?: Record<string, string>;
  args?: string[];
  /** Whether `stop` holds every statement received to Materialize's own parser. */
  checkSyntax?: boolean;
}

export type Sandbox = Awaited<ReturnType<typeof startSandbox>>;

async function launch(args: string[]) {
  // With a young heap that starts large, a short life has far fewer collections.
  const child = spawn(process.execPath, ['--min-semi-space-size=16', CLI, 'sandbox', 'start', ...args], {
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let output = '';
  const exited = once(child, 'close').then(([code]) => code as number | null);
  atEnd(() => (child.kill('SIGKILL'), exited));
  const url = await new Promise<string>((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (chunk) => {
        output += chunk;
        const ready = /listening on (\S+)\n/.exec(output);
        if (ready) resolve(ready[1]);
      });
    }
    exited.then((code) => reject(new Error(`the sandbox exited with ${code}:\n${output}`)));
  });
  return { child, url, exited, output: () => output };
}

/** A sandbox in a process of its own, from `dist/`. */
export async function startSandbox(options: SandboxOptions = {}) {
  const dir = options.dir ?? tempFolder();
  const log = join(tempFolder(), 'statements.jsonl');
  const argsFor = (port: string) => [
    ...[options.follow ? '--follow' : '--dir', dir, '--port', port, '--statement-log', log],
    ...Object.entries(options.upstreams ?? {}).flatMap(([host, target]) => [
      '--upstream',
      `${host}=${target}`,
    ]),
    // One whose test run was killed ends by itself.
    ...(options.args?.includes('--idle-timeout') ? [] : ['--idle-timeout', '900']),
    ...(options.args ?? []),
  ];
  let server = await launch(argsFor('0'));
  const { url } = server;
  const { port } = new URL(url);
  const { connect, queryAs, forget } = clientsOf(Number(port));

  async function end(signal: NodeJS.Signals) {
    forget();
    server.child.kill(signal);
    return server.exited;
  }

  async function restart() {
    await end('SIGTERM');
    server = await launch(argsFor(port));
  }

  /** Every query string received so far, by all users and across restarts, with secrets redacted. */
  function statements(): string[] {
    const lines = existsSync(log) ? readFileSync(log, 'utf8').split('\n').slice(0, -1) : [];
    return lines.map((line) => JSON.parse(line).sql);
  }

  return {
    url,
    systemUrl: url.replace('materialize@', 'mz_system@'),
    port: Number(port),
    dir,
    /** A connection of the test's own. It ends with the sandbox at the latest. */
    connect,
    statements,
    restart,
    /** Where webhooks are received; it changes at a restart. */
    get httpUrl() {
      return /webhooks on (\S+)/.exec(server.output())![1];
    },
    /** What the process has printed, and its exit code once it has ended. */
    output: () => server.output(),
    exited: () => server.exited,
    /** Runs on one connection, which lasts until the sandbox restarts. */
    query: (sql: string, params?: unknown[]) => queryAs('materialize', sql, params),
    asSystem: (sql: string) => queryAs('mz_system', sql),
    async migrate() {
      await queryAs('mz_system', 'ALTER SYSTEM SET force_source_table_syntax = true');
      await restart();
    },
    /** kill -9. `restart` brings it back. */
    async kill() {
      await end('SIGKILL');
    },
    async stop({ checkSyntax = options.checkSyntax ?? true } = {}) {
      const code = await end('SIGTERM');
      if (code !== 0 && server.child.signalCode !== 'SIGKILL')
        throw new Error(`the sandbox exited with ${code}:\n${server.output()}`);
      const refused = [...new Set(checkSyntax ? statements() : [])].flatMap((sql) => {
        const error = officialParserError(sql);
        return error ? [`${error}\n  in: ${sql}`] : [];
      });
      if (refused.length > 0) throw new Error(`Materialize's own parser refuses:\n${refused.join('\n')}`);
    },
  };
}
