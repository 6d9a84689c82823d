import { compileSql } from '../builtins';
import { TemplateContext } from '../context/context';
import type { Environment } from '../context/environment';
import { parsingMembers } from '../context/parsing';
import type { Findings } from '../context/parsing';
import { TemplateError, UnsupportedError } from '../jinja';
import type { Globals, Place, Template, Value } from '../jinja';
import type { Problems } from '../problems';
import {
  coreConfigSchema,
  hookTexts,
  isPlainData,
  isRecord,
  layersAlong,
  mergeConfigs,
  overlayConfigs,
  tagsOf,
} from './config';
import type { Config } from './config';
import { DEFAULT_CONFIGS, withStoredFailures } from './default-configs';
import { textOf } from './find-files';
import type { ProjectFile } from './find-files';
import { keptRender } from './kept-renders';
import { macrosNamedIn } from './macro-calls';
import type { Namer } from './naming';
import type { Reference, RelationName, Version } from './nodes';
import type { Package } from './project-file';
import { check, hasJinja } from './yaml-file';

/** What every step of loading needs. */
export interface Loader {
  readonly environment: Environment;
  readonly namer: Namer;
  readonly problems: Problems;
  /** By the layers that they were merged from. Most nodes have the same ones as their neighbours, and so share a config. */
  readonly configured: Map<string | undefined, Configured>;
}

type ResourceType = keyof typeof DEFAULT_CONFIGS;

/** A node before its template has had its say. */
export interface Draft {
  readonly resourceType: ResourceType;
  readonly id: string;
  readonly name: string;
  readonly fqn: readonly string[];
  readonly file: string;
  readonly path: string;
  readonly place: Place;
  readonly version?: Version;
  readonly latestVersion?: Version;
}

export interface Layers {
  /** From properties files, and the same before their Jinja. */
  readonly patches?: readonly Config[];
  readonly unrenderedPatches?: readonly Config[];
  /** What outranks the template's own `config()` calls: the settings beside a generic test. */
  readonly overrides?: Config;
}

export interface Configured {
  readonly packageName: string;
  readonly config: Config;
  readonly unrenderedConfig: Config;
  readonly tags: readonly string[];
}

export interface Parsed extends Configured {
  readonly place: Place;
  readonly relation: RelationName;
  readonly references: readonly Reference[];
  readonly code: string;
  readonly template: Template | undefined;
  readonly refusal?: string;
  readonly macros: readonly string[];
  readonly vars: readonly string[];
  /** What its calls of `config()` add up to. */
  readonly configCalls: Config;
}

const TREES = {
  model: ['models'],
  seed: ['seeds'],
  snapshot: ['snapshots'],
  analysis: ['models', 'analyses'],
  operation: ['models'],
  test: ['tests', 'data_tests'],
  unit_test: ['unit_tests'],
  source: ['sources'],
  exposure: ['exposures'],
  semantic_model: ['semantic-models'],
  metric: ['metrics'],
  saved_query: ['saved-queries'],
} as const;

/** dbt's precedence, weakest first: its own package, properties, the template, and for a package the root project. */
export function configure(
  loader: Loader,
  pkg: Package,
  draft: Draft,
  layers: Layers,
  calls: readonly Config[] = [],
): Configured {
  const { root } = loader.environment;
  const stack = (settingsOf: (of: Package) => unknown, patches: readonly Config[] = []): Config[] => {
    const trees = (of: Package): Config[] => {
      const settings = settingsOf(of);
      return isRecord(settings)
        ? TREES[draft.resourceType].flatMap((key) => layersAlong(settings[key], draft.fqn))
        : [];
    };
    return [
      ...trees(pkg),
      ...patches,
      ...calls,
      layers.overrides ?? {},
      ...(pkg === root ? [] : trees(root)),
    ];
  };
  const [rendered, unrendered] = [
    stack((of) => of.settings, layers.patches),
    stack((of) => of.written.value, layers.unrenderedPatches ?? layers.patches),
  ];
  const inputs = [pkg.name, draft.resourceType, rendered, unrendered];
  const key = isPlainData(inputs) ? JSON.stringify(inputs) : undefined;
  const known = loader.configured.get(key);
  if (known) return known;

  const merged = mergeConfigs([DEFAULT_CONFIGS[draft.resourceType], ...rendered]);
  const config = draft.resourceType === 'test' ? withStoredFailures(merged) : merged;
  const sound = loader.problems.attempt(() =>
    check(coreConfigSchema, { value: config, placeOf: () => draft.place }, 'config'),
  );
  const unrenderedConfig = overlayConfigs(unrendered);
  const configured = { packageName: pkg.name, config, unrenderedConfig, tags: tagsOf(config.tags) };
  if (sound && key !== undefined) loader.configured.set(key, configured);
  return configured;
}

export interface Code {
  readonly text: string;
  readonly start: Place;
  /** More names for the template, which may themselves be rendered in its context. */
  readonly members?: (globals: Globals) => Record<string, Value>;
}

/** As in dbt, the space around a file's code is no part of it; places still count from the start of the file. */
export function readCode(loader: Loader, file: ProjectFile): Code {
  const whole = loader.problems.attempt(() => textOf(file)) ?? '';
  const text = whole.trim();
  const skipped = whole.slice(0, whole.length - whole.trimStart().length).split('\n');
  return {
    text,
    start: { file: file.shown, line: skipped.length, column: (skipped.at(-1) ?? '').length + 1 },
  };
}

/** What a template said about itself. */
interface Said extends Omit<Findings, 'vars'> {
  readonly vars: readonly string[];
  readonly macros: readonly string[];
  readonly isRendered: boolean;
}

/** A hook may hold a secret, and not every value of a template survives JSON. */
function isKeepable(config: Config): boolean {
  return !Object.keys(config).some((key) => key.endsWith('hook')) && isPlainData(config);
}

/** For a template that an earlier run found sound. Its SQL may be kept too, and then it is never parsed. */
class CompiledOnDemand implements Template {
  constructor(private readonly code: Code) {}

  get definitions(): Template['definitions'] {
    return this.#compile().definitions;
  }

  render(...given: Parameters<Template['render']>): string {
    return this.#compile().render(...given);
  }

  evaluate(...given: Parameters<Template['evaluate']>): Value {
    return this.#compile().evaluate(...given);
  }

  #compile(): Template {
    return compileSql(this.code.text, this.code.start);
  }
}

/** Renders a template with `execute` false, as dbt does, to learn its config and what it refers to. */
export function parseNode(
  loader: Loader,
  pkg: Package,
  draft: Draft,
  code: Code,
  layers: Layers = {},
): Parsed {
  const { environment, namer, problems } = loader;
  const findings: Findings = { configs: [], references: [], vars: new Set() };
  let made: TemplateContext | undefined;
  const contextOf = (): TemplateContext =>
    (made ??= new TemplateContext(environment, pkg, parsingMembers(loader, pkg, draft, findings)));
  let refusal: string | undefined;
  const attempt = <T>(render: () => T): T | undefined =>
    problems.attempt(() => {
      try {
        return render();
      } catch (error) {
        if (!(error instanceof TemplateError && error.cause instanceof UnsupportedError)) throw error;
        problems.warn(code.start, `'${draft.name}' will fail when it is selected: ${error.reason}`);
        refusal ??= error.message;
        return undefined;
      }
    });
  const macrosIn = (...texts: string[]): string[] => macrosNamedIn(texts.join('\n'), environment, pkg.name);
  let template: Template | undefined;
  const render = (): { outcome: Said; mayKeep: boolean } => {
    const context = contextOf();
    template = problems.attempt(() => compileSql(code.text, code.start));
    const rendered = attempt(() => {
      context.define(code.members?.(context) ?? {});
      return template?.render(context, { forgiving: true });
    });
    const { configs, references, vars } = findings;
    const said = { configs: configs.splice(0), references: references.splice(0), vars: [...vars] };
    const isSound = rendered !== undefined && context.isRepeatable && namer.isRepeatable;
    return {
      outcome: { ...said, macros: macrosIn(code.text), isRendered: rendered !== undefined },
      mayKeep: isSound && said.configs.every(isKeepable),
    };
  };
  const said = code.members
    ? render().outcome
    : keptRender(environment, () => ['parse', pkg.name, draft.name, code.start, code.text], render);
  findings.configs.push(...said.configs);
  findings.references.push(...said.references);
  for (const name of said.vars) findings.vars.add(name);
  const configured = configure(loader, pkg, draft, layers, findings.configs);
  const hooks = ['pre-hook', 'post-hook'].flatMap((kind) =>
    hookTexts(configured.config[kind])
      .filter(hasJinja)
      .map((text) => ({ kind, text })),
  );
  for (const { kind, text } of hooks)
    attempt(() => compileHook(text, kind, draft.place).render(contextOf(), { forgiving: true }));
  return {
    ...configured,
    place: code.start,
    relation: namer.relationOf(pkg, draft, configured),
    references: findings.references,
    code: code.text,
    template: said.isRendered && refusal === undefined ? (template ?? new CompiledOnDemand(code)) : undefined,
    refusal,
    macros: hooks.length > 0 ? macrosIn(code.text, ...hooks.map(({ text }) => text)) : said.macros,
    vars: [...findings.vars],
    configCalls: mergeConfigs(findings.configs),
  };
}

/** A hook may come from any of several files, so its places are counted within the hook. */
export function compileHook(text: string, kind: string, owner: Place): Template {
  return compileSql(text, { file: `${owner.file} (${kind})`, line: 1, column: 1 });
}
