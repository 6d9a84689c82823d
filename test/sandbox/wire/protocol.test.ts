import { execFile } from 'node:child_process';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';
import fc from 'fast-check';
import { from as copyFrom, to as copyTo } from 'pg-copy-streams';
import { eventually } from '../../support/eventually';
import { startSandbox, type Sandbox } from '../../support/sandbox';
import { FULL, describeWith, toolPath, SEED } from '../../support/tools';
import {
  SYNC,
  TERMINATE,
  bind,
  converse,
  exchange,
  execute,
  frame,
  int32,
  parse,
  query,
  startup,
} from './raw-client';

const run = promisify(execFile);
const ENDLESS = 'SELECT count(*) FROM generate_series(1, 100000) a, generate_series(1, 10000000) b';

let sandbox: Sandbox;
beforeAll(
  async () => (sandbox = await startSandbox({ checkSyntax: false, args: ['--server-version', '26.24'] })),
);
afterAll(() => sandbox.stop());

const types = async (...bytes: Buffer[]) =>
  (await converse(sandbox.port, bytes)).map(({ type }) => type).join('');

describe('startup', () => {
  test('reports the version of Materialize', async () => {
    const messages = await exchange(sandbox.port, [startup(), TERMINATE]);
    const status = Object.fromEntries(
      messages.filter(({ type }) => type === 'S').map(({ text }) => text.split('\0')),
    );
    expect(status).toMatchObject({
      server_version: '9.5.0',
      mz_version: expect.stringMatching(/^v26\.24\.0 \(\w{9}\)$/),
    });
    expect(await sandbox.query('SELECT mz_version(), mz_version_num()')).toEqual([
      { mz_version: status.mz_version, mz_version_num: 2602400 },
    ]);
  });

  test('takes variables from options, and RESET goes back to them', async () => {
    const client = await sandbox.connect({ options: '--cluster=one\\ two -c search_path=A,"B"' });
    await client.query('SET cluster = other');
    await client.query('RESET cluster');
    expect((await client.query('SHOW cluster')).rows).toEqual([{ cluster: 'one two' }]);
    expect((await client.query('SHOW search_path')).rows).toEqual([{ search_path: 'a, "B"' }]);
  });

  test('a bad setting or a missing database is only a notice', async () => {
    const messages = await exchange(sandbox.port, [
      startup({ welcome_message: 'on', nope: '1', database: 'gone' }),
      TERMINATE,
    ]);
    expect(messages.filter(({ type }) => type === 'N').map(({ text }) => text)).toEqual([
      expect.stringContaining('startup setting nope not set: unrecognized configuration parameter "nope"'),
      expect.stringContaining('connected to Materialize v26.24.0'),
      expect.stringContaining('MZ006'),
    ]);
    expect(messages.at(-1)).toEqual({ type: 'Z', text: 'I' });
  });

  test('refuses SSL without a certificate', () =>
    expect(sandbox.connect({ ssl: true })).rejects.toThrow('does not support SSL'));
});

describe('the extended protocol', () => {
  test('suspends a portal at its limit', async () => {
    expect(await types(parse('SELECT generate_series(1, 3)'), bind(), execute(2), execute(2), SYNC)).toBe(
      '12DDsDCZ',
    );
  });

  test('discards messages from an error until Sync', async () => {
    expect(await types(parse('SELECT nope'), bind(), execute(), SYNC, query(''))).toBe('EZIZ');
  });

  test('commits each statement by itself', async () => {
    await sandbox.query('CREATE TABLE piped (a int)');
    await types(
      parse('INSERT INTO piped VALUES (1)'),
      bind(),
      execute(),
      parse('SELECT 1 / 0'),
      bind(),
      execute(),
      SYNC,
    );
    expect(await sandbox.query('SELECT * FROM piped')).toEqual([{ a: 1 }]);
  });

  test('takes one statement', () =>
    expect(sandbox.query('SELECT $1; SELECT 2', [1])).rejects.toThrow('cannot insert multiple commands'));

  test('keeps the statements of two clients apart, and notices a changed result', async () => {
    const [one, two] = [await sandbox.connect(), await sandbox.connect()];
    await sandbox.query('CREATE VIEW shape AS SELECT 1 AS a');
    expect((await one.query({ name: 's', text: 'SELECT * FROM shape' })).rows).toEqual([{ a: 1 }]);
    expect((await two.query({ name: 's', text: 'SELECT $1::int + 1 AS a', values: [1] })).rows).toEqual([
      { a: 2 },
    ]);
    await sandbox.query("CREATE OR REPLACE VIEW shape AS SELECT 'x' AS a");
    await expect(one.query({ name: 's', text: 'SELECT * FROM shape' })).rejects.toThrow(
      'cached plan must not change result type',
    );
  });
});

test('COPY goes in and out', async () => {
  const client = await sandbox.connect();
  await client.query('CREATE TABLE copied (a int, b text)');
  await pipeline(
    Readable.from(['1,"x,', 'y"\n2,\n']),
    client.query(copyFrom('COPY copied FROM STDIN WITH (FORMAT CSV)')),
  );
  await expect(
    pipeline(Readable.from(['3\ta\nx\tb\n']), client.query(copyFrom('COPY copied FROM STDIN'))),
  ).rejects.toThrow('invalid input');
  expect(await text(client.query(copyTo('COPY (SELECT * FROM copied ORDER BY a) TO STDOUT')))).toBe(
    '1\tx,y\n2\t\\N\n',
  );
});

describe('a slow query', () => {
  const started = (marker: string) => eventually(() => expect(sandbox.statements().join()).toContain(marker));

  test('ends on a cancel request with the right key, and its session goes on', async () => {
    const client = await sandbox.connect();
    await client.query('CREATE TEMP TABLE kept (a int)');
    await client.query('INSERT INTO kept VALUES (1)');
    const slow = client.query(`${ENDLESS} -- canceled`).catch((error) => error);
    await started('-- canceled');
    await exchange(sandbox.port, [
      frame('', int32(80877102), int32(client.processID), int32(client.secretKey)),
    ]);
    expect(await slow).toMatchObject({ code: '57014', message: 'canceling statement due to user request' });
    expect((await client.query("SELECT a FROM kept, mz_tables WHERE name = 'kept'")).rows).toEqual([
      { a: 1 },
    ]);
  });

  test('gives way to others after its statement_timeout', async () => {
    const client = await sandbox.connect({ options: '--statement_timeout=300ms' });
    const slow = client.query(`${ENDLESS} -- timed out`).catch((error) => error);
    await started('-- timed out');
    expect(await sandbox.query('SELECT 1 AS a')).toEqual([{ a: 1 }]);
    expect(await slow).toMatchObject({
      code: '57014',
      message: 'canceling statement due to statement timeout',
    });
  });
});

describe('malformed input', () => {
  test.each([
    ['an unknown message', frame('?'), 'unknown message type'],
    ['a negative length', Buffer.concat([Buffer.from('Q'), int32(-5)]), 'invalid frame length'],
    ['a message over 2 MB', Buffer.concat([Buffer.from('Q'), int32(3 << 20)]), 'frame size too big'],
    ['a string with no end', frame('Q', Buffer.from('SELECT 1')), 'not terminated'],
    ['a short Bind', frame('B', Buffer.alloc(3)), 'shorter than its content'],
    ['bytes that are not UTF-8', frame('Q', Buffer.of(0xff, 0)), 'invalid byte sequence'],
    ['a batch over 1 MB', query(`SELECT '${'x'.repeat(1_000_000)}'`), 'statement batch size cannot exceed'],
    ['an unknown statement', bind('nope'), 'prepared statement "nope" does not exist'],
  ])('%s is answered with an error', async (_, bytes, message) => {
    expect((await converse(sandbox.port, [bytes]))[0]).toEqual({
      type: 'E',
      text: expect.stringContaining(message),
    });
  });

  test('never causes an internal error, and leaves no session behind', async () => {
    const sessions = () => sandbox.query('SELECT count(*) FROM mz_internal.mz_sessions');
    const before = await sessions();
    const valid = fc.constantFrom(
      query('BEGIN'),
      query('SELECT 1; SHOW cluster'),
      parse('SELECT $1::int', 'a'),
      parse('SELECT 2'),
      bind(),
      bind('a'),
      execute(1),
      SYNC,
    );
    const noise = fc.uint8Array({ maxLength: 24 }).map((bytes) => Buffer.from(bytes));
    const framedNoise = fc
      .tuple(fc.constantFrom(...'QPBDECHSdcfp'), noise)
      .map(([type, body]) => frame(type, body));
    const damaged = fc.tuple(valid, fc.nat(), fc.nat(255)).map(([bytes, at, byte]) => {
      const body = Buffer.from(bytes.subarray(5)).map((old, index, all) =>
        index === at % all.length ? byte : old,
      );
      return frame(bytes.toString('latin1', 0, 1), Buffer.from(body));
    });
    const conversation = fc.array(fc.oneof(valid, valid, framedNoise, damaged), { maxLength: 8 });
    await fc.assert(
      fc.asyncProperty(conversation, noise, async (messages, garbage) => {
        const replies = await converse(sandbox.port, messages);
        replies.push(...(await exchange(sandbox.port, [garbage], { hangUp: true })));
        expect(replies.filter(({ text }) => /internal error|engine failed/.test(text))).toEqual([]);
      }),
      { seed: SEED, numRuns: FULL ? 5000 : 200 },
    );
    await eventually(async () => expect(await sessions()).toEqual(before));
  });
});

describeWith(['psql', 'python'], 'real clients', () => {
  const PYTHON = `
import datetime, decimal, sys, psycopg, psycopg2
old = psycopg2.connect(sys.argv[1])
for n in range(20):
    old.cursor().execute("INSERT INTO shared VALUES ('psycopg2', %s)", (n,))
    old.commit() if n % 2 else old.rollback()
with psycopg.connect(sys.argv[1], autocommit=True) as new:
    new.execute("CREATE TEMP TABLE mine (who text)")
    new.execute("INSERT INTO mine VALUES (%s)", ("psycopg",))
    for n in range(20):
        new.execute("INSERT INTO shared SELECT who, %s FROM mine", (n,))
    given = (7, decimal.Decimal("1.5"), datetime.date(2020, 1, 2), b"\\0\\xff", ["a", None], None)
    got = new.cursor(binary=True).execute("SELECT %b, %b, %b, %b, %b::text[], %b::int", given).fetchone()
    assert got == given, got
`;

  test('psql, psycopg and node-postgres work at once, past an open read transaction', async () => {
    await sandbox.query('CREATE TABLE shared (who text, n int)');
    const reader = await sandbox.connect();
    await reader.query('BEGIN');
    await reader.query('SELECT * FROM shared');

    const script = (who: string) => [
      'CREATE TEMP TABLE mine (who text)',
      `INSERT INTO mine VALUES ('${who}')`,
      ...Array.from({ length: 20 }, (_, n) => `INSERT INTO shared SELECT who, ${n} FROM mine`),
    ];
    const node = async () => {
      const client = await sandbox.connect();
      for (const sql of script('node')) await client.query(sql);
    };
    await Promise.all([
      node(),
      run(toolPath('psql'), [
        '-X',
        '-vON_ERROR_STOP=1',
        sandbox.url,
        ...script('psql').flatMap((sql) => ['-c', sql]),
      ]),
      run(toolPath('python'), ['-c', PYTHON, sandbox.url]),
    ]);

    const counts = await sandbox.query(
      'SELECT jsonb_object_agg(who, n) AS n FROM (SELECT who, count(*) AS n FROM shared GROUP BY 1)',
    );
    expect(counts).toEqual([{ n: { node: 20, psql: 20, psycopg: 20, psycopg2: 10 } }]);
    expect((await reader.query('SELECT * FROM shared')).rows).toEqual([]);
  });
});
