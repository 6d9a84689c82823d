import { chmodSync, cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { installIntoMirror, PROVIDER_SOURCE, PROVIDER_VERSION } from '../provider/install';
import type { Scratch } from '../scripts/scratch';
import { CLI, type Command, headwater, peakMemory, run, tool } from './programs';
import { cdktfProject, dbtProject, hclProject, nullProject, writeFiles } from './projects';
import { DELAY_MS, type Server } from './server';
import { race } from './timing';

export interface Arena {
  readonly scratch: Scratch;
  readonly server: Server;
  readonly count: number;
  readonly rounds: number;
  /** Whether peers run too. */
  readonly peers: boolean;
  /** The official provider's binary. */
  readonly official?: string;
}

export interface Result {
  readonly work: string;
  readonly ours?: number;
  readonly peer?: string;
  readonly theirs?: number;
  readonly megabytes?: number;
  readonly remark?: string;
}

type Contest = (arena: Arena) => AsyncGenerator<Result>;

const SLOW = `+${DELAY_MS} ms`;

const emptySchema = (server: Server): Promise<void> =>
  server.session(async (session) => {
    await session.query('DROP SCHEMA public CASCADE');
    await session.query('CREATE SCHEMA public');
  });

const countDdl = (statements: readonly string[]): number =>
  statements.filter((sql) => /^\s*(\/\*.*?\*\/\s*)?(CREATE|DROP|ALTER)\b/is.test(sql)).length;

export async function startUp(rounds: number): Promise<Result> {
  const help = headwater(undefined, undefined, '--help');
  await run(help);
  const times = await race(rounds * 10, {
    ours: { work: help },
    theirs: { work: { argv: [process.execPath, '-e', '0'] } },
  });
  return { work: '`headwater --help`', peer: '`node -e 0`', ...times };
}

const savedPlan: Contest = async function* ({ scratch, server, count, rounds, peers }) {
  if (!peers) return;
  const dir = cdktfProject(scratch.folder(), count);
  const before = (): Promise<void> => emptySchema(server);
  for (const port of [server.port, server.slowPort]) {
    await before();
    writeFiles(dir, { 'plan.sql': await run(headwater(dir, port, 'plan', '--sql', '--out', 'plan.json')) });
    const url = `postgres://materialize@127.0.0.1:${port}/materialize`;
    const psql: Command = {
      argv: [tool('conda/bin/psql'), '-Xq', '-v', 'ON_ERROR_STOP=1', '-f', 'plan.sql', url],
      cwd: dir,
    };
    const times = await race(rounds, {
      ours: { before, work: headwater(dir, port, 'apply', 'plan.json') },
      theirs: { before, work: psql },
    });
    yield { work: `Apply a saved plan${port === server.port ? '' : `, ${SLOW}`}`, peer: '`psql`', ...times };
  }
};

const terraformPlan: Contest = async function* ({ scratch, server, count, rounds, peers, official }) {
  if (!peers) return;
  const mirror = scratch.folder();
  cpSync(tool('conda/plugins/registry.terraform.io'), join(mirror, 'registry.terraform.io'), {
    recursive: true,
  });
  installIntoMirror(mirror);
  const config = `provider_installation {\n  filesystem_mirror { path = ${JSON.stringify(mirror)} }\n}\n`;
  const env = {
    TF_CLI_CONFIG_FILE: join(writeFiles(scratch.folder(), { config }), 'config'),
    HEADWATER_ENTRY: CLI,
  };
  const terraform = (cwd: string, port: number, ...args: string[]): Command => ({
    argv: [tool('conda/bin/terraform'), ...args],
    cwd,
    port,
    env,
  });
  const applied = async (dir: string): Promise<string> => {
    await run(terraform(dir, server.port, 'init'));
    await run(terraform(dir, server.port, 'apply', '-auto-approve'));
    return dir;
  };

  await emptySchema(server);
  // The official provider adopts nothing, so it builds the views.
  const theirs =
    official && (await applied(hclProject(scratch.folder(), count, mirrorOfficial(official, mirror))));
  const ours = await applied(hclProject(scratch.folder(), count, PROVIDER_SOURCE));
  const idle = await applied(nullProject(scratch.folder(), count));
  for (const port of [server.port, server.slowPort]) {
    const plan = (dir: string): { work: Command } => ({
      work: terraform(dir, port, 'plan', '-detailed-exitcode'),
    });
    const times = await race(rounds, {
      ours: plan(ours),
      idle: plan(idle),
      theirs: theirs ? plan(theirs) : undefined,
    });
    const work = `No-change \`terraform plan\`${port === server.port ? '' : `, ${SLOW}`}`;
    yield { work, ours: times.ours, peer: '`null_resource`', theirs: times.idle };
    if (theirs) yield { work, ours: times.ours, peer: 'the official provider', theirs: times.theirs };
  }
};

/** Gives the source under which Terraform then finds it. */
function mirrorOfficial(binary: string, mirror: string): string {
  const source = 'registry.terraform.io/materializeinc/materialize';
  const platform = `${process.platform}_${process.arch === 'x64' ? 'amd64' : process.arch}`;
  const copy = join(mirror, source, PROVIDER_VERSION, platform, 'terraform-provider-materialize');
  cpSync(binary, copy);
  chmodSync(copy, 0o755);
  return source;
}

const ownPlan: Contest = async function* ({ scratch, server, count, rounds }) {
  const dir = cdktfProject(scratch.folder(), count);
  await run(headwater(dir, server.port, 'apply', '--auto-approve'));
  const planOn = (port: number): Command => headwater(dir, port, 'plan', '--detailed-exitcode');
  const queries = await server.statementsDuring(() => run(planOn(server.port)));
  for (const port of [server.port, server.slowPort]) {
    const floor = async (): Promise<void> => {
      await run({ argv: [process.execPath, '-e', '0'] });
      await server.session(async (session) => {
        for (const sql of queries) await session.queryText(sql);
      }, port);
    };
    yield {
      work: `No-change \`headwater plan\`${port === server.port ? '' : `, ${SLOW}`}`,
      peer: "Node and the plan's queries",
      ...(await race(rounds * 3, { ours: { work: planOn(port) }, theirs: { work: floor } })),
      megabytes: await peakMemory(planOn(port)),
      remark: `${queries.length} queries`,
    };
  }
};

const models: Contest = async function* ({ scratch, server, count, rounds, peers }) {
  const [ourDir, theirDir] = [dbtProject(scratch.folder(), count), dbtProject(scratch.folder(), count)];
  const dbt = (port: number, command: string): Command => ({
    argv: [tool('dbt/bin/dbt'), command],
    cwd: theirDir,
    port,
  });
  const cold = (dir: string) => (): void => rmSync(join(dir, 'target'), { recursive: true, force: true });

  const compile = headwater(ourDir, server.port, 'compile');
  await run(compile);
  yield {
    work: 'Cold `compile`',
    peer: 'dbt',
    ...(await race(rounds, {
      ours: { before: cold(ourDir), work: compile },
      theirs: peers ? { before: cold(theirDir), work: dbt(server.port, 'compile') } : undefined,
    })),
    megabytes: await peakMemory(compile),
  };

  await run(headwater(ourDir, server.port, 'run'));
  for (const port of [server.port, server.slowPort]) {
    const ours = headwater(ourDir, port, 'run');
    const ddl = countDdl(await server.statementsDuring(() => run(ours)));
    const theirs = peers ? { work: dbt(port, 'run') } : undefined;
    yield {
      work: `Unchanged \`run\`${port === server.port ? '' : `, ${SLOW}`}`,
      peer: 'dbt',
      ...(await race(rounds, { ours: { work: ours }, theirs })),
      megabytes: await peakMemory(ours),
      remark: `${ddl} DDL statements`,
    };
  }
};

/** In an order in which each finds on the server what it needs, or builds it. */
export const CONTESTS = { apply: savedPlan, terraform: terraformPlan, plan: ownPlan, dbt: models };
