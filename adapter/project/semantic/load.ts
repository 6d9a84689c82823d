import { reachable, uniqueBy } from '../../../core/collections';
import { referenceIn } from '../../context/parsing';
import { Relation } from '../../context/relation';
import { Problems, errorAt } from '../../problems';
import { isRecord, tagsOf } from '../config';
import type { Config } from '../config';
import { sameVersion } from '../nodes';
import type { Node, SemanticNode } from '../nodes';
import { draftOf } from '../other-nodes';
import { configure } from '../parse-node';
import type { Loader } from '../parse-node';
import type { Entry, Properties } from '../properties';
import { metricSchema } from './schemas';
import type { MetricProperties, SavedQueryProperties, SemanticModelProperties } from './schemas';

type Entries = Pick<Properties, 'semanticModels' | 'metrics' | 'savedQueries'>;

/** Nothing is built from these nodes, so one that names something missing is left out with a warning. */
export function loadSemanticLayer(loader: Loader, built: readonly Node[], entries: Entries): SemanticNode[] {
  const mistakes = new Problems();
  const each = <T>(list: readonly T[], load: (entry: T) => SemanticNode): SemanticNode[] =>
    uniqueBy(
      list.flatMap((entry) => mistakes.attempt(() => load(entry)) ?? []),
      ({ id }) => id,
    );
  const metricEntries = [...entries.metrics, ...entries.semanticModels.flatMap(metricsOfMeasures)];
  const nodes = [
    ...each(entries.semanticModels, (entry) => semanticModelOf(loader, entry, built)),
    ...each(metricEntries, (entry) => metricOf(loader, entry, metricEntries, entries.semanticModels)),
    ...each(entries.savedQueries, (entry) => savedQueryOf(loader, entry, metricEntries)),
  ];
  loader.problems.addWarnings(mistakes.errors.map((error) => `${error} (this entry is left out)`));
  return nodes;
}

function nodeOf(
  loader: Loader,
  type: SemanticNode['resourceType'],
  entry: Entry<{ name: string; config: Config }>,
  before: Config = {},
): SemanticNode {
  const { name, config, ...details } = entry.value;
  const draft = draftOf(type, entry.file, name, entry.placeOf([]));
  const configured = configure(loader, entry.file.package, draft, {
    patches: [before, config],
    unrenderedPatches: [config],
  });
  return {
    ...draft,
    ...configured,
    description: '',
    references: [],
    details: { ...details, metadata: null },
  };
}

function find<T extends { name: string }>(
  entries: readonly Entry<T>[],
  name: string,
  from: Entry<unknown>,
): Entry<T> {
  const found = entries.find(({ value }) => value.name === name);
  if (found) return found;
  throw errorAt(from.placeOf([]), `there is no metric '${name}'`);
}

const idOf = (type: string, { file, value }: Entry<{ name: string }>): string =>
  `${type}.${file.package.name}.${value.name}`;

function semanticModelOf(
  loader: Loader,
  entry: Entry<SemanticModelProperties>,
  built: readonly Node[],
): SemanticNode {
  const node = nodeOf(loader, 'semantic_model', entry);
  if (node.config.enabled === false) return { ...node, details: { ...node.details, node_relation: null } };
  const reference = referenceIn(entry.value.model, entry.placeOf(['model']));
  const model = built.find(
    (other) =>
      reference.type === 'ref' &&
      ['model', 'seed', 'snapshot'].includes(other.resourceType) &&
      other.name === reference.name &&
      other.config.enabled !== false &&
      (other.resourceType !== 'model' ||
        sameVersion(other.version, reference.version ?? other.latestVersion)),
  );
  if (!model || !('relation' in model))
    throw errorAt(reference.place, `there is no enabled model '${reference.name}'`);
  const { database, schema, identifier } = model.relation;
  const relation = {
    alias: identifier,
    schema_name: schema,
    database,
    relation_name: Relation.of(model.relation).toString(),
  };
  // Those metrics exist by now, so a reader of the manifest must not create them again.
  const measures = entry.value.measures.map((measure) => ({ ...measure, create_metric: false }));
  return {
    ...node,
    references: [reference],
    details: { ...node.details, measures, node_relation: relation },
  };
}

/** `create_metric: true` on a measure stands for a simple metric of its name. */
function metricsOfMeasures(entry: Entry<SemanticModelProperties>): Entry<MetricProperties>[] {
  return entry.value.measures
    .filter((measure) => measure.create_metric)
    .map(({ name, label, description, expr, config }) => ({
      ...entry,
      value: metricSchema.parse({
        name,
        label: label ?? name,
        description: description ?? `Metric created from measure ${name}`,
        type: 'simple',
        type_params: { measure: name, expr: expr ?? name },
        config: { enabled: entry.value.config.enabled ?? true, meta: config.meta },
      }),
    }));
}

function metricOf(
  loader: Loader,
  entry: Entry<MetricProperties>,
  metrics: readonly Entry<MetricProperties>[],
  models: readonly Entry<SemanticModelProperties>[],
): SemanticNode {
  const { type, type_params: params, meta, tags } = entry.value;
  const inputsOf = ({ value: { type_params: given } }: typeof entry): (typeof entry)[] =>
    [given.numerator, given.denominator, ...given.metrics].flatMap((input) =>
      input ? find(metrics, input.name, entry) : [],
    );
  const measuresOf = ({ value: { type_params: given } }: typeof entry): { name: string }[] =>
    [
      given.measure,
      given.conversion_type_params?.base_measure,
      given.conversion_type_params?.conversion_measure,
    ].flatMap((measure) => measure ?? []);
  const owners = measuresOf(entry).map(({ name }) => {
    const owner = models.find(({ value }) => value.measures.some((measure) => measure.name === name));
    if (owner) return idOf('semantic_model', owner);
    throw errorAt(entry.placeOf([]), `no semantic model has the measure '${name}'`);
  });
  const { window, grain_to_date } = params;
  const cumulative =
    type === 'cumulative' ? { window, grain_to_date, period_agg: 'first', metric: null } : null;
  const node = nodeOf(loader, 'metric', entry, { meta });
  const { meta: _meta, tags: _tags, ...details } = node.details ?? {};
  return {
    ...node,
    tags: tagsOf(node.tags, tags),
    parentIds: [...owners, ...inputsOf(entry).map((input) => idOf('metric', input))],
    details: {
      ...details,
      type_params: {
        ...params,
        input_measures: uniqueBy([...reachable([entry], inputsOf)].flatMap(measuresOf), (measure) =>
          JSON.stringify(measure),
        ),
        cumulative_type_params: params.cumulative_type_params ?? cumulative,
        metric_aggregation_params: null,
      },
    },
  };
}

function savedQueryOf(
  loader: Loader,
  entry: Entry<SavedQueryProperties>,
  metrics: readonly Entry<MetricProperties>[],
): SemanticNode {
  const { database, schema } = loader.environment.profile;
  const node = nodeOf(loader, 'saved_query', entry);
  const tags = tagsOf(node.tags, entry.value.tags).sort();
  const exports = entry.value.exports.map(({ name, config }) => {
    const set = Object.fromEntries(
      Object.entries({ ...node.config, ...config }).filter(([, value]) => value !== null && !isRecord(value)),
    );
    return {
      name,
      config: {
        export_as: set.export_as ?? 'view',
        schema_name: set.schema ?? schema,
        alias: set.alias ?? name,
        database: set.database ?? database,
      },
      unrendered_config: config,
    };
  });
  return {
    ...node,
    tags,
    parentIds: entry.value.query_params.metrics.map((name) => idOf('metric', find(metrics, name, entry))),
    details: { ...node.details, tags, exports },
  };
}
