import { withSession } from '../../core';
import type { Contest, Result } from '../contest';
import { type Command, forget, headwater, run, tool, usageOf } from '../programs';
import { cdktfProject, writeFiles } from '../projects';
import { race } from '../timing';

export async function startUp(rounds: number): Promise<Result> {
  const help = headwater(undefined, undefined, '--help');
  await run(help);
  const times = await race(rounds * 10, {
    ours: { work: help },
    theirs: { work: { argv: [process.execPath, '-e', '0'] } },
  });
  return { work: '`headwater --help`', peer: '`node -e 0`', ...times };
}

export const savedPlan: Contest = async function* ({ scratch, server, count, rounds, peers }) {
  if (!peers) return;
  const dir = cdktfProject(scratch.folder(), count, server.target.database);
  const before = (): Promise<void> => server.emptySchema();
  for (const { target, label } of server.routes) {
    await before();
    writeFiles(dir, { 'plan.sql': await run(headwater(dir, target, 'plan', '--sql', '--out', 'plan.json')) });
    const psql: Command = {
      argv: [tool('conda/bin/psql'), '-Xq', '-v', 'ON_ERROR_STOP=1', '-f', 'plan.sql'],
      cwd: dir,
      target,
    };
    const times = await race(rounds, {
      ours: { before, work: headwater(dir, target, 'apply', 'plan.json') },
      theirs: { before, work: psql },
    });
    yield { work: `Apply a saved plan${label}`, peer: '`psql`', ...times };
  }
};

export const ownPlan: Contest = async function* ({ scratch, server, count, rounds }) {
  const dir = cdktfProject(scratch.folder(), count, server.target.database);
  await run(headwater(dir, server.target, 'apply', '--auto-approve'));
  const { statements, reads } = await server.trafficOf((target) => run(headwater(dir, target, 'plan')));
  for (const { target, label } of server.routes) {
    const plan = headwater(dir, target, 'plan', '--detailed-exitcode');
    const floor = async (): Promise<void> => {
      await run({ argv: [process.execPath, '-e', '0'] });
      await withSession(target, async (session) => {
        for (const sql of statements) await session.query(sql);
      });
    };
    yield {
      work: `No-change \`headwater plan\`${label}`,
      peer: "Node and the plan's queries",
      ...(await race(rounds * 3, {
        cold: { before: forget, work: plan },
        ours: { work: plan },
        theirs: { work: floor },
      })),
      reads,
      megabytes: (await usageOf(plan)).megabytes,
    };
  }
};
