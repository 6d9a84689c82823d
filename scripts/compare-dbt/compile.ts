import { execFile } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';

/** This file runs from dist/, and in tests from its source. */
const ROOT = join(__dirname, '..', '..').replace(/[\\/]dist$/, '');

export const DBT_TARGET = join('target', 'dbt');
export const OUR_TARGET = join('target', 'headwater');

/** `dbt compile`, except that it goes on after a node that fails, so that one such node does not hide the rest. */
const DBT_COMPILE = [
  'from dbt.cli.main import cli',
  'from dbt.task.compile import CompileTask',
  'CompileTask.raise_on_first_error = lambda self: False',
  'cli()',
].join('\n');

export function compileWithDbt(dir: string): Promise<string> {
  const python = join(ROOT, '.tools', 'dbt', 'bin', 'python');
  if (!existsSync(python)) throw new Error('dbt is not installed. Run scripts/install-tools.');
  return compile(
    'dbt',
    [python, '-c', DBT_COMPILE, '--no-version-check', '--log-level-file=none'],
    dir,
    DBT_TARGET,
  );
}

export function compileWithHeadwater(dir: string): Promise<string> {
  return compile('headwater', [process.execPath, join(ROOT, 'dist', 'cli', 'main.js')], dir, OUR_TARGET);
}

/** Gives what the tool printed. It may fail on some nodes, as long as it leaves a manifest. */
async function compile(
  tool: string,
  [program = '', ...args]: readonly string[],
  dir: string,
  target: string,
): Promise<string> {
  const manifest = join(dir, target, 'manifest.json');
  rmSync(manifest, { force: true });
  const env = { ...process.env, DO_NOT_TRACK: '1', DBT_SEND_ANONYMOUS_USAGE_STATS: 'false' };
  const flags = ['compile', '--quiet', '--profiles-dir', dir, '--target-path', target];
  const output = await new Promise<string>((resolve) => {
    execFile(program, [...args, ...flags], { cwd: dir, env, maxBuffer: Infinity }, (error, stdout, stderr) =>
      resolve(stdout + stderr || (error?.message ?? '')),
    );
  });
  if (!existsSync(manifest)) throw new Error(`${tool} could not parse ${dir}:\n${output}`);
  return output;
}
