import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { HeadwaterError } from '../core/errors';

export const CLI = join(__dirname, '..', 'cli', 'main.js');

const TOOLS = join(__dirname, '..', '..', '.tools');

export function tool(path: string): string {
  if (existsSync(join(TOOLS, path))) return join(TOOLS, path);
  throw new HeadwaterError(`.tools/${path} is missing. Run scripts/install-tools.`);
}

export interface Command {
  readonly argv: readonly [string, ...string[]];
  readonly cwd?: string;
  readonly port?: number;
  readonly env?: Readonly<Record<string, string>>;
}

export function headwater(cwd: string | undefined, port: number | undefined, ...args: string[]): Command {
  return { argv: [process.execPath, CLI, ...args], cwd, port };
}

/** Runs with none of the user's settings, so that it reaches no server but ours. Gives stdout. */
export async function run({ argv: [program, ...args], cwd, port = 0, env }: Command): Promise<string> {
  const child = spawn(program, args, {
    cwd,
    stdio: ['ignore', 'pipe', 'pipe'],
    env: {
      ...{ HOME: process.env.HOME, PATH: `${dirname(process.execPath)}:/usr/bin:/bin` },
      ...{ CHECKPOINT_DISABLE: '1', DO_NOT_TRACK: '1', DBT_SEND_ANONYMOUS_USAGE_STATS: 'false' },
      ...{ MZ_HOST: '127.0.0.1', MZ_PORT: String(port), MZ_USERNAME: 'materialize', MZ_SSLMODE: 'disable' },
      ...env,
    },
  });
  let [stdout, stderr] = ['', ''];
  child.stdout.setEncoding('utf8').on('data', (text: string) => (stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text: string) => (stderr += text));
  const [code] = (await once(child, 'close')) as [number | null];
  if (code === 0) return stdout;
  throw new HeadwaterError(
    `${[program, ...args].join(' ')} exited with ${String(code)}:\n${(stdout + stderr).slice(-2000)}`,
  );
}

/** Of a Node program, in megabytes, workers included. */
export async function peakMemory(command: Command): Promise<number> {
  const report = "process.on('exit',()=>console.log('\\npeak',process.resourceUsage().maxRSS))";
  const [node, ...args] = command.argv;
  const output = await run({
    ...command,
    argv: [node, '--import', `data:text/javascript,${report}`, ...args],
  });
  return Number(/peak (\d+)\s*$/.exec(output)?.[1]) / 1024;
}
