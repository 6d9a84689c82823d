import { chmodSync, cpSync } from 'node:fs';
import { join } from 'node:path';
import type { Target } from '../../core';
import { installIntoMirror, PROVIDER_SOURCE, PROVIDER_VERSION } from '../../provider/install';
import type { Contest } from '../contest';
import { CLI, type Command, forget, run, tool } from '../programs';
import { chainProject, hclProject, nullProject, writeFiles } from '../projects';
import { race } from '../timing';

const CHAIN = 20;

export const terraformPlan: Contest = async function* ({ scratch, server, count, rounds, peers, official }) {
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
  const terraform = (cwd: string, target: Target, ...args: string[]): Command => ({
    argv: [tool('conda/bin/terraform'), ...args],
    cwd,
    target,
    env,
  });
  const applied = async (dir: string, target = server.target): Promise<string> => {
    await run(terraform(dir, target, 'init'));
    await run(terraform(dir, target, 'apply', '-auto-approve'));
    return dir;
  };

  await server.emptySchema();
  const chain = chainProject(scratch.folder(), CHAIN, PROVIDER_SOURCE);
  const built = await server.trafficOf((target) => applied(chain, target));
  yield {
    work: `\`terraform apply\` of ${CHAIN} views in a chain`,
    reads: built.reads,
    remark: `${built.leases} leases`,
  };

  await server.emptySchema();
  // The official provider adopts nothing, so it builds the views.
  const theirs =
    official && (await applied(hclProject(scratch.folder(), count, mirrorOfficial(official, mirror))));
  const ours = await applied(hclProject(scratch.folder(), count, PROVIDER_SOURCE));
  const idle = await applied(nullProject(scratch.folder(), count));
  const { reads } = await server.trafficOf((target) => run(terraform(ours, target, 'plan')));
  for (const { target, label } of server.routes) {
    const plan = (dir: string): { work: Command } => ({
      work: terraform(dir, target, 'plan', '-detailed-exitcode'),
    });
    const times = await race(rounds, {
      cold: { before: forget, ...plan(ours) },
      ours: plan(ours),
      idle: plan(idle),
      theirs: theirs ? plan(theirs) : undefined,
    });
    const row = { work: `No-change \`terraform plan\`${label}`, cold: times.cold, ours: times.ours, reads };
    yield { ...row, peer: '`null_resource`', theirs: times.idle };
    if (theirs) yield { ...row, peer: 'the official provider', theirs: times.theirs };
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
