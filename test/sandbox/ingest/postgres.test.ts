import { eventually } from '../../support/eventually';
import { startPostgres, type Postgres } from '../../support/postgres';
import { startSandbox, type Sandbox } from '../../support/sandbox';
import { describeWith } from '../../support/tools';
import {
  CONNECTION,
  converges,
  failsWith,
  keepWriting,
  matches,
  publish,
  run,
  statusOf,
  values,
} from './helpers';

describeWith(['postgres'], 'a real Postgres upstream', () => {
  let postgres: Postgres;
  let sandbox: Sandbox;

  beforeAll(async () => {
    postgres = await startPostgres();
    sandbox = await startSandbox({ upstreams: { 'db.example': postgres.target } });
    await sandbox.query(CONNECTION);
  });

  afterAll(async () => {
    try {
      await sandbox?.stop();
    } finally {
      await postgres?.stop();
    }
  });

  const source = (name: string, rest = '') =>
    `CREATE SOURCE ${name}_src FROM POSTGRES CONNECTION pg (PUBLICATION '${name}') ${rest}`;
  const table = (name: string, of = name, rest = '') =>
    `CREATE TABLE ${name} FROM SOURCE ${of}_src (REFERENCE ${of}) ${rest}`;
  const slotOf = async (name: string) =>
    (
      await values(
        sandbox,
        `SELECT replication_slot FROM mz_internal.mz_postgres_sources JOIN mz_sources USING (id) WHERE name = '${name}_src'`,
      )
    )[0][0];

  test('snapshots under writes, and copies each export once through kills on both sides', async () => {
    await publish(postgres, 'busy', 5000);
    const writer = keepWriting(postgres, 'busy');
    try {
      await run(sandbox, source('busy'), table('busy'), 'SELECT count(*) FROM busy');
      await writer.some();
      await run(sandbox, table('busy_again', 'busy'), 'SELECT count(*) FROM busy_again');
      await sandbox.kill();
      await writer.some();
      await sandbox.restart();
      await writer.some();
      await postgres.crashAndRestart();
      await writer.some();
    } finally {
      await writer.stop();
    }
    await matches(sandbox, 'busy', postgres);
    await matches(sandbox, 'busy_again', postgres, 'busy');
    expect(postgres.copiesOf('busy')).toBe(2);
    await converges(sandbox, statusOf('busy_src'), [['running']]);
    await converges(sandbox, 'SELECT lsn > 0 FROM busy_src', [[true]]);
  });

  test('values arrive unchanged, by snapshot and by stream', async () => {
    const insert = (id: number) => `
      INSERT INTO kinds VALUES (${id}, '2026-01-02 03:04:05.678901+02', '{"n": 12345678901234567890}', 0.1::float8 + 0.2,
        E'\\uFEFFa\\tb\\n\\\\N', '\\x00ff', '{1,NULL}', '1 day 00:00:01', 'calm', 'hidden',
        (SELECT string_agg(md5(g::text), '') FROM generate_series(1, 2000) g))`;
    await postgres.query(`
      CREATE TYPE mood AS ENUM ('calm');
      CREATE TABLE kinds (id int PRIMARY KEY, at timestamptz, doc jsonb, f float8, t text, b bytea, a int[], i interval, m mood, secret text, big text);
      ALTER TABLE kinds REPLICA IDENTITY FULL;
      CREATE PUBLICATION kinds FOR TABLE kinds; ${insert(1)}; ${insert(2)}`);
    await sandbox.query(source('kinds'));
    await expect(sandbox.query(table('kinds'))).rejects.toThrow('referenced tables use unsupported types');
    await run(
      sandbox,
      table('kinds', 'kinds', 'WITH (TEXT COLUMNS (m), EXCLUDE COLUMNS (secret))'),
      'SELECT id FROM kinds',
    );
    // The update leaves the TOASTed column out of the new row.
    await postgres.query(`${insert(3)}; UPDATE kinds SET id = 4 WHERE id = 2`);

    await converges(sandbox, 'SELECT id FROM kinds', [[1], [3], [4]]);
    const read = `SELECT DISTINCT at = '2026-01-02 01:04:05.678901+00' AS exact, doc->>'n' AS n, f, t, b, a, i = '1 day 1s' AS i, m::text, md5(big) FROM kinds`;
    expect(await values(sandbox, read)).toEqual(await values(postgres, read));
    await expect(sandbox.query('SELECT secret FROM kinds')).rejects.toThrow('"secret" does not exist');
  });

  test('a copy that the upstream cuts short is made again, and never taken for the whole table', async () => {
    await postgres.query(`
      CREATE TABLE wide AS SELECT g AS id, repeat('x', 2000) AS filler FROM generate_series(1, 15000) g;
      ALTER TABLE wide REPLICA IDENTITY FULL;
      CREATE PUBLICATION wide FOR TABLE wide`);
    const cutting = postgres.query(`DO $$ BEGIN
      WHILE NOT EXISTS (SELECT FROM pg_stat_progress_copy WHERE tuples_processed > 1000) LOOP
        PERFORM pg_sleep(0.002), pg_stat_clear_snapshot();
      END LOOP;
      PERFORM pg_terminate_backend(pid) FROM pg_stat_progress_copy;
    END $$`);
    await run(sandbox, source('wide'), table('wide'));
    await cutting;
    const counts = 'SELECT count(*)::int4 AS n, count(DISTINCT id)::int4 AS ids FROM wide';
    expect(await values(sandbox, counts)).toEqual([[15000, 15000]]);
    expect(postgres.copiesOf('wide')).toBe(2);
  });

  test('a slow snapshot blocks its readers and stalls its siblings', async () => {
    await publish(postgres, 'slow');
    await run(sandbox, source('slow'), table('slow'), 'SELECT count(*) FROM slow');
    await sandbox.asSystem(`ALTER SYSTEM SET sandbox_snapshot_delay = 'forever'`);
    await sandbox.query(table('slow_again', 'slow'));
    await postgres.query('INSERT INTO slow VALUES (-1, 0)');
    const statistics = `
      SELECT snapshot_committed, snapshot_records_known::int4 AS known, snapshot_records_staged::int4 AS staged
      FROM mz_internal.mz_source_statistics JOIN mz_tables USING (id) WHERE name = 'slow_again'`;
    const lag = `SELECT lag >= '1s' FROM mz_internal.mz_wallclock_global_lag JOIN mz_tables ON id = object_id WHERE name = 'slow'`;
    await converges(sandbox, lag, [[true]]);
    const behind = `SELECT offset_known > offset_committed FROM mz_internal.mz_source_statistics JOIN mz_tables USING (id) WHERE name = 'slow'`;
    await converges(sandbox, behind, [[true]]);
    expect(await values(sandbox, statistics)).toEqual([[false, null, null]]);
    expect(await values(sandbox, 'SELECT count(*)::int4 FROM slow')).toEqual([[100]]);

    await sandbox.asSystem('ALTER SYSTEM RESET sandbox_snapshot_delay');
    expect(await values(sandbox, 'SELECT count(*)::int4 FROM slow_again')).toEqual([[101]]);
    await eventually(async () => expect(await values(sandbox, statistics)).toEqual([[true, 101, 101]]));
    await matches(sandbox, 'slow', postgres);
  });

  test('a source with no replica is paused, and catches up when it gets one', async () => {
    await publish(postgres, 'idle');
    await run(
      sandbox,
      `CREATE CLUSTER idle (SIZE '25cc', REPLICATION FACTOR 0)`,
      `CREATE SOURCE idle_src IN CLUSTER idle FROM POSTGRES CONNECTION pg (PUBLICATION 'idle') FOR ALL TABLES`,
    );
    expect(await values(sandbox, statusOf('idle'))).toEqual([['paused']]);
    await sandbox.query('ALTER CLUSTER idle SET (REPLICATION FACTOR 1)');
    await matches(sandbox, 'idle', postgres);
    expect(
      await sandbox.query(`
        SELECT status FROM mz_internal.mz_source_status_history JOIN mz_sources ON id = source_id
        WHERE name = 'idle' ORDER BY occurred_at`),
    ).toEqual([{ status: 'paused' }, { status: 'starting' }, { status: 'running' }]);
  });

  describe('upstream changes', () => {
    const ALTERED = /incompatible schema change: source table \w+ with oid \d+ has been altered/;
    const cases: [string, string, (string | RegExp)?][] = [
      ['add_column', 'ALTER TABLE $ ADD extra int'],
      ['add_not_null', 'ALTER TABLE $ ALTER v SET NOT NULL'],
      ['drop_excluded', 'ALTER TABLE $ DROP x'],
      ['retype_text_column', 'ALTER TABLE $ ALTER t TYPE bigint'],
      ['drop_column', 'ALTER TABLE $ DROP v', ALTERED],
      ['drop_and_add_column', 'ALTER TABLE $ DROP v, ADD v varchar(5)', ALTERED],
      ['rename_column', 'ALTER TABLE $ RENAME v TO w', ALTERED],
      ['lengthen', 'ALTER TABLE $ ALTER v TYPE varchar(9)', ALTERED],
      ['drop_not_null', 'ALTER TABLE $ ALTER n DROP NOT NULL', ALTERED],
      ['drop_key', 'ALTER TABLE $ DROP CONSTRAINT $_pkey', ALTERED],
      ['remake_key', 'ALTER TABLE $ DROP CONSTRAINT $_pkey, ADD PRIMARY KEY (id)', ALTERED],
      ['rename_table', 'ALTER TABLE $ RENAME TO $_2', ALTERED],
      ['bad_value', `UPDATE $ SET j = '"\\u0000"'`, 'failed to cast raw column'],
      ['truncated', 'TRUNCATE $', 'table was truncated'],
      ['dropped', 'DROP TABLE $', 'table was dropped'],
      ['replica_identity', 'ALTER TABLE $ REPLICA IDENTITY DEFAULT; UPDATE $ SET n = 2', 'old row missing'],
    ];

    beforeAll(async () => {
      const each = (sql: string) => cases.map(([name]) => sql.replaceAll('$', name));
      await postgres.query(
        each(`CREATE TABLE $ (id int PRIMARY KEY, n int NOT NULL, v varchar(5), t int, x int, j json);
          ALTER TABLE $ REPLICA IDENTITY FULL; INSERT INTO $ VALUES (1, 1, 'a', 1, 1);`).join('') +
          `CREATE PUBLICATION changes FOR TABLE ${each('$').join()}`,
      );
      await sandbox.query(`CREATE SOURCE changes_src FROM POSTGRES CONNECTION pg
        (PUBLICATION 'changes', TEXT COLUMNS (${each('$.t').join()}), EXCLUDE COLUMNS (${each('$.x').join()})) FOR ALL TABLES`);
      await run(sandbox, ...each('SELECT * FROM $'));
      await run(postgres, ...cases.map(([name, change]) => change.replaceAll('$', name)));
    });

    test.each(cases.filter(([, , cause]) => cause))('%s breaks that export', async (name, _, cause = '') => {
      await failsWith(sandbox, `SELECT * FROM ${name}`, cause);
      await failsWith(sandbox, `SELECT * FROM ${name}`, 'Source error: source must be dropped and recreated');
      await converges(sandbox, statusOf(name), [['stalled']]);
    });

    test.each(cases.filter(([, , cause]) => !cause).map(([name]) => name))(
      '%s does no harm',
      async (name) => {
        await postgres.query(`INSERT INTO ${name} (id, n, v, t) VALUES (2, 2, 'b', 2)`);
        await converges(sandbox, `SELECT id, n, v, t FROM ${name}`, [
          [1, 1, 'a', '1'],
          [2, 2, 'b', '2'],
        ]);
        await converges(sandbox, statusOf('changes_src'), [['running']]);
      },
    );

    test('a bad value in a snapshot breaks that export too', async () => {
      await sandbox.query('CREATE TABLE bad_again FROM SOURCE changes_src (REFERENCE bad_value)');
      await expect(sandbox.query('SELECT * FROM bad_again')).rejects.toThrow('failed to cast raw column');
    });

    test('a dropped publication breaks the whole source', async () => {
      await publish(postgres, 'unpublished');
      await run(sandbox, source('unpublished', 'FOR ALL TABLES'), 'SELECT * FROM unpublished');
      await postgres.query('DROP PUBLICATION unpublished');
      await failsWith(sandbox, 'SELECT * FROM unpublished', 'publication "unpublished" does not exist');
    });

    test('a lost slot breaks the whole source, and what was broken stays so after a restart', async () => {
      await publish(postgres, 'slotless');
      await run(sandbox, source('slotless', 'FOR ALL TABLES'), 'SELECT * FROM slotless');
      await failsWith(sandbox, 'SELECT * FROM truncated', 'table was truncated');
      const slot = await slotOf('slotless');
      await sandbox.kill();
      await eventually(() => postgres.query('SELECT pg_drop_replication_slot($1)', [slot]));
      await sandbox.restart();
      await expect(sandbox.query('SELECT * FROM truncated')).rejects.toThrow('table was truncated');
      await failsWith(sandbox, 'SELECT * FROM slotless', 'replication slot has been invalidated');
    });
  });

  test('a slot goes with its source, even if the upstream refused at the time', async () => {
    await publish(postgres, 'brief');
    await postgres.query('CREATE ROLE brief LOGIN SUPERUSER');
    await run(
      sandbox,
      `CREATE CONNECTION brief_pg TO POSTGRES (HOST 'db.example', USER brief, DATABASE postgres)`,
      `CREATE SOURCE brief_src FROM POSTGRES CONNECTION brief_pg (PUBLICATION 'brief') FOR ALL TABLES`,
      'SELECT * FROM brief',
    );
    const slot = await slotOf('brief');
    await postgres.query('ALTER ROLE brief NOLOGIN');
    await sandbox.query('DROP CONNECTION brief_pg CASCADE');
    await sandbox.kill();
    expect(await postgres.slots()).toContain(slot);
    await postgres.query('ALTER ROLE brief LOGIN');
    await sandbox.restart();
    await eventually(async () => expect(await postgres.slots()).not.toContain(slot));
  });

  test('a host that is not mapped is not dialled', async () => {
    await expect(
      sandbox.query(
        `CREATE CONNECTION direct TO POSTGRES (HOST '127.0.0.1', PORT ${postgres.port}, USER postgres, DATABASE postgres)`,
      ),
    ).rejects.toThrow('--upstream 127.0.0.1=TARGET');
  });
});
