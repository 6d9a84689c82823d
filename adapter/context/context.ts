import { didYouMean } from '../../core/suggest';
import { isUnsupportedMacro } from '../builtins';
import { callValue, fail, type Globals, type Keywords, lists, unsupported, type Value } from '../jinja';
import { OPERATION_NAMES } from '../operations';
import { BUILTIN_PACKAGE } from '../project/macros';
import type { Package } from '../project/project-file';
import { Adapter } from './adapter';
import type { Environment } from './environment';
import { Lookup } from './lookup';
import { settingsContext } from './settings';

/** Most templates use few of the names that they could, so each is made when it is first needed. */
export type Members = Readonly<Record<string, (context: TemplateContext) => Value>>;

const ADAPTER_PREFIXES = ['materialize', 'postgres', 'default'];

/** The names of dbt's context that serve its materializations, or what Materialize lacks. */
const UNSUPPORTED =
  'adapter_macro context_macro_stack function lipsum load_agate_table metric submit_python_job write';

/**
 * What these give rests on the project's files, vars and target alone, as long as `adapter` sends no query. Any other
 * name may read the environment, the clock or the server, or may print something.
 */
const REPEATABLE = new Set(
  'adapter config database execute fromjson fromyaml local_md5 project_name ref return schema set source target this tojson toyaml var zip'.split(
    ' ',
  ),
);

/** The names that one node's template sees, and with it every macro that it calls. */
export class TemplateContext implements Globals {
  readonly #known = new Map<string, Value | undefined>();
  /** Whether all that was rendered here so far would come out the same in another run of the same project. */
  isRepeatable = true;

  constructor(
    readonly environment: Environment,
    readonly pkg: Package,
    private readonly members: Members,
  ) {}

  get(name: string): Value | undefined {
    if (!this.#known.has(name)) this.#known.set(name, this.#find(name));
    return this.#known.get(name);
  }

  /** These outrank all else. A macro of a package is named `package.macro`. */
  define(values: Readonly<Record<string, Value>>): void {
    if (Object.keys(values).length > 0) this.isRepeatable = false;
    for (const [name, value] of Object.entries(values)) this.#known.set(name, value);
  }

  /** What a name means where no macro hides it. */
  builtin(name: string): Value | undefined {
    const value = Object.hasOwn(this.members, name)
      ? this.members[name]?.(this)
      : (this.#operation(name) ?? settingsContext(this.environment, this.pkg).get(name));
    if (value !== undefined && !REPEATABLE.has(name)) this.isRepeatable = false;
    return value;
  }

  macroIn(packageName: string, name: string): Value | undefined {
    const defined = `${packageName}.${name}`;
    if (this.#known.has(defined)) return this.#known.get(defined);
    return this.environment.macros.get(packageName)?.get(name)?.bind(this);
  }

  callMacro(name: string, args: readonly Value[], kwargs?: Keywords): Value {
    return callValue(this.get(name) ?? fail(`there is no macro '${name}'`), args, kwargs);
  }

  /** `adapter.dispatch`: the most specific implementation, in the first package of the search order that has one. */
  dispatch(name: string, namespace: string | undefined): Value {
    const { root, macros } = this.environment;
    const configured = root.settings.dispatch.find(
      (rule) => rule.macro_namespace === namespace,
    )?.search_order;
    const named =
      configured ?? (namespace !== undefined && macros.has(namespace) ? [root.name, namespace] : undefined);
    const packages = named ?? this.#nearest;
    const names = ADAPTER_PREFIXES.map((prefix) => `${prefix}__${name}`);
    const attempts = packages.flatMap((pkg) => names.map((candidate) => [pkg, candidate] as const));
    // Without a namespace, the kind of implementation counts for more than its package.
    if (!named) attempts.sort(([, a], [, b]) => names.indexOf(a) - names.indexOf(b));
    for (const [pkg, candidate] of attempts) {
      const macro = this.macroIn(pkg, candidate);
      if (macro !== undefined) return macro;
    }
    if (packages.includes(BUILTIN_PACKAGE)) refuseIfDbtHas(name);
    const known = packages.flatMap((pkg) => [...(macros.get(pkg)?.keys() ?? [])]);
    return fail(
      `none of ${names.join(', ')} is a macro of ${packages.join(' or ')}.${didYouMean(`default__${name}`, known)}`,
    );
  }

  get #nearest(): string[] {
    return [...new Set([this.pkg.name, this.environment.root.name, BUILTIN_PACKAGE])];
  }

  #find(name: string): Value | undefined {
    const { macros, root } = this.environment;
    const own = this.macroIn(this.pkg.name, name) ?? this.macroIn(root.name, name);
    if (own !== undefined) return own;
    const names = (): string[] => [...(macros.get(name)?.keys() ?? [])];
    if (name === BUILTIN_PACKAGE)
      return new Lookup(name, (key) => this.macroIn(name, key) ?? this.#fromDbt(key), names);
    if (macros.has(name)) return new Lookup(name, (key) => this.macroIn(name, key), names);
    if (name === 'builtins') return new Lookup(name, (key) => this.#fromDbt(key));
    if (name === 'context') return new Lookup(name, (key) => this.get(key));
    return this.#fromDbt(name);
  }

  #operation(name: string): Value | undefined {
    const adapter = OPERATION_NAMES.includes(name) ? this.builtin('adapter') : undefined;
    return adapter instanceof Adapter ? adapter.operation(name) : undefined;
  }

  #fromDbt(name: string): Value | undefined {
    const builtin = this.builtin(name);
    if (builtin !== undefined) return builtin;
    const macro = this.macroIn(BUILTIN_PACKAGE, name);
    if (!macro) refuseIfDbtHas(name);
    return macro;
  }
}

function refuseIfDbtHas(name: string): void {
  if (isUnsupportedMacro(name))
    unsupported(`dbt's macro '${name}'`, 'Define it in the project, or do without it');
  if (lists(UNSUPPORTED, name)) unsupported(`dbt's '${name}'`);
}
