import type { Argv, CommandModule, InferredOptionTypes } from 'yargs';
import { HeadwaterError } from '../../core/errors';
import { sandboxCloneCommand } from './sandbox-clone';

type Sandbox = typeof import('../../sandbox/index.js');

function port(flag: string): (value: number) => number {
  return (value) => {
    if (Number.isInteger(value) && value >= 0 && value <= 65535) return value;
    throw new HeadwaterError(`--${flag} takes a number from 0 to 65535.`);
  };
}

function seconds(value: number): number {
  if (value > 0) return value;
  throw new HeadwaterError('--idle-timeout takes a number of seconds above 0.');
}

function version(value: string): string {
  const [, release, patch = '.0'] = /^v?(\d+\.\d+)(\.\d+)?$/.exec(value) ?? [];
  if (release) return `v${release}${patch}`;
  throw new HeadwaterError(`--server-version takes a version such as v26.24.0, not "${value}".`);
}

const text = { type: 'string', requiresArg: true } as const;
const number = { type: 'number', requiresArg: true } as const;

const START_OPTIONS = {
  dir: { ...text, describe: 'The folder that holds the catalog and the rows; made if it is missing' },
  follow: {
    ...text,
    conflicts: 'dir',
    describe: 'Serve the catalog of the sandbox in this folder, read-only',
  },
  port: { ...number, default: 6875, coerce: port('port'), describe: 'The SQL port; 0 takes any free one' },
  'http-port': { ...number, default: 0, coerce: port('http-port'), describe: 'The port for webhooks' },
  upstream: {
    ...text,
    array: true,
    describe: 'HOST=TARGET: read HOST from a Postgres (host:port) or a folder of fixtures',
  },
  'idle-timeout': {
    ...number,
    coerce: seconds,
    describe: 'Stop once no client has been connected for this many seconds',
  },
  'server-version': {
    ...text,
    coerce: version,
    describe: 'The version of Materialize to report and behave as',
  },
  'tls-cert': { ...text, implies: 'tls-key', describe: 'Offer TLS with this PEM certificate' },
  'tls-key': { ...text, implies: 'tls-cert', describe: "The certificate's private key" },
  auth: {
    choices: ['scram', 'password'],
    default: 'scram',
    describe: 'How a role that has a password logs in',
  },
  'statement-log': { ...text, describe: 'Append every statement to this file, with secrets redacted' },
} as const;

const start: CommandModule<object, InferredOptionTypes<typeof START_OPTIONS>> = {
  command: 'start',
  describe: 'Run a sandbox in the foreground',
  builder: START_OPTIONS,
  async handler(flags) {
    const dir = flags.dir ?? flags.follow;
    if (!dir)
      throw new HeadwaterError('Name the folder of the sandbox with --dir, or one to follow with --follow.');
    const stop = new AbortController();
    for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => stop.abort());
    // A sandbox outlives the terminal or the process that started it.
    for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);
    const options = {
      dir,
      follow: flags.follow !== undefined,
      port: flags.port,
      httpPort: flags.httpPort,
      upstreams: flags.upstream,
      idleTimeoutSeconds: flags.idleTimeout,
      version: flags.serverVersion,
      tls: flags.tlsCert && flags.tlsKey ? { certFile: flags.tlsCert, keyFile: flags.tlsKey } : undefined,
      passwordMethod: flags.auth,
      statementLog: flags.statementLog,
      report: (message: string) => console.error(message),
    };
    await withSandbox(({ runSandbox }) =>
      runSandbox(options, stop.signal, ({ url, httpUrl }) => {
        console.log(`${httpUrl ? `webhooks on ${httpUrl}\n` : ''}listening on ${url}`);
      }),
    );
  },
};

const promote: CommandModule<object, { dir: string }> = {
  command: 'promote',
  describe: 'Make the follower of a sandbox its writer, as a zero-downtime upgrade does',
  builder: { dir: { ...text, demandOption: true, describe: 'The folder that is being followed' } },
  async handler({ dir }) {
    const { url } = await withSandbox(({ promoteFollower }) => promoteFollower(dir));
    console.log(`promoted: the writer is now at ${url}`);
  },
};

async function withSandbox<Result>(work: (sandbox: Sandbox) => Promise<Result>): Promise<Result> {
  const sandbox = await import('../../sandbox/index.js');
  try {
    return await work(sandbox);
  } catch (error) {
    const explanation = sandbox.explainFailure(error);
    throw explanation === undefined ? error : new HeadwaterError(explanation, { cause: error });
  }
}

export const sandboxCommand: CommandModule = {
  command: 'sandbox',
  describe: 'A local stand-in for Materialize',
  builder: (yargs: Argv) =>
    yargs
      .command(start)
      .command(sandboxCloneCommand)
      .command(promote)
      .demandCommand(1, 'Name a sandbox command.'),
  handler: () => undefined,
};
