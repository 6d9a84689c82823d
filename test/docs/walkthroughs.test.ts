// Follows each walk-through as its reader would. A `sh` block is typed in, a block with `file=` is saved, and each line
// of a `text` block must be in what the commands before it printed, with `…` for any text.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { tempFolder, writeFiles } from '../support/folders';
import { CLI } from '../support/sandbox';
import { start } from '../support/terraform';
import { ROOT } from '../support/tools';

const FOLDER = join(ROOT, 'docs/walkthroughs');

const env = {
  PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
  HOME: process.env.HOME,
  HEADWATER_SANDBOX_IDLE_SECONDS: '10',
  CLI,
};

const escaped = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replace(/ +/g, ' +');
const pattern = (line: string) =>
  new RegExp(
    line
      .split('…')
      .map((part) => escaped(part.trim()))
      .join('.*'),
  );

test.each(readdirSync(FOLDER))('%s', async (page) => {
  let cwd = tempFolder();
  let printed = '';
  const blocks = readFileSync(join(FOLDER, page), 'utf8').matchAll(/^```(\w+)(?: file=(\S+))?\n(.*?)^```/gms);
  for (const [, language, file, body] of blocks) {
    const lines = body.split('\n').filter(Boolean);
    if (file) writeFiles(cwd, { [file]: body });
    else if (language === 'text') for (const line of lines) expect(printed).toMatch(pattern(line));
    else {
      printed = '';
      for (const line of lines) {
        if (line.startsWith('cd ')) {
          cwd = join(cwd, line.slice('cd '.length));
          continue;
        }
        const script = `headwater() { node "$CLI" "$@"; }\n${line}`;
        const { code, output } = await start('/bin/sh', ['-c', script], cwd, env).done;
        const expected = Number(/# exits with (\d)/.exec(line)?.[1] ?? 0);
        if (code !== expected) throw new Error(`${line}\nexited with ${code}:\n${output}`);
        printed += output;
      }
    }
  }
  expect(printed).not.toBe('');
});

test("the README's plan is one that a walk-through checks", () => {
  const [plan] = /^```text\n.*?^```/ms.exec(readFileSync(join(ROOT, 'README.md'), 'utf8'));
  expect(readFileSync(join(FOLDER, 'new-column.md'), 'utf8')).toContain(plan);
});
