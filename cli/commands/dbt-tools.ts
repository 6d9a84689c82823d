import type { CommandModule } from 'yargs';
import { HeadwaterError } from '../../core/errors';
import type { CompileOptions } from '../../workflows/dbt/inspect';
import type { OperationOptions } from '../../workflows/dbt/operation';
import { reportFailure } from '../failure';
import { ALLOW_OPTION, TARGET_OPTIONS, TIMEOUT_OPTION } from '../options';
import { dbtCommand } from './dbt-command';
import {
  DBT_COMMON_OPTIONS,
  DBT_SELECTION_OPTIONS,
  FULL_REFRESH_OPTION,
  NODE_TYPE_OPTIONS,
  RUN_OPTIONS,
} from './dbt-options';
import { dbtReporter } from './dbt-log';
import type { LogFlags } from './dbt-log';

const SELECTING = { ...DBT_COMMON_OPTIONS, ...DBT_SELECTION_OPTIONS, ...NODE_TYPE_OPTIONS } as const;

export async function compileNodes(
  flags: CompileOptions & LogFlags & { readonly output?: string },
): Promise<void> {
  const { compileDbt } = await import('../../workflows/dbt/inspect.js');
  const reporter = dbtReporter(flags, flags.output === 'json' ? process.stderr : process.stdout);
  const { compiled, targetDir } = await compileDbt(flags, reporter);
  const named = flags.select?.flatMap((text) => text.split(/\s+/)) ?? [];
  for (const [{ name, id }, sql] of compiled) {
    if (flags.inline === undefined && !named.includes(name)) continue;
    const asText = flags.quiet ? sql : `Compiled node '${name}' is:\n${sql}`;
    const msg = flags.output === 'json' ? JSON.stringify({ node: name, compiled: sql }, null, 2) : asText;
    dbtReporter(flags).emit({
      name: 'CompiledNode',
      level: 'info',
      msg,
      data: { node_name: name, unique_id: id, compiled: sql },
    });
  }
  reporter.info(`Compiled ${compiled.size} of the project's nodes into ${targetDir}.`);
}

const compile = dbtCommand(
  'compile',
  'Write the SQL of the models and tests of a dbt project to its target folder',
  {
    ...SELECTING,
    ...TARGET_OPTIONS,
    ...FULL_REFRESH_OPTION,
    inline: {
      type: 'string',
      requiresArg: true,
      conflicts: 'select',
      describe: 'Compile this SQL, and no node',
    },
    empty: { type: 'boolean', describe: 'Read no rows of each ref() and source()' },
    introspect: {
      type: 'boolean',
      describe: 'Let templates query the server; --no-introspect fails those that do',
    },
    output: { choices: ['text', 'json'], describe: 'How to print a node that --select names' },
    threads: { ...RUN_OPTIONS.threads, hidden: true },
  } as const,
  compileNodes,
);

const parse = dbtCommand(
  'parse',
  'Check a dbt project, and write its manifest',
  { ...DBT_COMMON_OPTIONS, threads: { ...RUN_OPTIONS.threads, hidden: true } },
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
    const { emit, isJson } = dbtReporter(flags);
    const lines = listDbt(
      { ...flags, outputKeys },
      dbtReporter(flags, isJson ? process.stdout : process.stderr),
    );
    for (const msg of lines) emit({ name: 'PrintEvent', level: 'info', msg });
  },
);

const deps = dbtCommand(
  'deps',
  'Install the packages of a dbt project',
  {
    ...DBT_COMMON_OPTIONS,
    upgrade: { type: 'boolean', describe: 'Ignore the versions and commits that package-lock.yml pins' },
    lock: { type: 'boolean', describe: 'Write package-lock.yml, and install nothing' },
  } as const,
  async (flags) => {
    const { installDbtPackages } = await import('../../workflows/dbt/tools.js');
    const reporter = dbtReporter(flags);
    const installed = await installDbtPackages(flags, reporter);
    for (const { name, source } of installed)
      reporter.info(`${flags.lock ? 'Pinned' : 'Installed'} ${name} (${source})`);
    if (installed.length === 0) reporter.info('The project lists no packages.');
  },
);

const debug = dbtCommand(
  'debug',
  "Show a dbt project's settings, and try its connection",
  { ...DBT_COMMON_OPTIONS, ...TARGET_OPTIONS, connection: { type: 'boolean', hidden: true } } as const,
  async (flags) => {
    const { debugDbt } = await import('../../workflows/dbt/tools.js');
    const reporter = dbtReporter(flags);
    // A check that fails is this command's result, so it ends with 1.
    await debugDbt(flags, reporter).then(() => reporter.info('All checks passed!'), reportFailure);
  },
);

const { state, defer } = DBT_SELECTION_OPTIONS;

export async function runOperation(flags: OperationOptions & LogFlags): Promise<void> {
  if (/\bdeploy_(init|await|promote|cleanup)$/.test(flags.macro)) {
    const { operateAsDeploy } = await import('./deploy-dbt.js');
    if (await operateAsDeploy(flags)) return;
  }
  const { runDbtOperation } = await import('../../workflows/dbt/operation.js');
  const failure = await runDbtOperation(flags, dbtReporter(flags));
  if (failure) reportFailure(failure);
}

const operation = dbtCommand(
  'run-operation <macro>',
  'Call a macro of a dbt project',
  {
    ...DBT_COMMON_OPTIONS,
    ...TARGET_OPTIONS,
    ...{ state, defer },
    ...ALLOW_OPTION,
    ...TIMEOUT_OPTION,
    threads: { ...RUN_OPTIONS.threads, hidden: true },
    macro: { type: 'string', demandOption: true, hidden: true },
    args: { type: 'string', requiresArg: true, describe: "The macro's arguments, as YAML: '{name: value}'" },
  } as const,
  runOperation,
);

/** The other commands of dbt, and what to do instead. */
const ABSENT = {
  snapshot:
    'Materialize cannot take snapshots. Keep history with retain_history, or write changes to a sink.',
  clone: 'Use --defer, or `headwater sandbox clone` to rehearse on a copy of the catalog.',
};

const refusals = Object.entries(ABSENT).map(([name, advice]): CommandModule => ({
  ...dbtCommand(name, false, {}, () =>
    Promise.reject(new HeadwaterError(`headwater does not have dbt's command \`${name}\`. ${advice}`)),
  ),
  builder: (yargs) => yargs.strict(false),
}));

export const dbtToolCommands = [compile, parse, list, deps, debug, operation, ...refusals];
