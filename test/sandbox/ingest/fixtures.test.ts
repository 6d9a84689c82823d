import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempFolder, writeFiles } from '../../support/folders';
import { startSandbox, type Sandbox } from '../../support/sandbox';
import { converges, failsWith, run, statusOf, values } from './helpers';

let sandbox: Sandbox;
const folders = { pg: tempFolder(), my: tempFolder(), ms: tempFolder(), broker: tempFolder() };

beforeAll(async () => {
  sandbox = await startSandbox({ upstreams: { ...folders, registry: folders.broker } });
  await run(
    sandbox,
    `CREATE SECRET pw AS 'pw'`,
    `CREATE CONNECTION pg TO POSTGRES (HOST 'pg', USER u, DATABASE shop)`,
    `CREATE CONNECTION my TO MYSQL (HOST 'my', USER u)`,
    `CREATE CONNECTION ms TO SQL SERVER (HOST 'ms', USER u, PASSWORD SECRET pw, DATABASE shop)`,
    `CREATE CONNECTION k TO KAFKA (BROKERS ('other:9092', 'broker:9092'), SECURITY PROTOCOL PLAINTEXT)`,
    `CREATE CONNECTION csr TO CONFLUENT SCHEMA REGISTRY (URL 'http://registry:8081')`,
  );
});

afterAll(() => sandbox?.stop());

describe.each([
  { host: 'pg', from: `POSTGRES CONNECTION pg (PUBLICATION 'any')`, text: 'text', progress: 'lsn' },
  { host: 'my', from: 'MYSQL CONNECTION my', text: 'longtext', progress: 'transaction_id' },
  { host: 'ms', from: 'SQL SERVER CONNECTION ms', text: 'nvarchar(max)', progress: 'lsn' },
] as const)('fixtures for $from', ({ host, from, text, progress }) => {
  const folder = folders[host];
  const manifest = (columns: string) => ({
    'upstream.yml': `tables:\n  s.t: { columns: { id: int, ${columns} }, primary_key: [id] }`,
  });
  const csv = (content: string) => writeFiles(folder, { 'tables/s.t.csv': content });
  const read = `SELECT * FROM ${host}_t`;

  test('follow the file as rows are appended, edited and removed', async () => {
    writeFiles(folder, manifest(`note: "${text}"`));
    csv('id,note\n1,\n2,""\n');
    await run(
      sandbox,
      `CREATE SOURCE ${host}_src FROM ${from}`,
      `CREATE TABLE ${host}_t FROM SOURCE ${host}_src (REFERENCE s.t)`,
    );
    expect(await values(sandbox, read)).toEqual([
      [1, null],
      [2, ''],
    ]);
    expect(await values(sandbox, `SELECT ${progress} IS NOT NULL FROM ${host}_src`)).toEqual([[true]]);
    appendFileSync(join(folder, 'tables/s.t.csv'), '3,"a,b"\n');
    await converges(sandbox, read, [
      [1, null],
      [2, ''],
      [3, 'a,b'],
    ]);
    csv('id,note\n1,x\n');
    await converges(sandbox, read, [[1, 'x']]);
  });

  test('name the line of a bad value, and recover when it is mended', async () => {
    csv('id,note\n1,x\ntwo,y\n');
    await failsWith(sandbox, read, /s\.t\.csv:3: .*"two"/);
    await converges(sandbox, statusOf(`${host}_t`), [['stalled']]);
    csv('id,note\n1,x\n2,y\n');
    await converges(sandbox, read, [
      [1, 'x'],
      [2, 'y'],
    ]);
    await converges(sandbox, statusOf(`${host}_t`), [['running']]);
  });

  test('show a new column to new exports only, and break those that lose one', async () => {
    writeFiles(folder, manifest(`note: "${text}", n: int`));
    csv('id,note,n\n1,x,7\n');
    await sandbox.query(
      `CREATE TABLE ${host}_v2 FROM SOURCE ${host}_src (REFERENCE s.t) WITH (EXCLUDE COLUMNS (note))`,
    );
    await converges(sandbox, read, [[1, 'x']]);
    writeFiles(folder, manifest('n: int'));
    csv('id,n\n1,8\n');
    await failsWith(sandbox, read, /incompatible schema change/i);
    await converges(sandbox, `SELECT * FROM ${host}_v2`, [[1, 8]]);
  });
});

describe('fixtures for Kafka', () => {
  const lines = (...messages: object[]) => messages.map((message) => `${JSON.stringify(message)}\n`).join('');
  const record = (name: string, fields: Record<string, unknown>) => ({
    type: 'record',
    name,
    fields: Object.entries(fields).map(([field, type]) => ({ name: field, type })),
  });
  const REGISTRY = 'USING CONFLUENT SCHEMA REGISTRY CONNECTION csr';

  const cases = [
    {
      topic: 'json',
      clauses: 'FORMAT JSON',
      messages: '{"value": {"n": 12345678901234567890}}\n{"value": null}\n',
      select: `data->>'n'`,
      rows: [['12345678901234567890']],
    },
    {
      topic: 'bytes',
      clauses: 'FORMAT BYTES',
      messages: lines({ value_base64: 'AP8=' }),
      rows: [[Buffer.from([0, 255])]],
    },
    {
      topic: 'csv',
      clauses: `FORMAT CSV WITH 2 COLUMNS DELIMITED BY ';'`,
      messages: lines({ value: 'a;"b;c"' }),
      select: 'column1, column2',
      rows: [['a', 'b;c']],
    },
    {
      topic: 'regex',
      clauses: `FORMAT REGEX '(?P<verb>[A-Z(]+) (?:/)(\\w+)'`,
      messages: lines({ value: 'GET /home' }, { value: 'noise' }),
      select: 'verb, column2',
      rows: [['GET', 'home']],
    },
    {
      topic: 'includes',
      clauses: `KEY FORMAT TEXT VALUE FORMAT TEXT INCLUDE KEY AS k, PARTITION, OFFSET, TIMESTAMP AS at, HEADER 'h' AS h`,
      messages: lines(
        { value: 'a' },
        { key: 'k', value: 'b', timestamp: '2026-01-02T03:04:05', headers: { h: 'x' } },
      ),
      select: 'k, text, partition, "offset"::int4, at::text, h',
      rows: [
        ['k', 'b', 0, 1, '2026-01-02 03:04:05', 'x'],
        [null, 'a', 0, 0, '1970-01-01 00:00:00', null],
      ],
    },
    {
      topic: 'json_keys',
      clauses: 'KEY FORMAT JSON VALUE FORMAT JSON ENVELOPE UPSERT',
      messages: lines({ key: { a: 1, b: 2 }, value: 'not json' }, { key: { b: 2, a: 1 }, value: 2 }),
      rows: [[{ a: 1, b: 2 }, 2]],
    },
    {
      topic: 'avro',
      clauses: `FORMAT AVRO ${REGISTRY} ENVELOPE UPSERT`,
      subjects: {
        'key.avsc': record('key', { id: 'int' }),
        'value.avsc': record('value', {
          at: { type: 'long', logicalType: 'timestamp-micros' },
          u: ['null', 'int', 'string'],
        }),
      },
      messages: lines({ key: { id: 1 }, value: { at: 1_000_001, u: "it's" } }),
      select: 'id, at::text, u1, u2',
      rows: [[1, '1970-01-01 00:00:01.000001', null, "it's"]],
    },
    {
      topic: 'debezium',
      clauses: `FORMAT AVRO ${REGISTRY} ENVELOPE DEBEZIUM`,
      subjects: {
        'key.avsc': record('key', { id: 'int' }),
        'value.avsc': record('change', {
          before: ['null', record('row', { id: 'int', v: 'string' })],
          after: ['null', 'row'],
        }),
      },
      messages: lines(
        { key: { id: 1 }, value: { after: { id: 1, v: 'old' } } },
        { key: { id: 2 }, value: { after: { id: 2, v: 'gone' } } },
        { key: { id: 1 }, value: { after: { id: 1, v: 'new' } } },
        { key: { id: 2 }, value: { before: { id: 2, v: 'gone' }, after: null } },
      ),
      rows: [[1, 'new']],
    },
    {
      topic: 'protobuf',
      clauses: `FORMAT PROTOBUF ${REGISTRY}`,
      subjects: {
        'value.proto':
          'syntax = "proto3"; package p; enum E { A = 0; } message M { int32 user_id = 1; string s = 2; E e = 3; }',
      },
      messages: lines({ value: { user_id: 7 } }),
      select: 'user_id, s, e',
      rows: [[7, '', 'A']],
    },
  ];

  test.each(cases)('$clauses', async ({ topic, clauses, messages, subjects = {}, select = '*', rows }) => {
    writeFiles(folders.broker, { [`topics/${topic}.jsonl`]: messages });
    for (const [name, schema] of Object.entries(subjects)) {
      writeFiles(folders.broker, {
        [`subjects/${topic}-${name}`]: typeof schema === 'string' ? schema : JSON.stringify(schema),
      });
    }
    await sandbox.query(`CREATE SOURCE k_${topic} FROM KAFKA CONNECTION k (TOPIC '${topic}') ${clauses}`);
    expect(await values(sandbox, `SELECT ${select} FROM k_${topic}`)).toEqual(rows);
  });

  test('several tables read one topic from its start offsets, each in its own way', async () => {
    writeFiles(folders.broker, {
      'upstream.yml': 'topics: { web: { partitions: 2 } }',
      'topics/web.jsonl': lines(
        { key: 'z', value: 'skipped' },
        { key: 'a', value: '1', timestamp: 5000 },
        { key: 'b', value: '2', partition: 1 },
      ),
    });
    await run(
      sandbox,
      `CREATE SOURCE web FROM KAFKA CONNECTION k (TOPIC 'web', START OFFSET (1, 0))`,
      'CREATE TABLE web_log FROM SOURCE web FORMAT TEXT',
      'CREATE TABLE web_now FROM SOURCE web KEY FORMAT TEXT VALUE FORMAT TEXT ENVELOPE UPSERT',
      `CREATE SOURCE web_late FROM KAFKA CONNECTION k (TOPIC 'web', START TIMESTAMP 4000) FORMAT TEXT`,
    );
    expect(await values(sandbox, 'SELECT * FROM web_late')).toEqual([['1']]);
    appendFileSync(
      join(folders.broker, 'topics/web.jsonl'),
      lines({ key: 'a', value: '3' }, { key: 'b', value: null, partition: 1 }),
    );
    await converges(sandbox, 'SELECT * FROM web_log', [['1'], ['2'], ['3']]);
    await converges(sandbox, 'SELECT * FROM web_now', [['a', '3']]);
    await converges(sandbox, 'SELECT "offset"::int4 FROM web', [[0], [2], [3]]);
  });

  test('a message that does not decode fails reads, by its line', async () => {
    writeFiles(folders.broker, { 'topics/bad.jsonl': lines({ value: 1 }, { value: '{' }) });
    await sandbox.query(`CREATE SOURCE bad FROM KAFKA CONNECTION k (TOPIC 'bad') FORMAT JSON`);
    await expect(sandbox.query('SELECT * FROM bad')).rejects.toThrow(
      /Decode error: .*bad\.jsonl:2: Failed to decode JSON/,
    );
  });

  test('a topic that is not there is refused', async () => {
    await expect(
      sandbox.query(`CREATE SOURCE none FROM KAFKA CONNECTION k (TOPIC 'absent')`),
    ).rejects.toThrow('Topic does not exist');
  });
});
