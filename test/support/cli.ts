import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { dirname } from 'node:path';
import { CLI } from './sandbox';

/** Runs `headwater` with nothing on the PATH but Node, and none of the tester's own settings. */
export async function headwater(cwd: string, args: string[], { env = {}, input = '' } = {}) {
  const child = spawn(process.execPath, [CLI, ...args], {
    cwd,
    env: {
      PATH: dirname(process.execPath),
      HOME: process.env.HOME,
      HEADWATER_SANDBOX_IDLE_SECONDS: '10',
      ...env,
    },
  });
  const streams = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'])
    child[name].setEncoding('utf8').on('data', (text) => (streams[name] += text));
  child.stdin.on('error', () => undefined).end(input);
  const [code] = await once(child, 'close');
  return { code, ...streams };
}
