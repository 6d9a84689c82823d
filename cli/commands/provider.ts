import { existsSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import type { Argv, CommandModule } from 'yargs';
import { HeadwaterError } from '../../core/errors';

const install: CommandModule<object, { 'project-dir': string; mirror?: string }> = {
  command: 'install',
  describe: 'Make `terraform init` find the provider, with no registry',
  builder: {
    'project-dir': {
      type: 'string',
      requiresArg: true,
      default: '.',
      describe: 'The folder that Terraform runs in',
    },
    mirror: {
      type: 'string',
      requiresArg: true,
      describe: 'Install into this filesystem mirror instead, such as ~/.terraform.d/plugins',
    },
  },
  async handler({ projectDir, mirror }) {
    const { installIntoMirror, installProvider, PROVIDER_SOURCE } =
      await import('../../provider/install/index.js');
    if (mirror === undefined && !existsSync(projectDir)) {
      throw new HeadwaterError(
        `There is no folder ${projectDir}. Give --project-dir the one that Terraform runs in.`,
      );
    }
    const folder =
      mirror === undefined ? installProvider(resolve(projectDir)) : installIntoMirror(resolve(mirror));
    console.log(
      [
        `Installed the provider in ${relative('.', folder)}. Require it, then run \`terraform init\`:`,
        '',
        '  terraform {',
        '    required_providers {',
        `      materialize = { source = "${PROVIDER_SOURCE}" }`,
        '    }',
        '  }',
      ].join('\n'),
    );
  },
};

export const providerCommand: CommandModule = {
  command: 'provider',
  describe: 'The Terraform provider',
  builder: (yargs: Argv) => yargs.command(install).demandCommand(1, 'Name a provider command.'),
  handler: () => undefined,
};
