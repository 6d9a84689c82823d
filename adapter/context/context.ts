import { didYouMean } from '../../core/suggest';
import { HostObject, callValue, fail, toText } from '../jinja';
import type { Globals, Keywords, Value } from '../jinja';
import { BUILTIN_PACKAGE } from '../project/macros';
import type { Package } from '../project/project-file';
import type { Environment } from './environment';
import { settingsContext } from './settings';

/** Most templates use few of the names that they could, so each is made when it is first needed. */
export type Members = Readonly<Record<string, (context: Context) => Value>>;

const ADAPTER_PREFIXES = ['materialize', 'postgres', 'default'];

/** The names that one node's template sees, and with it every macro that it calls. */
export class Context implements Globals {
  readonly #known = new Map<string, Value | undefined>();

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
    for (const [name, value] of Object.entries(values)) this.#known.set(name, value);
  }

  /** What a name means where no macro hides it. */
  builtin(name: string): Value | undefined {
    if (Object.hasOwn(this.members, name)) return this.members[name]?.(this);
    return settingsContext(this.environment, this.pkg).get(name);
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
    const packages =
      configured ??
      (namespace !== undefined && macros.has(namespace) ? [root.name, namespace] : this.#nearest);
    const names = ADAPTER_PREFIXES.map((prefix) => `${prefix}__${name}`);
    const attempts = packages.flatMap((pkg) => names.map((candidate) => [pkg, candidate] as const));
    // Without a namespace, the kind of implementation counts for more than its package.
    if (namespace === undefined) attempts.sort(([, a], [, b]) => names.indexOf(a) - names.indexOf(b));
    for (const [pkg, candidate] of attempts) {
      const macro = this.macroIn(pkg, candidate);
      if (macro !== undefined) return macro;
    }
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
    if (name === BUILTIN_PACKAGE)
      return new Lookup(name, (key) => this.macroIn(name, key) ?? this.builtin(key));
    if (macros.has(name)) return new Lookup(name, (key) => this.macroIn(name, key));
    if (name === 'builtins') return new Lookup(name, (key) => this.builtin(key));
    if (name === 'context') return new Lookup(name, (key) => this.get(key));
    const builtin = this.builtin(name);
    return builtin === undefined ? this.macroIn(BUILTIN_PACKAGE, name) : builtin;
  }
}

/** A mapping whose members are found on demand. */
export class Lookup extends HostObject {
  constructor(
    readonly typeName: string,
    private readonly find: (key: string) => Value | undefined,
  ) {
    super();
  }

  override attribute(name: string): Value | undefined {
    if (name !== 'get') return this.find(name);
    return ([key = null, fallback = null]) => this.find(toText(key)) ?? fallback;
  }

  override item(key: Value): Value | undefined {
    return this.find(toText(key));
  }
}
