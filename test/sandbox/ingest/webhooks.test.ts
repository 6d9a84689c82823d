import { createHmac } from 'node:crypto';
import { startSandbox, type Sandbox } from '../../support/sandbox';
import { run, values } from './helpers';

let sandbox: Sandbox;
let base: string;

beforeAll(async () => {
  sandbox = await startSandbox();
  await sandbox.query('CREATE SOURCE "a hook" FROM WEBHOOK BODY FORMAT TEXT');
  const [{ url }] = await sandbox.query('SELECT url FROM mz_internal.mz_webhook_sources');
  base = url.replace('a%20hook', '');
});

afterAll(() => sandbox?.stop());

const post = async (name: string, body: string | Buffer, headers = {}) =>
  (await fetch(base + name, { method: 'POST', body, headers })).status;

test('a source takes text at the URL that the catalog gives', async () => {
  expect(await post('a%20hook', 'héllo')).toBe(200);
  expect(await post('a%20hook', Buffer.from([0xff]))).toBe(400);
  expect(await post('absent', '')).toBe(404);
  expect(await post('a%20hook', 'x'.repeat(6 << 20))).toBe(413);
  expect(await values(sandbox, 'SELECT * FROM "a hook"')).toEqual([['héllo']]);
});

test.each([
  ['JSON', '{"n": 1}\n[2]', [[[2]], [{ n: 1 }]]],
  ['JSON ARRAY', '[{"n": 1}, "a,b"] 3', [['a,b'], [3], [{ n: 1 }]]],
  ['BYTES', 'ab', [[Buffer.from('ab')]]],
])('a table takes %s', async (format, body, rows) => {
  const name = `as_${format.toLowerCase().replace(' ', '_')}`;
  await sandbox.query(`CREATE TABLE ${name} FROM WEBHOOK BODY FORMAT ${format}`);
  expect(await post(name, body)).toBe(200);
  expect(await values(sandbox, `SELECT * FROM ${name}`)).toEqual(rows);
});

test('a body with bad JSON adds no row at all', async () => {
  await sandbox.query('CREATE TABLE strict_json FROM WEBHOOK BODY FORMAT JSON');
  for (const body of ['{} {', '1, 2', '{} "open', '{} nope'])
    expect(await post('strict_json', body)).toBe(400);
  expect(await values(sandbox, 'SELECT * FROM strict_json')).toEqual([]);
});

test('headers are mapped and filtered', async () => {
  await sandbox.query(`CREATE SOURCE headed FROM WEBHOOK BODY FORMAT TEXT
    INCLUDE HEADER 'x-id' AS id INCLUDE HEADER 'x-absent' AS absent INCLUDE HEADERS (NOT 'authorization')`);
  expect(await post('headed', '', { 'X-Id': '7', authorization: 'hidden' })).toBe(200);
  const read = `SELECT id, absent, headers->'x-id' AS kept, headers->'authorization' AS blocked FROM headed`;
  expect(await values(sandbox, read)).toEqual([['7', null, '7', null]]);
});

test('CHECK lets in only what is signed', async () => {
  await run(
    sandbox,
    `CREATE SECRET signing AS 'key'`,
    `CREATE SOURCE signed FROM WEBHOOK BODY FORMAT TEXT CHECK (WITH (HEADERS, BODY AS payload, SECRET signing)
       constant_time_eq(decode(headers->'x-signature', 'base64'), hmac(payload, signing, 'sha256')))`,
  );
  const headers = { 'x-signature': createHmac('sha256', 'key').update('genuine').digest('base64') };
  expect(await post('signed', 'genuine', headers)).toBe(200);
  expect(await post('signed', 'altered', headers)).toBe(400);
  expect(await post('signed', 'unsigned')).toBe(400);
  expect(await values(sandbox, 'SELECT * FROM signed')).toEqual([['genuine']]);
});
