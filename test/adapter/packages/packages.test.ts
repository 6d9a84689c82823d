import { execFileSync } from 'node:child_process';
import { readFileSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { installPackages, installedPackages } from '../../../adapter/packages';
import { tempFolder, writeFiles } from '../../support/folders';
import { QUIET_ENV, describeWith, toolPath } from '../../support/tools';

const git = (cwd: string, ...args: string[]) =>
  execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], {
    cwd,
    stdio: 'pipe',
  });

function commit(repository: string, files: Record<string, string>) {
  writeFiles(repository, files);
  git(repository, 'add', '.');
  git(repository, 'commit', '--no-gpg-sign', '-m', 'change');
}

function repositoryOf(files: Record<string, string>) {
  const repository = tempFolder();
  git(repository, 'init', '-b', 'main');
  commit(repository, files);
  return repository;
}

const projectOf = (packages: object[], files = {}) =>
  tempFolder({ 'dbt_project.yml': 'name: app', 'packages.yml': JSON.stringify({ packages }), ...files });
const read = (...path: string[]) => readFileSync(join(...path), 'utf8');
const UTILS = { 'dbt_project.yml': 'name: utils', 'macros/m.sql': 'one' };

test('local and git packages are installed, with the packages that they need', async () => {
  const inner = repositoryOf({ 'sub/dbt_project.yml': 'name: inner' });
  const utils = repositoryOf({
    ...UTILS,
    'dependencies.yml': JSON.stringify({ packages: [{ git: inner, subdirectory: 'sub' }] }),
  });
  git(utils, 'tag', 'v1');
  commit(utils, { 'macros/m.sql': 'two' });
  const project = projectOf([{ local: 'vendor/x' }, { git: utils, revision: 'v1' }], {
    'vendor/x/dbt_project.yml': 'name: mine',
  });
  expect(() => installedPackages(project)).toThrow(
    "packages.yml:1:14: the package 'vendor/x' is not installed. Run 'headwater deps'.",
  );

  await installPackages(project);
  writeFiles(project, { 'vendor/x/new.sql': 'linked' });
  expect(installedPackages(project).map((folder) => basename(folder))).toEqual(['inner', 'mine', 'utils']);
  expect(read(project, 'dbt_packages/utils/macros/m.sql')).toBe('one');
  expect(read(project, 'dbt_packages/mine/new.sql')).toBe('linked');
});

test('the lock pins a branch until an upgrade, and a failure changes nothing', async () => {
  const utils = repositoryOf(UTILS);
  git(utils, 'branch', 'stable');
  const project = projectOf([{ git: utils, revision: 'stable' }]);
  const installed = async (options = {}) =>
    (await installPackages(project, options)) && read(project, 'dbt_packages/utils/macros/m.sql');
  await installed();
  commit(utils, { 'macros/m.sql': 'two' });
  git(utils, 'branch', '-f', 'stable');
  expect(await installed()).toBe('one');
  expect(await installed({ upgrade: true })).toBe('two');

  writeFiles(project, { 'packages.yml': `packages: [{ git: ${utils}, revision: v9 }]` });
  await expect(installed()).rejects.toThrow("has no branch, tag or commit 'v9'");
  expect(readdirSync(join(project, 'dbt_packages'))).toEqual(['utils']);
});

test('what Jinja puts in an address reaches neither the lock nor a message', async () => {
  const secret = repositoryOf(UTILS);
  const project = projectOf([{ git: '{{ address }}' }]);
  await installPackages(project, { render: () => secret });
  expect(read(project, 'package-lock.yml')).not.toContain(secret);
  const error = await installPackages(project, { render: () => `${secret}/gone` }).catch(String);
  expect(error).toContain("cannot clone '{{ address }}'");
  expect(error).not.toContain(secret);
});

test.each([
  [[{ local: 'nowhere' }], {}, "'nowhere' is not a dbt package"],
  [
    [{ local: 'x' }],
    { 'x/dbt_project.yml': 'name: ../models' },
    'must be made of letters, digits and underscores',
  ],
  [
    [{ local: 'x' }, { local: 'y' }],
    { 'x/dbt_project.yml': 'name: a', 'y/dbt_project.yml': 'name: a' },
    "are both named 'a'",
  ],
  [
    [{ local: 'x' }],
    { 'dependencies.yml': 'packages: [{ local: y }]' },
    'Keep them all in one of the two files',
  ],
  [[{ git: 'x', revision: 1.1 }], {}, "'revision' must be text"],
  [[{ url: 'x' }], {}, "a package needs one of 'local', 'git' or 'package'"],
])('%j is refused', async (packages, files, message) => {
  await expect(installPackages(projectOf(packages, files))).rejects.toThrow(message);
});

describeWith(['dbt'], "dbt's lock file", () => {
  test('pins our install too', async () => {
    const utils = repositoryOf(UTILS);
    const project = projectOf([{ local: 'x' }, { git: utils, revision: 'main' }], {
      'x/dbt_project.yml': 'name: x',
    });
    execFileSync(toolPath('dbt'), ['deps', '--no-version-check'], {
      cwd: project,
      env: { ...process.env, ...QUIET_ENV },
    });
    commit(utils, { 'macros/m.sql': 'two' });
    await installPackages(project);
    expect(read(project, 'dbt_packages/utils/macros/m.sql')).toBe('one');
  });
});
