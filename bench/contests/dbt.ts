import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Target } from '../../core';
import type { Contest } from '../contest';
import { type Command, forget, headwater, run, tool, usageOf } from '../programs';
import { dbtProject, editDbtProject } from '../projects';
import { race } from '../timing';

export const models: Contest = async function* ({ scratch, server, count, rounds, peers }) {
  const [ourDir, theirDir] = [dbtProject(scratch.folder(), count), dbtProject(scratch.folder(), count)];
  const dbt = (target: Target, command: string): Command => ({
    argv: [tool('dbt/bin/dbt'), command],
    cwd: theirDir,
    target,
  });
  const clean = (dir: string) => (): void => {
    forget();
    rmSync(join(dir, 'target'), { recursive: true, force: true });
  };

  const compile = headwater(ourDir, server.target, 'compile');
  await run(compile);
  yield {
    work: '`compile`, with no `target/`',
    peer: 'dbt',
    ...(await race(rounds, {
      cold: { before: clean(ourDir), work: compile },
      theirs: peers ? { before: clean(theirDir), work: dbt(server.target, 'compile') } : undefined,
    })),
    megabytes: (await usageOf(compile)).megabytes,
  };

  const trafficOf = (command: string): ReturnType<typeof server.trafficOf> =>
    server.trafficOf((target) => run(headwater(ourDir, target, command)));
  await run(headwater(ourDir, server.target, 'run'));
  const { reads, ddl } = await trafficOf('run');
  for (const { target, label } of server.routes) {
    const ours = headwater(ourDir, target, 'run');
    const theirs = peers ? { work: dbt(target, 'run') } : undefined;
    const times = await race(rounds, { cold: { before: forget, work: ours }, ours: { work: ours }, theirs });
    const warm = await usageOf(ours);
    forget();
    const megabytes = Math.max(warm.megabytes, (await usageOf(ours)).megabytes);
    yield {
      work: `Unchanged \`run\`${label}`,
      peer: 'dbt',
      ...times,
      reads,
      megabytes,
      remark: `${ddl} DDL statements`,
    };
  }

  yield { work: 'No-change dbt `plan`', reads: (await trafficOf('plan')).reads };
  for (const command of ['run', 'deploy']) {
    editDbtProject(ourDir, command);
    const traffic = await trafficOf(command);
    yield { work: `\`${command}\` after an edit`, reads: traffic.reads, remark: `${traffic.leases} leases` };
  }
  // The contests that follow expect the views as they were.
  await run(headwater(dbtProject(ourDir, count), server.target, 'run'));
};
