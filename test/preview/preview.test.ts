import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { parseTargetUrl, withSession } from '../../core';
import { compareDumps } from '../../workflows/preview/compare/compare';
import { type Dump, dumpCatalog } from '../../workflows/preview/compare/dump';
import { renderMarkdown, renderText } from '../../workflows/preview/render';
import type { MigrationReport } from '../../workflows/preview/report';
import { headwater } from '../support/cli';
import { eventually } from '../support/eventually';
import { tempFolder } from '../support/folders';
import type { Materialize } from '../support/materialize';
import { sandboxOnly } from '../support/needs';
import { CONNECTIONS, idsByName, preview, runScript, SHOP, short, startWith } from './environments';
import { expectStaysText } from './stays-text';

const sourceIn = (report: MigrationReport, name: string) => report.sources.find((each) => each.name === name);
const namesOf = (report: MigrationReport, name: string) =>
  Object.fromEntries(
    sourceIn(report, name).names.map(({ name, before, after }) => [
      name,
      `${before.kind} ${before.id} -> ${after ? `${after.kind} ${after.id}` : 'none'}`,
    ]),
  );

describe('the shop', () => {
  const scratch = tempFolder();
  const capture = join(tempFolder(), 'before.json');
  let sandbox: Materialize, id: Record<string, string>, report: MigrationReport, sent: string[], code: number;
  beforeAll(async () => {
    sandbox = await startWith(SHOP, { max_tables: 4 });
    id = await idsByName(sandbox);
    await eventually(async () => {
      const known =
        'SELECT 1 FROM mz_internal.mz_source_statistics WHERE snapshot_committed AND id IN ($1, $2)';
      expect(await sandbox.query(known, [id.orders, id.items])).toHaveLength(2);
    });
    const from = sandbox.statements().length;
    ({ report, code } = short(
      await preview(['--url', sandbox.url, '--detailed-exitcode', '--save-capture', capture], {
        env: { TMPDIR: scratch },
      }),
    ));
    sent = sandbox.statements().slice(from);
  });
  afterAll(() => sandbox.stop());

  test('the target is only read, and the clone is gone', () => {
    expect(sent.length).toBeGreaterThan(0);
    expect(sent.filter((sql) => !/^(SELECT|SHOW) [^;]*$/.test(sql))).toEqual([]);
    expect(readdirSync(scratch)).toEqual([]);
  });

  test('a database source trades ids with its progress, and subsources become tables in place', () => {
    expect(namesOf(report, 'shop')).toEqual({
      shop: `source ${id.shop} -> source ${id.shop_progress}`,
      shop_progress: `progress ${id.shop_progress} -> view ${id.shop}`,
      items: `subsource ${id.items} -> table ${id.items}`,
      orders: `subsource ${id.orders} -> table ${id.orders}`,
    });
    expect(sourceIn(report, 'shop').ids).toEqual([
      { id: id.shop, from: 'shop', to: 'shop_progress' },
      { id: id.shop_progress, from: 'shop_progress', to: 'shop' },
    ]);
  });

  test('a Kafka source becomes a table, and its progress the source, under the names that they had', () => {
    expect(namesOf(report, 'clicks')).toEqual({
      clicks: `source ${id.clicks} -> table ${id.clicks}`,
      clicks_progress: `progress ${id.clicks_progress} -> source ${id.clicks_progress}`,
    });
    expect(sourceIn(report, 'clicks')).toMatchObject({ nameAfter: 'clicks_progress', ids: [], moved: [] });
  });

  test('webhooks and new-syntax sources are untouched', () => {
    expect(report.sources.filter(({ state }) => state === 'untouched').map(({ name }) => name)).toEqual([
      'hook',
      'modern',
    ]);
    expect(namesOf(report, 'modern').modern_items).toBe(
      `table ${id.modern_items} -> table ${id.modern_items}`,
    );
  });

  test("grants and comments on a source or its progress end up on the other, and an export's stay", () => {
    expect(
      sourceIn(report, 'shop').moved.map(({ what, value, from, to }) => [what, value, from, to]),
    ).toEqual([
      ['comment', "the shop's database", 'shop', 'shop_progress'],
      ['grant', 'SELECT to bi', 'shop', 'shop_progress'],
      ['grant', 'SELECT to monitor', 'shop_progress', 'shop'],
      ['column comment', 'lsn: how far\nit has read \\o/', 'shop_progress', 'shop'],
    ]);
  });

  test('what holds data moves from max_sources to max_tables, and a full limit is a finding', () => {
    expect(report.limits).toEqual([
      { name: 'max_sources', limit: 200, before: 4, after: 1 },
      { name: 'max_tables', limit: 4, before: 1, after: 4 },
    ]);
    expect(report.findings.map(({ code, object }) => [code, object])).toEqual([
      ['over-limit', 'max_tables'],
      ['grants-move', 'shop'],
    ]);
    expect([report.verdict, code]).toEqual(['review', 2]);
  });

  test('a reader of progress is bound to its id, and so reads the source afterwards', () => {
    const reads = (side: 'before' | 'after', name: string) =>
      report.lineage[side].find((node) => node.name === name).reads;
    expect([reads('before', 'position'), reads('after', 'position')]).toEqual([['shop_progress'], ['shop']]);
    expect([reads('before', 'paid'), reads('after', 'paid')]).toEqual([['orders'], ['orders']]);
  });

  test('a cutover is priced by its own plan', () => {
    expect(sourceIn(report, 'shop').cutover).toMatchObject({
      records: 2,
      hazards: {
        snapshot: ['items', 'orders'],
        'rebuilds-undeclared': ['paid', 'position', 'revenue'],
        rehydrates: ['revenue', 'revenue_index'],
        'sink-diverges': ['revenue_out'],
      },
    });
    expect(sourceIn(report, 'clicks').cutover).toMatchObject({ hazards: { 'drops-data': ['clicks'] } });
  });

  test('with names in the place of ids, only real differences remain, and all are expected', () => {
    const differences = (relation: string) =>
      report.relations.find((each) => each.relation.endsWith(relation)).differences;
    expect(report.relations.flatMap(({ unexpected }) => unexpected)).toEqual([]);
    expect(differences('mz_objects').filter(({ column }) => column === 'type')).toEqual([
      { row: 'clicks', column: 'type', before: 'source', after: 'table' },
      { row: 'items', column: 'type', before: 'source', after: 'table' },
      { row: 'orders', column: 'type', before: 'source', after: 'table' },
      { row: 'shop_progress', column: 'type', before: 'source', after: 'view' },
    ]);
    expect(differences('create_sql')).toContainEqual({
      row: 'shop_progress',
      column: 'columns',
      before: 'lsn mz_catalog.uint8',
      after: null,
    });
    // Both are about ids that changed hands.
    expect([...differences('mz_postgres_sources'), ...differences('mz_postgres_source_tables')]).toEqual([]);
  });

  test('text ends with the verdict, and Markdown starts with it', () => {
    const text = renderText(report);
    expect(text).toMatch(new RegExp(`\n  shop_progress +progress ${id.shop_progress} +view ${id.shop}\n`));
    expect(text).toMatch(
      /A cutover instead would run \d+ statements, read 2 upstream tables again \(2 rows\), rebuild 3/,
    );
    expect(text).toMatch(
      /\nReview the findings before migrating\. The migration rewrites 2 sources and makes 3 tables.*\n$/,
    );
    const markdown = renderMarkdown(report);
    expect(markdown).toMatch(/^## Migration preview: Review the findings/);
    expect(markdown).toContain(`| \`orders\` | subsource ${id.orders} | table ${id.orders} |`);
  });

  test('any name, role or comment stays text in every format', () => {
    expectStaysText(report, /\b(shop|clicks|bi|paid|hook|lsn|127)/g);
  });

  describe('once the server has migrated', () => {
    const dump = () => withSession(parseTargetUrl(sandbox.url), (session) => dumpCatalog(session));
    const surprises = (first: Dump, second: Dump) =>
      short(compareDumps(first, second)).flatMap(({ relation, unexpected }) =>
        unexpected.map((each) => ({ relation: relation.replace(/^.*\./, ''), ...each })),
      );
    let before: Dump, after: Dump;
    beforeAll(async () => {
      before = await dump();
      await sandbox.migrate();
      after = await dump();
    });

    test('it is as the preview said', async () => {
      const previewed = report.sources.flatMap(({ names }) =>
        names.map(({ name, after }) => [name, after.id]),
      );
      expect(await idsByName(sandbox)).toMatchObject(Object.fromEntries(previewed));
      expect(surprises(before, after)).toEqual([]);
    });

    test('an expected difference that does not come is reported', () => {
      expect(surprises(before, before)).toContainEqual({
        relation: 'mz_objects',
        row: 'orders',
        column: 'type',
        expected: 'table',
        found: 'source',
      });
    });

    test('a clause that a table loses is reported', () => {
      const stored = after.relations.get('create_sql').map((row) => ({ ...row, 'TEXT COLUMNS': null }));
      expect(
        surprises(before, { ...after, relations: new Map([...after.relations, ['create_sql', stored]]) }),
      ).toEqual([
        {
          relation: 'create_sql',
          row: 'orders',
          column: 'TEXT COLUMNS',
          expected: expect.stringContaining('state'),
          found: null,
        },
      ]);
    });

    test('planted differences are reported, and nothing else is', async () => {
      await runScript(
        sandbox,
        "REVOKE SELECT ON orders FROM bi; COMMENT ON VIEW paid IS 'other'; CREATE ROLE extra",
      );
      const privileges = {
        row: 'orders',
        column: 'privileges',
        expected: expect.stringContaining('bi=r/'),
        found: '{materialize=r/materialize}',
      };
      expect(surprises(before, await dump())).toEqual([
        { relation: 'mz_objects', ...privileges },
        { relation: 'mz_tables', ...privileges },
        expect.objectContaining({ relation: 'mz_comments', found: expect.stringContaining('other') }),
        { relation: 'mz_roles', row: 'extra', expected: null, found: expect.any(String) },
      ]);
    });

    test("repair runs the report's statements, and verify then finds only what was planted", async () => {
      const migrate = (command: string) =>
        headwater(tempFolder(), ['migrate', command, '--before', capture, '--url', sandbox.url]);
      const advised = /To put them back:\n\n(.*?)\n\n/s.exec(renderText(report))[1].replace(/^ +/gm, '');
      expect(short(await migrate('repair'))).toMatchObject({ code: 0, stdout: `${advised}\n` });
      const verified = short(await migrate('verify'));
      expect(verified).toMatchObject({
        code: 1,
        stdout: expect.stringContaining('Not verified: 4 differences'),
      });
      expect(verified.stdout).not.toContain('shop');

      const monitor = await sandbox.connect({ user: 'monitor' });
      expect((await monitor.query('SELECT lsn FROM shop_progress')).rows).toHaveLength(1);
      const comments = 'SELECT comment FROM mz_internal.mz_comments WHERE id = $1 AND object_sub_id IS NULL';
      expect(await sandbox.query(comments, [id.shop_progress])).toEqual([{ comment: "the shop's database" }]);
      expect(await sandbox.query(comments.replace('IS NULL', '= 1'), [id.shop])).toEqual([
        { comment: 'how far\nit has read \\o/' },
      ]);
    });
  });
});

sandboxOnly('to stand in for SQL Server').describe(
  'an environment with every connector, and with trouble',
  () => {
    let sandbox: Materialize, report: MigrationReport;
    beforeAll(async () => {
      sandbox = await startWith(
        `${CONNECTIONS}
       CREATE SOURCE old FROM POSTGRES CONNECTION pg (PUBLICATION 'wide') FOR TABLES (t0);
       CREATE TABLE t1 FROM SOURCE old (REFERENCE t1);
       CREATE VIEW on_t1 AS SELECT id FROM t1;
       CREATE SOURCE modern FROM POSTGRES CONNECTION pg (PUBLICATION 'wide');
       ALTER SOURCE modern ADD SUBSOURCE t2;
       CREATE SCHEMA ops;
       CREATE SOURCE apart FROM POSTGRES CONNECTION pg (PUBLICATION 'wide') FOR TABLES (t3) EXPOSE PROGRESS AS ops.lag;
       CREATE SOURCE keyed (n, PRIMARY KEY (n) NOT ENFORCED) FROM KAFKA CONNECTION broker (TOPIC 'clicks') FORMAT TEXT;
       CREATE SOURCE ticks FROM LOAD GENERATOR COUNTER (UP TO 1) EXPOSE PROGRESS AS ticks_progress;
       CREATE SOURCE auction FROM LOAD GENERATOR AUCTION (UP TO 1) FOR ALL TABLES;
       CREATE VIEW on_auction AS SELECT 1 AS one FROM auction;
       CREATE ROLE reader; CREATE ROLE etl; GRANT etl TO materialize;
       GRANT SELECT ON ops.lag TO etl;
       CREATE CONNECTION my TO MYSQL (HOST 'db.test', USER mz);
       CREATE SOURCE mysql FROM MYSQL CONNECTION my (EXCLUDE COLUMNS (public.t4.amount)) FOR TABLES (public.t4);
       CREATE MATERIALIZED VIEW gtids AS SELECT * FROM mysql_progress;
       CREATE INDEX by_transaction ON mysql_progress (transaction_id);
       CREATE CONNECTION ms TO SQL SERVER (HOST 'db.test', DATABASE shop, USER mz, PASSWORD SECRET password);
       CREATE SOURCE mssql FROM SQL SERVER CONNECTION ms FOR TABLES (public.t5) WITH (RETAIN HISTORY FOR '1h');
       ALTER SOURCE mssql OWNER TO etl;
       CREATE CONNECTION registry TO CONFLUENT SCHEMA REGISTRY (URL 'http://registry.test');
       CREATE SOURCE avro FROM KAFKA CONNECTION broker (TOPIC 'clicks', GROUP ID PREFIX 'mine')
         FORMAT AVRO USING CONFLUENT SCHEMA REGISTRY CONNECTION registry INCLUDE OFFSET WITH (RETAIN HISTORY FOR '2h');
       COMMENT ON COLUMN avro.page IS 'a path';
       CREATE SINK echo FROM avro INTO KAFKA CONNECTION broker (TOPIC 'echo') FORMAT JSON ENVELOPE DEBEZIUM;`,
        {
          enable_primary_key_not_enforced: true,
          enable_load_generator_counter: true,
          enable_logical_compaction_window: true,
        },
      );
      await sandbox.asSystem('ALTER SYSTEM SET force_source_table_syntax = true');
      // A role with no privileges is enough.
      ({ report } = short(await preview(['--url', sandbox.url.replace('materialize@', 'reader@')])));
    });
    afterAll(() => sandbox.stop());

    test('both kinds of mixed source block the migration, and the rest is previewed even so', () => {
      expect(report.verdict).toBe('blocked');
      expect(report.findings.filter(({ severity }) => severity === 'blocker')).toMatchObject([
        {
          code: 'mixed-syntax',
          object: 't1',
          message: expect.stringContaining('table is on an old-syntax source'),
          detail: expect.stringContaining('headwater migrate cutover old --new-source'),
        },
        {
          code: 'mixed-syntax',
          object: 't2',
          message: expect.stringContaining('subsource is on a new-syntax source'),
        },
      ]);
      expect(sourceIn(report, 'old')).toMatchObject({
        state: 'mixed',
        names: [{}, {}, { name: 't0', after: { kind: 'table' } }, { name: 't1', leftOut: true }],
      });
    });

    test('multi-output sources keep their names, and those that hold data take that of their progress', () => {
      const fates = ['mysql', 'mssql', 'auction', 'avro', 'ticks'].map((name) => {
        const { nameAfter, names } = sourceIn(report, name);
        return [nameAfter, ...new Set(names.map(({ after }) => after.kind))].join(' ');
      });
      expect(fates).toEqual([
        'mysql source view table',
        'mssql source view table',
        'auction source view table',
        'avro_progress table source',
        'ticks_progress table source',
      ]);
    });

    test('a source whose progress is in another schema changes its schema, which is flagged', () => {
      expect(sourceIn(report, 'apart').nameAfter).toBe('materialize.ops.apart');
      const rows = report.relations.flatMap(({ unexpected }) => unexpected.map(({ row }) => row));
      expect(rows).toContain('materialize.ops.apart');
      expect(rows.filter((row) => !/apart|lag|t3/.test(row))).toEqual([]);
      expect(report.findings).toContainEqual(expect.objectContaining({ code: 'unexpected-difference' }));
      expect(report.findings.filter(({ code }) => code === 'name-lost')).toMatchObject([
        { object: 'apart', detail: 'materialize.ops.apart' },
        { object: 'materialize.ops.lag', detail: 'lag' },
      ]);
      expect(sourceIn(report, 'apart').moved).toMatchObject([
        { restore: 'GRANT SELECT ON TABLE lag TO etl' },
      ]);
      expect(renderText(report)).toMatch(/\n {2}apart +source u\d+ +nothing has this name\n/);
    });

    test('a key or a history that is lost, and a reader whose source gains columns, are findings', () => {
      expect(report.findings.slice(-3)).toMatchObject([
        { code: 'reads-source', object: 'on_auction' },
        { code: 'loses-history', object: 'avro', detail: 'avro' },
        { code: 'loses-key', object: 'keyed' },
      ]);
    });

    test('with the flag on already, it says so, and that a cutover is still a way out', () => {
      expect(renderText(report)).toContain('force_source_table_syntax is already on');
      expect(sourceIn(report, 'old').cutover).toMatchObject({ hazards: { snapshot: ['t0', 't1'] } });
    });
  },
);
