import { lockFileForCdktf } from '../../../provider/install/lock-file';

const entry = (source, version, constraints = version) =>
  `provider "${source}" {\n  version     = "${version}"\n  constraints = "${constraints}"\n  hashes = [\n    "h1:theirs",\n  ]\n}\n`;
const outsideComments = (text) => text.replace(/\/\*[^]*?\*\//g, '');
const NULL = 'registry.terraform.io/hashicorp/null';

test('locks our provider, and leaves the choice of the others to init', () => {
  const text = lockFileForCdktf('', [{ source: 'null', version: '3.2.4' }, { source: 'acme/thing' }]);
  expect(outsideComments(text).match(/provider ".*"/g)).toEqual([
    'provider "terraform.local/headwater/materialize"',
  ]);
  expect(text).toContain(`provider "${NULL}"`);
  expect(text).toContain('provider "registry.terraform.io/acme/thing"');
});

test('keeps what init has locked, with its hashes', () => {
  const locked = entry(NULL, '3.2.4', '~> 3.2');
  const text = lockFileForCdktf(locked, [{ source: 'hashicorp/null', version: '~> 3.2' }]);
  expect(text).toContain(locked);
  expect(text).not.toContain('/*');
});

test('unlocks a provider whose exact version has changed', () => {
  const text = lockFileForCdktf(entry(NULL, '3.2.3'), [{ source: 'null', version: '3.2.4' }]);
  expect(text).not.toContain('3.2.3');
});

test("writes the same file again, also beside OpenTofu's entries and with Windows line ends", () => {
  const required = [{ source: 'null', version: '3.2.4' }];
  const tofu = entry('registry.opentofu.org/hashicorp/null', '3.2.4').replaceAll('\n', '\r\n');
  const once = lockFileForCdktf(tofu, required);
  expect(once).toContain('registry.opentofu.org');
  expect(lockFileForCdktf(once, required)).toBe(once);
});
