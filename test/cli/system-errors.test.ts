import { spawnSync } from 'node:child_process';
import { existsSync, openSync } from 'node:fs';
import { headwater } from '../support/cli';
import { tempFolder } from '../support/folders';
import { CLI } from '../support/sandbox';

const PROJECT = {
  'dbt_project.yml': 'name: p\nprofile: p\n',
  'profiles.yml':
    'p: { target: dev, outputs: { dev: { type: materialize, sandbox: true, database: d, schema: s } } }',
  'models/one.sql': 'SELECT 1 AS n',
};

test('a target folder that cannot be written is named, and is no bug', async () => {
  const { code, stderr } = await headwater(tempFolder({ ...PROJECT, target: 'a file' }), ['parse']);
  expect([code, stderr]).toEqual([2, expect.stringMatching(/^Error: .*target.*\.\n$/)]);
});

(existsSync('/dev/full') ? test : test.skip)('a full disk under stdout fails the command in one line', () => {
  const { status, stderr } = spawnSync(process.execPath, [CLI, 'ls'], {
    cwd: tempFolder(PROJECT),
    stdio: ['ignore', openSync('/dev/full', 'w'), 'pipe'],
    encoding: 'utf8',
  });
  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(/^Error: Could not write: the disk is full\..*\n$/),
  ]);
});
