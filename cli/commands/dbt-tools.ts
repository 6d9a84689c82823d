import type { CommandModule } from 'yargs';
import { HeadwaterError } from '../../core/errors';
import { reportFailure } from '../failure';
import { TARGET_OPTIONS } from '../options';
import { dbtCommand } from './dbt-command';
import {
  DBT_COMMON_OPTIONS,
  DBT_SELECTION_OPTIONS,
  FULL_REFRESH_OPTION,
  NODE_TYPE_OPTIONS,
  RUN_OPTIONS,
} from './dbt-options';
import { dbtReporter } from './dbt-output';

const SELECTING = { ...DBT_COMMON_OPTIONS, ...DBT_SELECTION_OPTIONS, ...NODE_TYPE_OPTIONS } as const;

const compile = dbtCommand(
  'compile',
  'Write the SQL of the models and tests of a dbt project to its target folder',
  {
    ...SELECTING,
    ...TARGET_OPTIONS,
    ...FULL_REFRESH_OPTION,
    threads: { ...RUN_OPTIONS.threads, hidden: true },
  },
  async (flags) => {
    const { compileDbt } = await import('../../workflows/dbt/inspect.js');
    const reporter = dbtReporter(flags);
    const { compiled, targetDir } = await compileDbt(flags, reporter);
    const named = flags.select?.flatMap((text) => text.split(/\s+/)) ?? [];
    for (const [node, sql] of compiled) {
      if (named.includes(node.name))
        console.log(flags.quiet ? sql : `Compiled node '${node.name}' is:\n${sql}`);
    }
    reporter.info(`Compiled ${compiled.size} of the project's nodes into ${targetDir}.`);
  },
);

const parse = dbtCommand(
  'parse',
  'Check a dbt project, and write its manifest',
  DBT_COMMON_OPTIONS,
  async (flags) => {
    const { parseDbt } = await import('../../workflows/dbt/inspect.js');
    const reporter = dbtReporter(flags);
    const types = parseDbt(flags, reporter).nodes.map(({ resourceType }) => resourceType);
    const counts = [...new Set(types)]
      .sort()
      .map((type) => `${type}: ${types.filter((other) => other === type).length}`);
    reporter.info(`The project is valid${counts.length > 0 ? ` (${counts.join(', ')})` : ''}.`);
  },
);

const list = dbtCommand(
  ['ls', 'list'],
  'List the nodes of a dbt project',
  {
    ...SELECTING,
    output: { choices: ['selector', 'name', 'path', 'json'], describe: 'What to print of each node' },
    'output-keys': { type: 'string', array: true, describe: 'The keys of --output json' },
  } as const,
  async (flags) => {
    const { listDbt } = await import('../../workflows/dbt/inspect.js');
    const outputKeys = flags.outputKeys?.flatMap((text) => text.split(/[\s,]+/));
    process.stdout.write(
      listDbt({ ...flags, outputKeys }, dbtReporter(flags, process.stderr))
        .map((line) => `${line}\n`)
        .join(''),
    );
  },
);

const deps = dbtCommand(
  'deps',
  'Install the local and git packages of a dbt project',
  {
    ...DBT_COMMON_OPTIONS,
    upgrade: { type: 'boolean', describe: 'Ignore the commits that package-lock.yml pins' },
  } as const,
  async (flags) => {
    const { installDbtPackages } = await import('../../workflows/dbt/tools.js');
    const reporter = dbtReporter(flags);
    const installed = await installDbtPackages(flags, reporter);
    for (const { name, source } of installed) reporter.info(`Installed ${name} (${source})`);
    if (installed.length === 0) reporter.info('The project lists no packages.');
  },
);

const debug = dbtCommand(
  'debug',
  "Show a dbt project's settings, and try its connection",
  { ...DBT_COMMON_OPTIONS, ...TARGET_OPTIONS },
  async (flags) => {
    const { debugDbt } = await import('../../workflows/dbt/tools.js');
    const reporter = dbtReporter(flags);
    // A check that fails is this command's result, so it ends with 1.
    await debugDbt(flags, reporter).then(() => reporter.info('All checks passed!'), reportFailure);
  },
);

const { state, defer } = DBT_SELECTION_OPTIONS;

const runOperation = dbtCommand(
  'run-operation <macro>',
  'Call a macro of a dbt project',
  {
    ...DBT_COMMON_OPTIONS,
    ...TARGET_OPTIONS,
    ...{ state, defer },
    macro: { type: 'string', demandOption: true, hidden: true },
    args: { type: 'string', requiresArg: true, describe: "The macro's arguments, as YAML: '{name: value}'" },
  } as const,
  async (flags) => {
    if (/\bdeploy_(init|await|promote|cleanup)$/.test(flags.macro)) {
      const { operateAsDeploy } = await import('./deploy-dbt.js');
      if (await operateAsDeploy(flags)) return;
    }
    const { runDbtOperation } = await import('../../workflows/dbt/tools.js');
    const failure = await runDbtOperation(flags, dbtReporter(flags));
    if (failure) reportFailure(failure);
  },
);

/** The other commands of dbt, and what to do instead. */
const ABSENT = {
  snapshot:
    'Materialize cannot take snapshots. Keep history with retain_history, or write changes to a sink.',
  source: 'Materialize has no loaded_at to check. `headwater status` shows how far each source lags.',
  docs: 'Run `dbt docs` on the same project, or set persist_docs to put descriptions into the catalog.',
  clean: 'Delete the folders target and dbt_packages.',
  clone: 'Use --defer, or `headwater sandbox clone` to rehearse on a copy of the catalog.',
  retry: 'Run the same command again: what is already built is not built again.',
  show: 'Run `headwater compile --select NAME`, and give the SQL to psql.',
};

const refusals = Object.entries(ABSENT).map(([name, advice]): CommandModule => ({
  ...dbtCommand(name, false, {}, () =>
    Promise.reject(new HeadwaterError(`headwater does not have dbt's command \`${name}\`. ${advice}`)),
  ),
  builder: (yargs) => yargs.strict(false),
}));

export const dbtToolCommands = [compile, parse, list, deps, debug, runOperation, ...refusals];
