import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LeftOut } from '../../scripts/conformance/left-out';
import { parseScript } from '../../scripts/conformance/script';
import { tempFolder } from '../support/folders';
import { describeWith, ROOT } from '../support/tools';

const conformance = (...args) =>
  spawnSync(process.execPath, [join(ROOT, 'dist/scripts/conformance/main.js'), ...args], {
    encoding: 'utf8',
  });

describe('reading a script', () => {
  const script = String.raw`# a comment
$ set-regex match="a b" replacement={c d}
>[2600000<=version<2700000] SELECT 1,
  2

a b
---
"x \"y\"\n" ""
\> z
! DROP TABLE t
contains: unknown
hint:try again
`;

  test.each([
    ['as written', script],
    ['as Windows saves it', `\uFEFF${script.replaceAll('\n', '\r\n')}`],
  ])('%s', (_, text) => {
    expect(parseScript(text)).toEqual([
      {
        type: 'directive',
        line: 2,
        name: 'set-regex',
        args: { match: 'a b', replacement: '{c d}' },
        input: [],
      },
      {
        type: 'check',
        line: 3,
        versions: { min: 2600000, max: 2699999 },
        sql: 'SELECT 1,\n2',
        expected: {
          type: 'rows',
          columns: ['a', 'b'],
          rows: [
            ['x "y"\n', ''],
            ['>', 'z'],
          ],
        },
      },
      {
        type: 'check',
        line: 10,
        sql: 'DROP TABLE t',
        expected: { type: 'error', match: 'contains', text: 'unknown', hint: 'try again' },
      },
    ]);
  });

  test.each([
    ['SELECT 1', 'line 1: expected a command'],
    ['\n! SELECT 1\nunknown', 'line 2: expected contains:'],
    ['> SELECT 1\n"open', 'line 1: a quote is not closed'],
    ['>[old] SELECT 1', 'line 1: expected a guard'],
  ])('%j is refused', (text, message) => {
    expect(() => parseScript(text)).toThrow(message);
  });
});

test('what is built on another system is left out, until its name is used again', () => {
  const leftOut = new LeftOut();
  const systems = [
    "CREATE CONNECTION k TO KAFKA (BROKER '${addr}')",
    'CREATE SOURCE s FROM KAFKA CONNECTION k',
    'CREATE TABLE public.t FROM SOURCE s',
    'SELECT * FROM t',
    "SELECT 'FROM KAFKA'",
    'CREATE TABLE t (a int)',
    'SELECT * FROM t',
  ].map((sql) => leftOut.systemFor(sql));
  expect(systems).toEqual(['KAFKA', 'KAFKA', 'KAFKA', 'KAFKA', undefined, undefined, undefined]);
});

test('a folder without scripts is an error', () => {
  expect(conformance(tempFolder())).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('holds no .td files'),
  });
});

describeWith(['postgres'], 'replaying', () => {
  test('passes, failures and skips are told apart', () => {
    const folder = tempFolder();
    writeFileSync(join(folder, 'broken.td'), 'not a script');
    writeFileSync(
      join(folder, 'shop.td'),
      `$ postgres-execute connection=postgres://postgres:postgres@postgres
CREATE TABLE t (id int PRIMARY KEY, ok bool); ALTER TABLE t REPLICA IDENTITY FULL
INSERT INTO t VALUES (1, true), (2, NULL)
CREATE PUBLICATION p FOR TABLE t
> CREATE SECRET pw AS 'postgres'
> CREATE CONNECTION pg TO POSTGRES (HOST postgres, DATABASE postgres, USER postgres, PASSWORD SECRET pw)
> CREATE SOURCE s FROM POSTGRES CONNECTION pg (PUBLICATION 'p') FOR ALL TABLES
> SELECT * FROM t
id ok
-----
2 <null>
1 true
$ set-from-sql var=most
SELECT max(id)::text FROM t
$ set-regex match=u\\d+ replacement=<id>
> SELECT id, 2 FROM mz_sources WHERE name = 's'
<id> \${most}
! DROP SOURCE s
regex:still depended upon by .* "t"
> SELECT 1 UNION ALL SELECT 1
1
! SELECT 1
contains:anything
! DROP TABLE missing
exact:unknown
> SELECT \${nothing}
>[version<100] SELECT 'never run'
? EXPLAIN SELECT 1
$ postgres-connect name=elsewhere url=postgres://elsewhere.invalid
$ skip-if
SELECT true
> SELECT 'turned off'
`,
    );
    const { status, stdout } = conformance(folder, '--json', '--retry', '0.2');
    const { total, files } = JSON.parse(stdout);
    expect(files[1].misses.map((miss) => `${miss.status}: ${miss.reason}`)).toEqual([
      'fail: wrong rows',
      'fail: unexpected success',
      'fail: wrong error',
      'skip: unknown variable nothing',
      'left-out: EXPLAIN',
      'setup: postgres-connect failed',
      'skip: turned off by skip-if',
    ]);
    expect(total).toEqual({ pass: 6, fail: 3, skip: 2, leftOut: 1, percent: 54.5 });
    expect([status, files[0].error]).toEqual([1, expect.stringContaining('line 1')]);
  });
});
