import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { parseYaml, readText, readYaml } from '../../../adapter/files';
import { tempFolder } from '../../support/folders';
import { describeWith } from '../../support/tools';
import { agreeWithPython } from '../jinja/oracle';

const saved = (content: string | Buffer) => join(tempFolder({ 'a.yml': content }), 'a.yml');
const utf16 = (text: string) => Buffer.from(text, 'utf16le');

describeWith(['python'], 'YAML means what it means to PyYAML', () => {
  const read = (...texts: string[]) => texts.map((text) => `{{ [fromyaml(${JSON.stringify(text)})] }}`);
  agreeWithPython({
    scalars: read(
      '[yes, No, ON, off, y, n, tRue, ~, null, Null, "yes", None]',
      '[1.10, 1., .5, -.5, 1e3, 1.0e+3, 010, 09, 0x1F, 0b11, 0o7, 1_000, -0, +1, 12345678901234567890, .inf, -.inf, 1.2.3]',
      'a: 12:30\nb: 1:2:3.5\nc: 2024-01-31\nd: 2024-1-3\ne: 2024-01-31 10:00:00\nf: 2024-01-31 10:00\ng: !!str 1\nh:',
    ),
    mappings: read(
      '',
      '# only a comment',
      '---\na: 1\nb: 2\na: 3\n2: x\n0: y\non: z\n__proto__: p',
      'x: &x {a: 1, b: 2}\ny: &y {b: 3, c: 4}\nz:\n  a: 0\n  <<: [*x, *y]\nw: *x',
      'a: |\n  one\n  two\nb: >-\n  one\n  two\nc: one\n  two\nd: "x"#comment',
    ),
    'lines that are not indented': read(
      'm:\n  - d: "one\ntwo\n\n  three"\n    e: 1',
      "m:\n  d: 'one\n  two'\n  e: 1",
      "m:\n  values: [\n  'a',\n'b'\n]\n  e: {\n  k: 1\n  }",
    ),
  });
});

test('every value and key has a place', () => {
  const document = parseYaml('models:\n  - name: a\n    tags: [x,\n y]\n    name: b\n', 'a.yml');
  expect(document.placeOf(['models', 0, 'tags', 1])).toEqual({ file: 'a.yml', line: 4, column: 2 });
  expect(document.placeOf(['models', 0, 'name'])).toMatchObject({ line: 5, column: 11 });
  expect(document.keyPlaceOf(['models', 0, 'tags'])).toMatchObject({ line: 3, column: 5 });
  expect(document.placeOf(['models', 0, 'missing', 'tags'])).toMatchObject({ line: 2, column: 5 });
  expect(document.warnings).toEqual(["a.yml:5:5: 'name' is given twice, and only this one counts"]);
});

const CLEAN = 'name: café\nnote: |\n  one\n  two\n';

test.each([
  ['a byte order mark', `\ufeff${CLEAN}`],
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['CR', CLEAN.replaceAll('\n', '\r')],
  ['UTF-16', utf16(`\ufeff${CLEAN}`)],
  ['UTF-16, big end first', utf16(`\ufeff${CLEAN}`).swap16()],
])('a file saved with %s reads as the clean one', (_title, content) => {
  expect(readYaml(saved(content), 'a.yml').value).toEqual({ name: 'café', note: 'one\ntwo\n' });
});

const aliases = Array.from({ length: 9 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`);

test.each([
  [Buffer.from(CLEAN, 'latin1'), '1:10: this character is not valid UTF-8'],
  [utf16('a: 1'), 'UTF-16 without a byte order mark'],
  ['a: 1\n\0', '2:1: this is not a text file'],
  ['a:\n\tb: 1', '2:1: YAML is indented with spaces'],
  ['a:\n\u00a0\u00a0b: 1', '2:1: this line has a no-break'],
  ['a:\n  - name:\u00a0b', '2:5: this line has a no-break'],
  ['a:\u00a01\nb: 2', '1:1: this line has a no-break'],
  ['```yaml\na: 1\n```', 'Markdown fence'],
  ["a: {{ var('x') }}", '1:4: a value that starts with {{ or {% must be in quotes'],
  ["a: {{ var('x') }}_b", 'a value that starts with {{ or {% must be in quotes'],
  ['a: note: this', "1:4: this value holds ': '"],
  ['a: 1\n---\nb: 2', '2:1: a second document starts here'],
  ['a: "one\nb: 2\nc: 3', '1:4: this quote is never closed'],
  ['a: &a [*a]', '1:8: no anchor &a comes before this alias'],
  ['a: !!python/name:os.system', 'is not supported'],
  [
    ['a0: &a0 x', ...aliases].join('\n'),
    '8:9: with its aliases written out, this holds more than 2,000,000 values',
  ],
  ['['.repeat(300) + ']'.repeat(300), 'the file nests more than 200 levels deep'],
  ['['.repeat(9000) + ']'.repeat(9000), 'the file nests'],
])('bad YAML %# is refused with its place', (content, message) => {
  expect(() => readYaml(saved(content), 'a.yml')).toThrow(/^a\.yml:\d+:\d+: /);
  expect(() => readYaml(saved(content), 'a.yml')).toThrow(message);
});

test('a file that is missing, a folder or too large is refused by name', () => {
  expect(() => readText(join(tempFolder(), 'x'), 'x.sql')).toThrow(
    'x.sql: cannot be read: there is no such file',
  );
  expect(() => readText(tempFolder(), 'x.sql')).toThrow('it is not a regular file');
  const large = saved('');
  truncateSync(large, 65 * 2 ** 20);
  expect(() => readText(large, 'x.sql')).toThrow('larger than the limit of 64 MB');
});
