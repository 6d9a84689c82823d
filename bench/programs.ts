import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Target } from '../core';
import { HeadwaterError } from '../core/errors';

export const CLI = join(__dirname, '..', 'cli', 'main.js');

const TOOLS = join(__dirname, '..', '..', '.tools');

/** The benchmark's own, so that it neither uses nor fills the user's. */
const CACHE = mkdtempSync(join(tmpdir(), 'headwater-cache-'));
process.once('exit', () => rmSync(CACHE, { recursive: true, force: true }));

/** Makes the next run a cold one: it finds nothing that an earlier one parsed or rendered. */
export function forget(): void {
  rmSync(join(CACHE, 'headwater', 'forms'), { recursive: true, force: true });
}

export function tool(path: string): string {
  if (existsSync(join(TOOLS, path))) return join(TOOLS, path);
  throw new HeadwaterError(`.tools/${path} is missing. Run scripts/install-tools.`);
}

export interface Command {
  readonly argv: readonly [string, ...string[]];
  readonly cwd?: string;
  readonly target?: Target;
  readonly env?: Readonly<Record<string, string>>;
}

export function headwater(cwd: string | undefined, target: Target | undefined, ...args: string[]): Command {
  return { argv: [process.execPath, CLI, ...args], cwd, target };
}

/** Runs with none of the user's settings, so that it reaches no server but ours. Gives stdout. */
export async function run({ argv: [program, ...args], cwd, target, env }: Command): Promise<string> {
  const child = spawn(program, args, {
    cwd,
    stdio: ['ignore', 'pipe', 'pipe'],
    env: {
      ...{
        HOME: process.env.HOME,
        XDG_CACHE_HOME: CACHE,
        PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
      },
      ...{ CHECKPOINT_DISABLE: '1', DO_NOT_TRACK: '1', DBT_SEND_ANONYMOUS_USAGE_STATS: 'false' },
      ...(target && variablesOf(target)),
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

/** The providers and the dbt profile read `MZ_*`, and psql reads `PG*`. */
function variablesOf({ host, port, user, password = '', database, ssl }: Target): Record<string, string> {
  return {
    ...{ MZ_HOST: host, MZ_PORT: String(port), MZ_USERNAME: user, MZ_PASSWORD: password },
    ...{ MZ_DATABASE: database, MZ_SSLMODE: ssl.mode },
    ...{ PGHOST: host, PGPORT: String(port), PGUSER: user, PGPASSWORD: password },
    ...{ PGDATABASE: database, PGSSLMODE: ssl.mode },
  };
}

/** The peak memory and the CPU time of a Node program, workers included. */
export async function usageOf(command: Command): Promise<{ megabytes: number; cpuSeconds: number }> {
  // It is the last to hear of the exit, so that it counts the saving of what is kept.
  const report =
    'const emit=process.emit;process.emit=function(name,...rest){const heard=emit.call(this,name,...rest);' +
    "if(name==='exit')console.log('\\n'+JSON.stringify(process.resourceUsage()));return heard}";
  const [node, ...args] = command.argv;
  const output = await run({
    ...command,
    argv: [node, '--import', `data:text/javascript,${report}`, ...args],
  });
  const usage = JSON.parse(output.trimEnd().split('\n').at(-1) ?? '') as NodeJS.ResourceUsage;
  return { megabytes: usage.maxRSS / 1024, cpuSeconds: (usage.userCPUTime + usage.systemCPUTime) / 1e6 };
}
