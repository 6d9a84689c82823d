import { readFileSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Client } from 'pg';
import { stopSharedSandbox } from '../../workflows/project/shared-sandbox';
import { eventually } from '../support/eventually';
import { ROOT } from '../support/tools';
import { projectFolder, succeed } from './projects';

let cwd: string;
afterEach(() => stopSharedSandbox(cwd));

test.each([
  ['cdktf', ['apply', '--auto-approve']],
  ['dbt', ['build']],
])('a new %s project runs on its sandbox as it is', async (kind, command) => {
  cwd = projectFolder('My Shop');
  const { stdout } = await succeed(['init', kind, '--project-dir', cwd]);
  expect(stdout).toContain(`Next:\n  cd '${cwd}'\n  headwater ${command[0]}\n`);
  if (kind === 'cdktf') {
    const { dependencies } = JSON.parse(readFileSync(join(cwd, 'package.json'), 'utf8'));
    expect(resolve(cwd, dependencies.headwater.replace('file:', ''))).toBe(realpathSync(ROOT));
  }

  await succeed(command, { cwd });
  const { stderr } = await succeed(['plan', '--detailed-exitcode'], { cwd });
  const client = new Client(/postgres:\S+/.exec(stderr)![0]);
  await client.connect();
  await eventually(async () => {
    expect((await client.query('SELECT customer, amount::int FROM revenue ORDER BY 1')).rows).toEqual([
      { customer: 'Corner Bakery', amount: 25 },
      { customer: 'Harbour Cafe', amount: 42 },
    ]);
  }).finally(() => client.end());
});
