import { compileSql } from '../builtins';
import { fail, toPlain } from '../jinja';
import type { HostFunction, Place } from '../jinja';
import { errorAt } from '../problems';
import type { Config } from '../project/config';
import { DEFAULT_CONFIGS } from '../project/default-configs';
import type { Reference } from '../project/nodes';
import type { Draft, Loader } from '../project/parse-node';
import type { Package } from '../project/project-file';
import { databaseMembers } from './adapter';
import type { Members } from './context';
import { SECTION_NAMES, modelValue } from './graph-data';
import { draftData } from './node-data';
import { codeMembers, configObject, referenceFunctions, renderingMembers } from './node-members';
import { Relation } from './relation';

/** What a template says about itself while it is parsed. */
export interface Findings {
  readonly configs: Config[];
  readonly references: Reference[];
  readonly vars: Set<string>;
}

/** No names are final yet, so every relation is a stand-in. */
export function parsingMembers(
  { environment, namer }: Loader,
  pkg: Package,
  draft: Draft,
  findings: Findings,
): Members {
  const { database, schema } = environment.profile;
  const standIn = (identifier: string): Relation =>
    Relation.of({ database, schema, identifier, quoting: {} });
  const { ref, source } = referenceFunctions((reference) => {
    findings.references.push(reference);
    return standIn(reference.name);
  });
  const setConfig: HostFunction = ([mapping, ...rest], kwargs) => {
    if (mapping !== undefined && (!(mapping instanceof Map) || rest.length + kwargs.size > 0)) {
      fail("config() takes keyword arguments, or one dict: config(materialized='view')");
    }
    findings.configs.push(toPlain(mapping ?? new Map(kwargs)) as Config);
    return '';
  };
  return {
    ...databaseMembers(namer, undefined),
    ...renderingMembers(true, {}, (name) => findings.vars.add(name)),
    ref: () => ref,
    source: () => source,
    config: () => configObject(undefined, setConfig),
    this: () => standIn(draft.name),
    model: () =>
      modelValue({
        ...draftData({
          ...draft,
          packageName: pkg.name,
          config: DEFAULT_CONFIGS[draft.resourceType],
          tags: [],
        }),
        ...{ database, schema, alias: draft.name },
      }),
    ...codeMembers(undefined, {}),
    defer_relation: () => null,
    database: () => database,
    schema: () => schema,
    graph: () => new Map(SECTION_NAMES.map((name) => [name, new Map()])),
    selected_resources: () => [],
    results: () => [],
    schemas: () => [],
    database_schemas: () => [],
  };
}

/** Reads the text `ref('orders')` or `source('shop', 'orders')`, as properties files write it. */
export function referenceIn(call: string, place: Place): Reference {
  const found: Reference[] = [];
  const functions = referenceFunctions((reference) => found.push(reference));
  compileSql(`{{ ${call} }}`, place).render(new Map(Object.entries(functions)));
  if (!found[0]) throw errorAt(place, `write ref('…') or source('…', '…') in place of ${call}`);
  return { ...found[0], place };
}

export function isReferenceCall(text: string | undefined): text is string {
  return /^\s*(ref|source)\s*\(/.test(text ?? '');
}
