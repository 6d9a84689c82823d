import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, readdirSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { create } from 'tar';
import { installPackages } from '../../../adapter/packages';
import { tempFolder, writeFiles } from '../../support/folders';
import { QUIET_ENV, describeWith, toolPath } from '../../support/tools';

/** A hub on loopback, with the two kinds of address that dbt asks for, and the tarballs. */
const listings = new Map<string, Record<string, object>>();
const tarballs = new Map<string, Buffer>();
let failures = 0;
const server = createServer(({ url }, response) => {
  const name = /^\/api\/v1\/(.*)\.json$/.exec(url)?.[1];
  const listing = listings.has(name) && { name: name.split('/')[1], versions: listings.get(name) };
  const body =
    name === 'index'
      ? JSON.stringify([...listings.keys()])
      : listing
        ? JSON.stringify(listing)
        : tarballs.get(url);
  response.writeHead(failures-- > 0 ? 503 : body ? 200 : 404).end(body);
});
let hub: string;

function publish(name: string, version: string, { packages = [], requires = [] } = {}) {
  const cwd = tempFolder({
    'root/dbt_project.yml': `name: ${name}`,
    'root/version.txt': version,
    'root/packages.yml': JSON.stringify({ packages }),
  });
  symlinkSync('..', join(cwd, 'root', 'outside'));
  const path = `/${name}-${version}.tar.gz`;
  create({ cwd, gzip: true, sync: true, file: join(cwd, 'packed') }, ['root']);
  tarballs.set(path, readFileSync(join(cwd, 'packed')));
  const release = { name, packages, require_dbt_version: requires, downloads: { tarball: hub + path } };
  listings.set(`acme/${name}`, { ...listings.get(`acme/${name}`), [version]: release });
}

beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  hub = `http://127.0.0.1:${server.address().port}`;
  for (const version of ['0.9.0', '1.2.0', '1.10.0', '1.11.0b1', '2.0.0']) publish('utils', version);
  publish('utils', '3.0.0', { requires: ['>=2.0.0'] });
  publish('dates', '1.0.0', { packages: [{ package: 'acme/utils', version: ['>=1.0.0', '<1.5.0'] }] });
});
beforeEach(() => void (process.env.DBT_PACKAGE_HUB_URL = `${hub}/`));
afterAll(() => void server.close());

const projectOf = (...packages: object[]) =>
  tempFolder({ 'dbt_project.yml': 'name: app', 'packages.yml': JSON.stringify({ packages }) });
const versionIn = (project: string, name = 'utils') =>
  readFileSync(join(project, 'dbt_packages', name, 'version.txt'), 'utf8');
const UTILS_1 = { package: 'acme/utils', version: ['>=1.0.0', '<2.0.0'] };
const DATES = { package: 'acme/dates', version: '1.0.0' };

test.each([
  ['an exact version', [{ package: 'acme/utils', version: '1.2.0' }], {}, '1.2.0'],
  ['the newest in a range', [UTILS_1], {}, '1.10.0'],
  ['a prerelease on request', [{ ...UTILS_1, install_prerelease: true }], {}, '1.11.0b1'],
  ['one that also suits a package', [UTILS_1, DATES], {}, '1.2.0'],
  ['one that allows our dbt', [{ package: 'acme/utils', version: '>=1.0.0' }], {}, '2.0.0'],
  [
    'any without that check',
    [{ package: 'acme/utils', version: '>=1.0.0' }],
    { versionCheck: false },
    '3.0.0',
  ],
])('deps takes %s', async (_title, packages, options, version) => {
  const project = projectOf(...packages);
  await installPackages(project, options);
  expect(versionIn(project)).toBe(version);
  expect(readdirSync(join(project, 'dbt_packages', 'utils'))).not.toContain('outside');
});

test('the lock pins a version until an upgrade, and a passing fault is tried again', async () => {
  publish('moving', '1.0.0');
  const project = projectOf({ package: 'acme/moving', version: '>=1.0.0' });
  await installPackages(project, { lock: true });
  expect(existsSync(join(project, 'dbt_packages', 'moving'))).toBe(false);
  publish('moving', '1.1.0');
  failures = 1;
  await installPackages(project);
  expect(versionIn(project, 'moving')).toBe('1.0.0');
  await installPackages(project, { upgrade: true });
  expect(versionIn(project, 'moving')).toBe('1.1.0');
});

test.each([
  [
    [{ package: 'acme/utils', version: '2.0.0' }, DATES],
    /suits 2.0.0 \(packages.yml:1:14\) and >=1.0.0, <1.5.0 \(dbt_packages\/dates/,
  ],
  [[{ package: 'acme/utils', version: '3.0.0' }], /need another dbt/],
  [[{ package: 'acme/utils', version: 1.2 }], /'1.2' is not a version/],
  [[{ package: 'acme/utlis', version: '1.0.0' }], /the hub has no package 'acme\/utlis'/],
  [[{ package: 'utils', version: '1.0.0' }], /not the name of a hub package/],
])('%j is refused', async (packages, message) => {
  const project = projectOf(...packages);
  await expect(installPackages(project)).rejects.toThrow(message);
  expect(readdirSync(join(project, 'dbt_packages'))).toEqual([]);
});

test('a tarball is installed from its address, and a broken one is named without its login', async () => {
  const project = projectOf({ tarball: `${hub}/utils-0.9.0.tar.gz`, name: 'utils' });
  await installPackages(project);
  expect(versionIn(project)).toBe('0.9.0');
  tarballs.set('/broken', Buffer.from('<html>'));
  const error = await installPackages(
    projectOf({ tarball: `${hub.replace('//', '//me:hush@')}/broken` }),
  ).catch(String);
  expect(error).toMatch(/cannot download .*not a sound tarball/);
  expect(error).not.toContain('hush');
});

test('without the hub, a package that is already there is used, and says so', async () => {
  const gone = createServer((request) => request.destroy());
  await once(gone.listen(0, '127.0.0.1'), 'listening');
  process.env.DBT_PACKAGE_HUB_URL = `http://127.0.0.1:${gone.address().port}`;
  const project = projectOf(UTILS_1);
  await expect(installPackages(project)).rejects.toThrow("cannot download 'acme/utils'");
  writeFiles(project, { 'dbt_packages/utils/dbt_project.yml': 'name: utils' });
  expect(await installPackages(project)).toEqual([
    { name: 'utils', source: expect.stringContaining('already there; its version is unchecked') },
  ]);
  gone.close();
});

describeWith(['dbt'], 'beside real dbt', () => {
  test('the same hub gives the same versions and the same lock', async () => {
    const [theirs, ours] = [projectOf(UTILS_1, DATES), projectOf(UTILS_1, DATES)];
    await promisify(execFile)(toolPath('dbt'), ['deps', '--lock'], {
      cwd: theirs,
      env: { ...process.env, ...QUIET_ENV },
    });
    await installPackages(ours);
    const lockOf = (project: string) => readFileSync(join(project, 'package-lock.yml'), 'utf8');
    expect(lockOf(ours)).toBe(lockOf(theirs));
  }, 120_000);
});
