import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { usesColor } from '../../cli/terminal';
import { headwater } from '../support/cli';
import { tempFolder } from '../support/folders';
import { CLI } from '../support/sandbox';

test.each([
  ['headwater mi', ['migrate']],
  ['headwater migrate cut', ['cutover']],
  ['headwater plan --det', ['--detailed-exitcode']],
])('bash completes `%s`', async (line, words) => {
  const dir = tempFolder();
  symlinkSync(CLI, join(dir, 'headwater'));
  const { stdout: script } = await headwater(dir, ['completion']);
  const complete = `${script}
    COMP_WORDS=(${line}); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1))
    "$(complete -p headwater | sed -E 's/.*-F ([^ ]+).*/\\1/')"; echo "\${COMPREPLY[@]}"`;
  const env = { PATH: `${dir}:${dirname(process.execPath)}:/usr/bin:/bin`, HOME: process.env.HOME };
  expect(execFileSync('bash', ['-c', complete], { env, encoding: 'utf8' }).trim().split(' ')).toEqual(words);
});

test.each([
  [true, {}, true],
  [false, {}, false],
  [true, { NO_COLOR: '1' }, false],
  [true, { TERM: 'dumb' }, false],
  [false, { FORCE_COLOR: '1' }, true],
  [true, { FORCE_COLOR: '1', NO_COLOR: '1' }, false],
])('on a terminal: %s, with %j, colour is %s', (isTTY, env, expected) => {
  const replaced = jest.replaceProperty(process, 'env', env);
  expect(usesColor({ isTTY })).toBe(expected);
  replaced.restore();
});
