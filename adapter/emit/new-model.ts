import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Labels, Unrewritable } from '../../core/emit';
import { formatName, lastPart, type Name, sameName } from '../../core/model';
import { type Config, isRecord, layersAlong, listOf, mergeConfigs } from '../project/config';
import { DEFAULT_CONFIGS } from '../project/default-configs';
import type { LoadedProject } from '../project/load';
import { catalogName, type Model } from '../project/nodes';
import { jinjaValue } from './jinja-text';
import type { ModelText } from './model-text';

/** A key of `config(…)`, and its value in Jinja. */
export type ConfigEntry = readonly [string, string];

export interface NewModel {
  readonly label: string;
  readonly path: string;
  readonly settings: readonly ConfigEntry[];
}

/** Names and configures the models that go beside a source's model. */
export class NewModels {
  readonly #labels: Labels;

  constructor(private readonly project: LoadedProject) {
    const nodes = [...project.graph.nodes.values(), ...project.graph.disabled];
    const named = nodes.filter(({ resourceType }) => ['model', 'seed', 'snapshot'].includes(resourceType));
    const stems = named.flatMap(({ name, file }) => [name, posix.parse(file).name]);
    this.#labels = new Labels(stems.map((stem) => stem.toLowerCase()));
  }

  /** `shared` are the keys that it has as the model beside it has them. */
  beside(
    model: Model,
    text: ModelText,
    name: Name,
    wishes: readonly string[],
    shared: readonly string[],
  ): NewModel {
    const { root } = this.project;
    const label = this.#labels.take(...wishes);
    const inherited = mergeConfigs([
      DEFAULT_CONFIGS.model,
      ...layersAlong(root.settings.models, [...model.fqn.slice(0, -1), label]),
    ]);
    const wanted: Config = { ...model.config, ...this.#placement(model, label, name) };
    const settings = ['database', 'schema', 'alias', ...shared].flatMap((key): ConfigEntry[] => {
      const written = key !== 'alias' && wanted[key] === model.config[key] && text.setting(key);
      if (written) return [[key, text.slice(written)]];
      return isDeepStrictEqual(wanted[key] ?? null, inherited[key] ?? null)
        ? []
        : [[key, jinjaValue(wanted[key])]];
    });
    const path = posix.join(posix.dirname(model.file), `${label}.sql`);
    return { label, path, settings: [...settings, ...disowned(inherited)] };
  }

  /** The config that the project's naming macros turn into this name. */
  #placement(model: Model, label: string, name: Name): Config {
    const { namer, root, profile } = this.project;
    const [database = '', schema = ''] = name;
    const own = catalogName(model.relation);
    const unprefixed = schema.startsWith(`${profile.schema}_`)
      ? [schema.slice(profile.schema.length + 1)]
      : [];
    const candidates = [model.config.schema, null, schema, ...unprefixed].map((custom) => ({
      database: database === own[0] ? model.config.database : database,
      schema: custom,
      alias: label === lastPart(name) ? null : lastPart(name),
    }));
    const found = candidates.find((candidate) => {
      const draft = { ...model, name: label, fqn: [...model.fqn.slice(0, -1), label] };
      const relation = namer.relationOf(root, draft, { ...draft, config: { ...model.config, ...candidate } });
      return sameName(catalogName(relation), name);
    });
    if (found) return found;
    throw new Unrewritable(
      `no config gives a model the name ${formatName(name)}. Override generate_schema_name to allow it`,
    );
  }
}

/** What its folder would give a new model, and the object has not had so far. */
function disowned({ grants, indexes }: Config): ConfigEntry[] {
  const privileges = Object.keys(isRecord(grants) ? grants : {});
  const none = Object.fromEntries(privileges.map((privilege) => [privilege, []]));
  return [
    ...(privileges.length > 0 ? [['grants', jinjaValue(none)] as const] : []),
    ...(listOf(indexes).length > 0 ? [['indexes', '[]'] as const] : []),
  ];
}
