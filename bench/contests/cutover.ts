import { withSession } from '../../core';
import type { Scratch } from '../../scripts/scratch';
import type { Result } from '../contest';
import { headwater, run, usageOf } from '../programs';
import { writeFiles } from '../projects';
import { startSandbox } from '../server';

/** The client's CPU time to plan the cutover of one source. It needs an upstream, so it has a sandbox of its own. */
export async function cutoverDryRun(scratch: Scratch, tables: number): Promise<Result> {
  const names = Array.from({ length: tables }, (_, index) => `public.t${index}`);
  const described = names
    .map((name) => `  ${name}: { columns: { id: integer not null, note: text } }\n`)
    .join('');
  const fixtures = writeFiles(scratch.folder(), {
    'upstream.yml': `version: 1\ntables:\n${described}publications:\n  everything: [${names.join(', ')}]\n`,
  });
  const target = await startSandbox(scratch, `--upstream=db.test=${fixtures}`);
  await withSession(target, async (session) => {
    // With no replica, the sandbox spends no time on snapshots.
    await session.queryText("CREATE CLUSTER idle (SIZE '25cc', REPLICATION FACTOR 0)");
    await session.queryText(
      "CREATE CONNECTION pg TO POSTGRES (HOST 'db.test', DATABASE shop, USER postgres)",
    );
    await session.queryText(
      "CREATE SOURCE shop IN CLUSTER idle FROM POSTGRES CONNECTION pg (PUBLICATION 'everything') FOR ALL TABLES",
    );
  });
  const url = `postgres://${target.user}@${target.host}:${target.port}/${target.database}`;
  const dryRun = headwater(scratch.folder(), undefined, 'migrate', 'cutover', '--dry-run', '--url', url);
  await run(dryRun);
  const { cpuSeconds, megabytes } = await usageOf(dryRun);
  return { work: '`migrate cutover --dry-run`', ours: cpuSeconds, megabytes, remark: 'CPU time' };
}
