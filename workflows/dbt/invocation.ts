import { WarningPolicy, parseMapping, readProjectFlags, startInvocation } from '../../adapter';
import type { Invocation, ProjectChoice, Reporter, SelectionChoice } from '../../adapter';
import { HeadwaterError } from '../../core';

/** dbt's flags that say which project is meant, and which part of it. */
export interface DbtOptions extends ProjectChoice, SelectionChoice {
  readonly vars?: string;
  readonly targetPath?: string;
  readonly state?: string;
  readonly defer?: boolean;
  readonly deferState?: string;
  readonly favorState?: boolean;
  readonly resourceType?: readonly string[];
  readonly excludeResourceType?: readonly string[];
  /** The ids of the nodes to work on, in place of a selection. */
  readonly nodeIds?: ReadonlySet<string>;
  readonly fullRefresh?: boolean;
  readonly empty?: boolean;
  readonly storeFailures?: boolean;
  readonly failFast?: boolean;
  /** What warns while the project is loaded, in a template or in a test, fails instead. */
  readonly warnError?: boolean;
  /** Which warnings fail and which are silent, as YAML. */
  readonly warnErrorOptions?: string;
  /** Whether manifest.json and run_results.json are written. */
  readonly writeJson?: boolean;
}

/** Fills in what the command line leaves open from `flags:` in dbt_project.yml. */
export function withProjectFlags(options: DbtOptions): DbtOptions {
  const flags = readProjectFlags(options.projectDir);
  return {
    ...options,
    failFast: options.failFast ?? flags.fail_fast,
    warnError: options.warnError ?? flags.warn_error,
    writeJson: options.writeJson ?? flags.write_json,
    indirectSelection: options.indirectSelection ?? flags.indirect_selection,
    warnErrorOptions: options.warnErrorOptions ?? JSON.stringify(flags.warn_error_options ?? {}),
  };
}

export function policyOf(options: DbtOptions): WarningPolicy {
  return new WarningPolicy(options.warnError, options.warnErrorOptions);
}

export function invocationOf(command: string, options: DbtOptions, reporter: Reporter): Invocation {
  const { fullRefresh = false, storeFailures = false } = options;
  const vars = parseMapping('--vars', options.vars);
  const policy = policyOf(options);
  // A template is rendered more than once, and says the same each time.
  const said = new Set<string>();
  const warn = (message: string, name?: string): void => {
    const verdict = policy.verdictOn(name);
    // A warning that dbt lacks must not stop a job that passes with dbt.
    if (verdict === 'error' && name !== undefined)
      throw new HeadwaterError(`${message} (the warning ${name} is set to be an error)`);
    if (verdict !== 'silence' && !said.has(message)) reporter.warn(message, name);
    said.add(message);
  };
  return startInvocation({
    command,
    vars,
    args: { ...argsOf(command, options), vars, warn_error_options: policy.options },
    fullRefresh,
    empty: options.empty,
    storeFailures,
    reporter: { ...reporter, warn },
  });
}

/** The flags that templates and run_results.json are told of, with their defaults. A server's address is none of them. */
const RECORDED = {
  ...{
    select: [],
    exclude: [],
    selector: undefined,
    resourceType: [],
    excludeResourceType: [],
    indirectSelection: 'eager',
  },
  ...{ state: undefined, defer: false, deferState: undefined, favorState: false },
  ...{
    fullRefresh: false,
    empty: false,
    storeFailures: false,
    failFast: false,
    threads: undefined,
    warnError: undefined,
  },
  ...{
    projectDir: undefined,
    profilesDir: undefined,
    profile: undefined,
    target: undefined,
    targetPath: undefined,
  },
  ...{
    writeJson: true,
    quiet: false,
    debug: false,
    print: true,
    useColors: true,
    introspect: true,
    macro: undefined,
  },
  ...{
    logFormat: 'default',
    logLevel: 'info',
    logPath: undefined,
    logFormatFile: 'debug',
    logLevelFile: 'debug',
  },
};

/** dbt's switches for parts of itself that have no counterpart here. */
const OFF =
  `cache_selected_only log_cache_events macro_debugging partial_parse partial_parse_file_diff populate_cache
  send_anonymous_usage_stats show_all_deprecations show_resource_report static_parser strict_mode
  upload_to_artifacts_ingest_api use_colors_file use_experimental_parser use_fast_test_edges version_check`.split(
    /\s+/,
  );

const dbtName = (flag: string): string =>
  flag.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`).replace(/resource_type$/, '$&s');

function argsOf(
  command: string,
  options: DbtOptions & { readonly url?: string; readonly sandbox?: boolean; readonly args?: string },
): Record<string, unknown> {
  const given: Readonly<Record<string, unknown>> = { ...options };
  const recorded = Object.entries(RECORDED).map(
    ([flag, byDefault]) => [dbtName(flag), given[flag] ?? byDefault] as const,
  );
  return {
    ...Object.fromEntries(OFF.map((name) => [name, false])),
    ...Object.fromEntries(recorded.filter(([, value]) => value !== undefined)),
    which: command,
    invocation_command: `headwater ${command}`,
    printer_width: 80,
    ...(command === 'run-operation' && { args: parseMapping('--args', options.args) }),
    ...(options.url === undefined ? options.sandbox && { server_flag: 'sandbox' } : { server_flag: 'url' }),
  };
}

/** The reverse: the flags of an earlier run, from the `args` of its run_results.json. */
export function flagsIn(args: Readonly<Record<string, unknown>>): Record<string, unknown> {
  const asYaml = (key: string): string | undefined =>
    args[key] === undefined ? undefined : JSON.stringify(args[key]);
  return {
    ...Object.fromEntries(Object.keys(RECORDED).map((flag) => [flag, args[dbtName(flag)] ?? undefined])),
    ...{ vars: asYaml('vars'), args: asYaml('args'), warnErrorOptions: asYaml('warn_error_options') },
  };
}
