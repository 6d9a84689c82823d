import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { escapeIdentifier } from 'pg';
import { shellWord } from '../../core/plan/checks/consent';
import { headwater } from '../support/cli';
import { type Materialize, startMaterialize } from '../support/materialize';
import { terraformEnv } from '../support/terraform';
import { describeWith, FULL, SEED } from '../support/tools';
import { projectFolder, succeed } from './projects';

const PIECES = [
  ...'"\'`\\.,; \n\t$%*#AéßЖ中😀\u2028\ufeff',
  ...'$$ -- /* ${x} $${x} %{if} $(id) {{1}} {%raw%} {# }} <b> no 1_0 null select مرحبا'.split(' '),
  ...['\r\n', ': '],
];
const text = fc.string({ unit: fc.constantFrom(...PIECES), minLength: 1, maxLength: 6 });
const literal = (value: string) => `'${value.replaceAll("'", "''")}'`;

let sandbox: Materialize;

const CONTENTS = `
  SELECT s.name AS schema, o.name, o.type, c.name AS column, m.comment
  FROM mz_objects o JOIN mz_schemas s ON s.id = o.schema_id LEFT JOIN mz_columns c ON c.id = o.id
  LEFT JOIN mz_internal.mz_comments m ON m.id = o.id AND m.object_sub_id IS NULL
  WHERE o.id LIKE 'u%' ORDER BY 1, 2, 4`;

/** The names, comments and rows, as the server has them. */
async function contents() {
  const objects = await sandbox.query(CONTENTS);
  const rows = [];
  for (const { schema, name } of objects)
    rows.push(await sandbox.query(`SELECT * FROM ${escapeIdentifier(schema)}.${escapeIdentifier(name)}`));
  return { objects, rows };
}

const samples = fc.sample(fc.record({ name: text, column: text, value: text, comment: text }), {
  seed: SEED,
  numRuns: FULL ? 300 : 30,
  unbiased: true,
});
const schema = escapeIdentifier(`s${PIECES.join('')}s`);

beforeAll(async () => {
  sandbox = await startMaterialize();
  await sandbox.query(`CREATE SCHEMA ${schema}`);
  for (const [index, { name, column, value, comment }] of samples.entries()) {
    // dbt trims the space around a name.
    const view = `${schema}.${escapeIdentifier(`${index}${name}v`)}`;
    await sandbox.query(
      `CREATE VIEW ${view} AS SELECT ${literal(value)} AS ${escapeIdentifier(`c${column}`)}`,
    );
    await sandbox.query(`COMMENT ON VIEW ${view} IS ${literal(comment)}`);
    await sandbox.query(`CREATE VIEW ${schema}.reader${index} AS SELECT * FROM ${view}`);
  }
});
afterAll(() => sandbox?.stop());

/** Imports the server, empties it, and builds it again from the code. */
async function expectRebuilt(kind: string) {
  const before = await contents();
  const dir = projectFolder();
  const imported = await succeed(['import', '--to', kind, '--out', dir, '--url', sandbox.url, '--json']);
  expect(JSON.parse(imported.stdout).warnings).toEqual([]);
  await sandbox.query(`DROP SCHEMA ${schema} CASCADE`);
  const env = kind === 'hcl' ? terraformEnv() : {};
  const inProject = (...args: string[]) => headwater(dir, [...args, '--url', sandbox.url], { env });
  expect(await inProject('apply', '--auto-approve')).toMatchObject({ code: 0 });
  expect(await contents()).toEqual(before);
  expect(await inProject('plan', '--detailed-exitcode')).toMatchObject({ code: 0 });
}

describe('names, comments and values come back whole through', () => {
  test('Jinja and YAML', () => expectRebuilt('dbt'));
  test('TypeScript', () => expectRebuilt('cdktf'));
  describeWith(['terraform'], 'Terraform', () => test('HCL', () => expectRebuilt('hcl')));

  test('the shell', () => {
    const words = samples.flatMap(Object.values);
    const printed = execFileSync('/bin/sh', ['-c', `printf '%s\\0' ${words.map(shellWord).join(' ')}`]);
    expect(printed.toString().split('\0').slice(0, -1)).toEqual(words);
  });
});

test('text that Terraform or cdktf would change is left out of a stack, with the reason', async () => {
  await sandbox.query("CREATE VIEW decomposed AS SELECT 'e\u0301' AS letter");
  await sandbox.query("CREATE VIEW token AS SELECT '${TfToken[TOKEN.0]}' AS word");
  const args = ['--out', projectFolder(), '--only', 'materialize.public', '--url', sandbox.url, '--json'];
  expect(JSON.parse((await succeed(['import', '--to', 'cdktf', ...args])).stdout).leftOut).toEqual([
    { what: 'view materialize.public.decomposed', reason: expect.stringContaining('Unicode NFC') },
    { what: 'view materialize.public.token', reason: expect.stringContaining('cdktf token') },
  ]);
});
