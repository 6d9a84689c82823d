// What `npm start` runs: the shop goes from subsources to tables on a sandbox, and nothing is recreated.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createColors } from 'picocolors';
import { reportFailure } from '../../cli/failure';
import { usesColor } from '../../cli/terminal';
import { parseTargetUrl, withSession } from '../../core';
import { sharedSandboxUrl, stopSharedSandbox } from '../../workflows/project/shared-sandbox';

const DIST = join(__dirname, '..', '..');
const UPSTREAM = join('examples', 'shop', 'upstream');

const RELATIONS = `
  SELECT o.name, coalesce(s.type, o.type) AS type, o.id, p.replication_slot
  FROM mz_objects o
  LEFT JOIN mz_sources s ON s.id = o.id
  LEFT JOIN mz_internal.mz_postgres_sources p ON p.id = o.id
  WHERE o.id LIKE 'u%' AND o.type IN ('source', 'table', 'view', 'materialized-view')
  ORDER BY o.name`;
const REVENUE = 'SELECT * FROM revenue ORDER BY customer';

const { bold, dim } = createColors(usesColor());
// A project folder of its own, so that each tour starts from nothing and leaves nothing behind.
const project = mkdtempSync(join(tmpdir(), 'headwater-tour-'));

function chapter(title: string): void {
  console.log(`\n${bold(title)}`);
}

function headwater(app: string, ...args: string[]): void {
  console.log(dim(`$ headwater ${args.join(' ')}   # examples/shop/${app}.ts`));
  writeFileSync(join(project, 'cdktf.json'), JSON.stringify({ app: `node "$SHOP/${app}.js"` }));
  const env = { ...process.env, SHOP: __dirname };
  execFileSync(process.execPath, [join(DIST, 'cli', 'main.js'), ...args], {
    cwd: project,
    env,
    stdio: 'inherit',
  });
}

async function sql(statement: string, user = 'materialize'): Promise<void> {
  const url = await sharedSandboxUrl(project, { 'db.shop.example': UPSTREAM });
  const { columns, rows } = await withSession({ ...parseTargetUrl(url), user }, (session) =>
    session.queryText(statement),
  );
  if (columns.length === 0) return;
  const lines = [columns.map(({ name }) => name), ...rows.map((row) => row.map((cell) => cell ?? ''))];
  const widths = columns.map((_, index) => Math.max(...lines.map((line) => line[index]?.length ?? 0)));
  const [header = '', ...body] = lines.map((line) =>
    `  ${line.map((cell, index) => cell.padEnd(widths[index] ?? 0)).join('  ')}`.trimEnd(),
  );
  console.log(['', dim(header), ...body].join('\n'));
}

async function tour(): Promise<void> {
  cpSync(join(DIST, '..', UPSTREAM), join(project, UPSTREAM), { recursive: true });

  chapter('1. Deploy the shop as a legacy project: a source with subsources.');
  headwater('legacy', 'apply', '--auto-approve');

  chapter('2. Look at the catalog, and query some rows.');
  await sql(RELATIONS);
  await sql(REVENUE);

  chapter('3. The server migrates itself: an operator sets force_source_table_syntax and restarts it.');
  await sql('ALTER SYSTEM SET force_source_table_syntax = true', 'mz_system');
  await stopSharedSandbox(project);
  await sql(RELATIONS);

  chapter('4. Plan the project, unchanged.');
  headwater('legacy', 'plan');

  chapter('5. Rewrite it with tables, and plan again.');
  headwater('tables', 'plan');

  chapter('6. Add a table.');
  headwater('refunds', 'apply', '--auto-approve');

  chapter('7. Compare the ids, the replication slot and the rows with those of step 2.');
  await sql(RELATIONS);
  await sql(REVENUE);
  await sql('SELECT * FROM refunds');
}

void tour()
  .catch(reportFailure)
  .finally(async () => {
    await stopSharedSandbox(project);
    rmSync(project, { recursive: true, force: true, maxRetries: 10 });
  });
