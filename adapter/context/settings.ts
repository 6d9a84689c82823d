import { didYouMean } from '../../core/suggest';
import { PURE_CONTEXT, dateTimeOf } from '../builtins';
import { DBT_VERSION, metadataVariables } from '../invocation';
import type { Invocation } from '../invocation';
import { defineFunction, expectText, fail, fromPlain, isTruthy, namespaceOf, toText } from '../jinja';
import type { Globals, Value } from '../jinja';
import { isRecord } from '../project/config';
import type { Config } from '../project/config';
import type { Profile } from '../project/profile';
import type { Package } from '../project/project-file';
import type { Environment } from './environment';
import { VALIDATION, createExceptions, tryOrFail } from './exceptions';
import { flagsOf } from './flags';

const SECRET_PREFIX = 'DBT_ENV_SECRET_';

/** For dbt_project.yml, profiles.yml and packages.yml, which know no macros, and no vars but those of `--vars`. */
export function bootContext(
  invocation: Invocation,
  { profile, secrets }: { profile?: Profile; secrets?: boolean } = {},
): Map<string, Value> {
  const { reporter, args } = invocation;
  const say = (message: Value, level: 'info' | 'debug' | 'print'): string => {
    reporter[level === 'print' && !reporter.print ? 'info' : level]?.(toText(message));
    return '';
  };
  return new Map<string, Value>([
    ...PURE_CONTEXT,
    ['var', varFunction(invocation.vars)],
    ['env_var', envVarFunction(process.env, secrets)],
    [
      'log',
      defineFunction('log', ['msg', 'info?'], (message, info) =>
        say(message, isTruthy(info) ? 'info' : 'debug'),
      ),
    ],
    ['print', defineFunction('print', ['msg'], (message) => say(message, 'print'))],
    ['exceptions', createExceptions((message) => reporter.warn(message, 'JinjaLogWarning'))],
    ['try_or_compiler_error', tryOrFail],
    ['validation', VALIDATION],
    ['dbt_metadata_envs', fromPlain(metadataVariables())],
    ['dbt_version', DBT_VERSION],
    ['invocation_id', invocation.id],
    ['thread_id', 'MainThread'],
    ['run_started_at', dateTimeOf(invocation.startedAt)],
    ['flags', flagsOf(invocation)],
    ['invocation_args_dict', fromPlain(args)],
    ...(profile ? ['target', 'env'].map((name) => [name, fromPlain(profile.visible)] as const) : []),
  ]);
}

const contexts = new WeakMap<Package, ReadonlyMap<string, Value>>();

/** For a package's properties files, and the ground on which its templates' contexts stand. */
export function settingsContext(
  environment: Environment,
  pkg: Package,
  extra?: Record<string, Value>,
): Globals {
  const { invocation, profile, root } = environment;
  const shared =
    contexts.get(pkg) ??
    bootContext(invocation, { profile })
      .set('var', varFunction(varsOf(environment, pkg)))
      .set('project_name', root.name);
  contexts.set(pkg, shared);
  return extra ? new Map([...shared, ...Object.entries(extra)]) : shared;
}

/** Weakest first: the package's own, the root project's, each for all packages and then for this one, and `--vars`. */
export function varsOf({ root, invocation }: Environment, pkg: Package): Config {
  const scoped = ({ settings: { vars = {} } }: Package): Config => {
    const own = vars[pkg.name];
    return { ...vars, ...(isRecord(own) && own) };
  };
  return { ...scoped(pkg), ...scoped(root), ...invocation.vars };
}

export interface VarOptions {
  /** Renders the Jinja in a var's text. */
  readonly render?: (text: string) => Value;
  /** While a project is parsed, a missing var is None. */
  readonly lenient?: boolean;
  readonly onRead?: (name: string) => void;
}

export function varFunction(vars: Config, { render, lenient, onRead }: VarOptions = {}): Value {
  const has = (name: Value): boolean => {
    onRead?.(toText(name));
    return Object.hasOwn(vars, toText(name));
  };
  const read = defineFunction('var', ['var_name', 'default?'], (name, fallback) => {
    const key = toText(name);
    if (has(key)) return typeof vars[key] === 'string' && render ? render(vars[key]) : fromPlain(vars[key]);
    if (fallback !== undefined || lenient) return fallback;
    return fail(
      `the var '${key}' is not set. Set it in dbt_project.yml or with --vars.${didYouMean(key, Object.keys(vars))}`,
    );
  });
  return namespaceOf(
    'var',
    { has_var: defineFunction('has_var', ['var_name'], has) },
    { call: read, unsupported: 'get_missing_var get_rendered_var node_name packages_for_node' },
  );
}

export function envVarFunction(variables: Config, secrets = false): Value {
  return defineFunction('env_var', ['var', 'default?'], (written, fallback) => {
    const name = expectText(written, "an environment variable's name");
    if (name.startsWith(SECRET_PREFIX) && !secrets)
      fail(`${name} is a secret: only profiles.yml and packages.yml may read it`);
    if (Object.hasOwn(variables, name)) return fromPlain(variables[name]);
    return fallback === undefined
      ? fail(`the environment variable ${name} is not set. Set it, or give env_var() a default`)
      : fallback;
  });
}
