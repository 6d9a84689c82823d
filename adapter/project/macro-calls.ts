import type { Environment } from '../context/environment';
import { BUILTIN_PACKAGE } from './macros';

/** A `}}` that closes two dicts does not end a tag, so a tag reaches to the last `}}` before the next tag. */
const TAG = /\{%[^]*?%\}|\{\{(?:(?!\{[{%])[^])*\}\}|\{\{[^]*?\}\}/g;

/** What stands between the `{{ }}` and `{% %}` of a template. */
function codeIn(template: string): string {
  return (template.replace(/\{#[^]*?#\}/g, '').match(TAG) ?? []).join('\n');
}

/** Every word of a template's code. A macro may be passed as a value or named in a text, so a call is not needed. */
export function wordsIn(template: string): string[] {
  return [...new Set(codeIn(template).match(/\w+/g))];
}

/** The vars that a template names outright, also in a branch that is not taken. */
export function varsNamedIn(template: string): string[] {
  const calls = codeIn(template).matchAll(/\b(?:has_)?var\s*\(\s*(?:var_name\s*=\s*)?(['"])(.*?)\1/g);
  return [...calls].map(([, , name = '']) => name);
}

/** The ids of the macros that a template of the package `from` calls or dispatches to. */
export function macrosNamedIn(
  template: string,
  { macros, root }: Pick<Environment, 'macros' | 'root'>,
  from: string,
): string[] {
  const code = codeIn(template).replace(/^\{%-?\s*(?:macro|test)\s+\w+/, '');
  const first = (packages: readonly string[], names: readonly string[]): string[] =>
    packages
      .flatMap((pkg) =>
        names.filter((name) => macros.get(pkg)?.has(name)).map((name) => `macro.${pkg}.${name}`),
      )
      .slice(0, 1);
  const nearest = [from, root.name, BUILTIN_PACKAGE];
  const called = [...code.matchAll(/(?:\b(\w+)\.)?\b(\w+)\s*\(/g)].flatMap(([, pkg, name = '']) =>
    first(pkg ? [pkg] : nearest, [name]),
  );
  const dispatched = [...code.matchAll(/\bdispatch\s*\(\s*['"](\w+)['"](?:\s*,[\w\s=]*['"](\w+))?/g)].flatMap(
    ([, name = '', pkg]) =>
      first(
        pkg ? [root.name, pkg] : nearest,
        ['materialize', 'postgres', 'default'].map((prefix) => `${prefix}__${name}`),
      ),
  );
  return [...new Set([...called, ...dispatched])];
}
