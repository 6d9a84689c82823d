import { compileSql } from '../builtins';
import {
  NO_KEYWORDS,
  callValue,
  currentPlace,
  defineFunction,
  expectText,
  fail,
  fromPlain,
  isTruthy,
  namespaceOf,
  toText,
} from '../jinja';
import type { HostFunction, Place, Value } from '../jinja';
import { startOf } from '../problems';
import { hookMappings, isRecord } from '../project/config';
import type { Config } from '../project/config';
import type { Reference, Version } from '../project/nodes';
import { hasJinja } from '../project/yaml-file';
import type { TemplateContext, Members } from './context';
import { textOrNothing } from './relation';
import { varFunction, varsOf } from './settings';
import type { VarOptions } from './settings';

const versionOf = (given: Value | undefined): Version | undefined =>
  typeof given === 'number' ? given : textOrNothing(given);

/** `ref` and `source`, which hand what they are asked for to `resolve`. */
export function referenceFunctions(resolve: (reference: Reference) => Value): {
  ref: HostFunction;
  source: HostFunction;
} {
  const here = (): Place => currentPlace() ?? startOf('(command line)');
  return {
    ref: defineFunction('ref', ['name', 'model?', 'v?', 'version?'], (first, second, v, version) =>
      resolve({
        type: 'ref',
        name: expectText(second ?? first, "a model's name"),
        package: second === undefined ? undefined : expectText(first, "a package's name"),
        version: versionOf(version ?? v),
        place: here(),
      }),
    ),
    source: defineFunction('source', ['source_name', 'table_name'], (source, table) =>
      resolve({
        type: 'source',
        source: expectText(source, "a source's name"),
        name: expectText(table, "a table's name"),
        place: here(),
      }),
    ),
  };
}

/** `config`: called, it sets; its methods read. */
export function configObject(config: Config | undefined, set: HostFunction): Value {
  const readerOf = (name: string, settings: unknown, required: boolean): Value =>
    defineFunction(
      name,
      required ? ['name', 'validator?'] : ['name', 'default?', 'validator?'],
      (key, ...rest) => {
        const [fallback = null, validator = null] = required ? [null, ...rest] : rest;
        // While the project is parsed, the config is not known yet.
        if (!config) return '';
        const wanted = toText(key).replace(/^(pre|post)_hook$/, '$1-hook');
        const value =
          isRecord(settings) && Object.hasOwn(settings, wanted) ? fromPlain(settings[wanted]) : undefined;
        if (value === undefined && required) fail(`the config '${toText(key)}' is required here; set it`);
        const result = value === undefined ? fallback : value;
        if (validator !== null && (required || fallback !== null)) callValue(validator, [result]);
        return result;
      },
    );
  const persists =
    (what: string): Value =>
    () =>
      isRecord(config?.persist_docs) && isTruthy(fromPlain(config.persist_docs[what]));
  const methods = {
    get: readerOf('get', config, false),
    require: readerOf('require', config, true),
    meta_get: readerOf('meta_get', config?.meta, false),
    meta_require: readerOf('meta_require', config?.meta, true),
    set: defineFunction('set', ['name', 'value'], (key, value) =>
      set([new Map([[key, value]])], NO_KEYWORDS),
    ),
    persist_relation_docs: persists('relation'),
    persist_column_docs: persists('columns'),
  };
  return namespaceOf('config', methods, { call: set, unsupported: 'model' });
}

/** A node's own SQL, which only its hooks can know, and those hooks. */
export function codeMembers(compiled: string | undefined, config: Config): Members {
  const hooks = (kind: string): Value =>
    fromPlain(hookMappings(config[kind]).map(({ index, ...hook }) => hook));
  return {
    sql: () => compiled ?? null,
    compiled_code: () => compiled ?? null,
    pre_hooks: () => hooks('pre-hook'),
    post_hooks: () => hooks('post-hook'),
  };
}

/** `var`, whose text may hold Jinja of its own, and `render`. */
export function renderingMembers(
  lenient: boolean,
  overrides: Config = {},
  onVar?: VarOptions['onRead'],
): Members {
  const render = (context: TemplateContext, text: string): string =>
    hasJinja(text) ? compileSql(text, currentPlace() ?? startOf('dbt_project.yml')).render(context) : text;
  return {
    var: (context) =>
      varFunction(
        { ...varsOf(context.environment, context.pkg), ...overrides },
        { lenient, onRead: onVar, render: (text) => render(context, text) },
      ),
    render: (context) => defineFunction('render', ['string'], (text) => render(context, toText(text))),
  };
}
