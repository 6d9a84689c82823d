import { stringify } from 'yaml';
import type { Catalog } from '../../core';
import { groupBy, sortedBy } from '../../core/collections';
import { type Emitted, Labels, type LeftOut, leftOut, readableQuery, slug } from '../../core/emit';
import {
  type CatalogObject,
  type Export,
  formatName,
  isObject,
  itemKey,
  lastPart,
  type Name,
  type ObjectOf,
  parentOf,
  type Resource,
} from '../../core/model';
import { printName } from '../../core/sql';
import type { Config } from '../project/config';
import { asTemplate, jinjaValue } from './jinja-text';
import { modelFile, refTo, settingsOf } from './model-file';
import { Attachments, columnsIn, ingestionBody, optionsConfig } from './model-parts';

export interface DbtChoices {
  /** A slug. */
  readonly name: string;
  readonly database: string;
  /** The profile's one target. Its texts are templates. */
  readonly target: string;
  readonly output: Config;
  /** More for dbt_project.yml. */
  readonly settings?: Config;
}

type Modelled = ObjectOf<'source' | 'export' | 'webhook' | 'view' | 'materialized-view' | 'sink'>;

const MATERIALIZATIONS = {
  source: 'source',
  export: 'source_table',
  webhook: 'source',
  view: 'view',
  'materialized-view': 'materialized_view',
  sink: 'sink',
} as const;

/** Models are in the schemas that they name, with no prefix. A deployment still builds beside them. */
const SCHEMA_MACRO = `{% macro generate_schema_name(custom_schema_name, node) -%}
    {{ custom_schema_name or target.schema }}{{ '_dbt_deploy' if var('deploy', false) }}
{%- endmacro %}
`;

/** dbt reads YAML 1.1, where `no` and `1_000` are not text. */
const yaml = (value: unknown): string =>
  stringify(value, { version: '1.1', lineWidth: 0, aliasDuplicateObjects: false });

/** A dbt project with a model for each source, source table, view and sink. The catalog gives contracts their types. */
export function emitDbt(resources: readonly Resource[], choices: DbtChoices, catalog?: Catalog): Emitted {
  const attachments = new Attachments(resources);
  const parts = groupBy(resources.filter(isPart), ({ source }) => itemKey(source));
  const candidates = resources.filter(
    (resource): resource is Modelled => isModelled(resource) && !isPart(resource),
  );
  const left: LeftOut[] = candidates.flatMap((object) =>
    misfitsOf(object).map((why) => leftOut(object, why)),
  );
  const objects = candidates.filter((object) => misfitsOf(object).length === 0);
  const schema = commonestSchema(objects, choices.database);
  const relations = new Relations(objects);
  const files: Record<string, string> = {};
  const described: Config[] = [];
  const covered = new Set<Resource>(candidates);

  for (const object of objects) {
    const [database = '', ownSchema = '', name = ''] = object.name;
    const label = relations.labelOf(object.name);
    const own = object.kind === 'source' ? (parts.get(itemKey(object.name)) ?? []) : [];
    const { hooks, ...attached } = attachments.configOf(object.name);
    const subsourceHooks = own
      .filter(({ form }) => form === 'subsource')
      .flatMap((one) => attachments.hooksOf(one));
    const isTable = object.kind === 'webhook' && object.form === 'table';
    const config = {
      materialized:
        object.kind === 'view' ? undefined : isTable ? 'source_table' : MATERIALIZATIONS[object.kind],
      database: database === choices.database ? undefined : database,
      schema: ownSchema === schema ? undefined : ownSchema,
      alias: name === label ? undefined : name,
      cluster:
        'cluster' in object && object.cluster !== undefined && !isTable
          ? printName([object.cluster])
          : undefined,
      ...(object.kind === 'materialized-view' && optionsConfig(object)),
      ...attached,
      post_hook: hooks.length + subsourceHooks.length > 0 ? [...hooks, ...subsourceHooks] : undefined,
    };
    const body = 'query' in object ? readableQuery(object.query) : ingestionBody(object, own);
    const folder = [...(config.database ? [database] : []), ownSchema].map(slug).join('/');
    files[`models/${folder}/${label}.sql`] = modelFile(settingsOf(config), body, (read) =>
      relations.referenceTo(read),
    );
    const properties = propertiesOf(object, attachments, catalog);
    if (properties) described.push({ name: label, ...properties });
    for (const part of [object, ...own])
      for (const one of [part, ...attachments.on(part.name)]) covered.add(one);
  }

  const sources = relations.sources(choices.database);
  if (sources.length > 0) files['models/sources.yml'] = yaml({ version: 2, sources });
  if (described.length > 0) files['models/models.yml'] = yaml({ version: 2, models: described });
  if (objects.some(({ name }) => name[1] !== schema)) files['macros/generate_schema_name.sql'] = SCHEMA_MACRO;
  const outside = resources.filter((resource) => !covered.has(resource));
  return {
    files: { ...scaffold(choices, schema, described.length > 0), ...files },
    leftOut: [...left, ...outside.map((resource) => leftOut(resource, 'dbt does not manage it'))],
  };
}

function isModelled(resource: Resource): resource is Modelled {
  return isObject(resource) && resource.kind in MATERIALIZATIONS;
}

function isPart(resource: Resource): resource is Export {
  return resource.kind === 'export' && resource.form !== 'table';
}

function misfitsOf(object: Modelled): string[] {
  if (object.name.some((part) => part !== part.trim())) return ['dbt would trim the space around its name'];
  if ('query' in object && object.columnNames.length > 0)
    return ['a model cannot have a list of column names'];
  return object.kind === 'materialized-view' && !optionsConfig(object) ? ['no config holds its options'] : [];
}

function commonestSchema(objects: readonly CatalogObject[], database: string): string {
  const schemas = groupBy(objects, ({ name: [own, schema = ''] }) => (own === database ? schema : []));
  return [...schemas].sort(([, a], [, b]) => b.length - a.length)[0]?.[0] ?? 'public';
}

/** Comments are descriptions. A contract, which is how a model asserts NOT NULL, lists every column. */
function propertiesOf(object: Modelled, attachments: Attachments, catalog?: Catalog): Config | undefined {
  const comments = new Map(attachments.columnComments(object.name).map(({ column, text }) => [column, text]));
  const options = object.kind === 'materialized-view' ? object.withOptions : [];
  const asserted = options.flatMap(({ name, value }) => (name === 'ASSERT NOT NULL' ? columnsIn(value) : []));
  const shape = asserted.length > 0 ? (catalog?.item(object.name)?.shape ?? []) : [];
  const types = new Map(shape.map(({ name, type }) => [name, type]));
  const columns = [...new Set([...types.keys(), ...comments.keys()])].map((name) => ({
    name: asTemplate(name),
    quote: printName([name]) === name ? undefined : true,
    data_type: types.get(name),
    constraints: asserted.includes(name) ? [{ type: 'not_null' }] : undefined,
    description: comments.has(name) ? asTemplate(comments.get(name) ?? '') : undefined,
  }));
  if (!object.comment && columns.length === 0) return undefined;
  return {
    description: object.comment ? asTemplate(object.comment) : undefined,
    columns: columns.length > 0 ? columns : undefined,
  };
}

/** Gives `ref()` for a model, and `source()` for whatever else is read. */
class Relations {
  readonly #models = new Map<string, string>();
  readonly #sources = new Map<
    string,
    { label: string; schema: Name; labels: Labels; tables: Map<string, string> }
  >();
  readonly #sourceLabels = new Labels();

  constructor(objects: readonly CatalogObject[]) {
    const labels = new Labels();
    for (const { name } of objects)
      this.#models.set(itemKey(name), labels.take(lastPart(name), name.slice(1).join('_')));
  }

  labelOf(name: Name): string {
    return this.#models.get(itemKey(name)) ?? '';
  }

  referenceTo(name: Name): string {
    if (this.#models.has(itemKey(name))) return refTo(this.labelOf(name));
    const schema = parentOf(name);
    const source = this.#sources.get(formatName(schema)) ?? {
      label: this.#sourceLabels.take(lastPart(schema), schema.join('_')),
      schema,
      labels: new Labels(),
      tables: new Map<string, string>(),
    };
    this.#sources.set(formatName(schema), source);
    const table = source.tables.get(lastPart(name)) ?? source.labels.take(lastPart(name));
    source.tables.set(lastPart(name), table);
    return `{{ source(${jinjaValue(source.label)}, ${jinjaValue(table)}) }}`;
  }

  /** The entries for all that `referenceTo` has been asked about. */
  sources(home: string): Config[] {
    return [...this.#sources.values()].map(({ label, schema: [database = '', schema = ''], tables }) => ({
      name: label,
      database: database === home ? undefined : asTemplate(database),
      schema: asTemplate(schema),
      tables: sortedBy(tables, ([, name]) => name).map(([identifier, name]) => ({
        name,
        identifier: identifier === name ? undefined : asTemplate(identifier),
      })),
    }));
  }
}

function scaffold(choices: DbtChoices, schema: string, hasDescriptions: boolean): Emitted['files'] {
  const { name, database, target, output, settings } = choices;
  const persisting = hasDescriptions && { models: { '+persist_docs': { relation: true, columns: true } } };
  const whole = {
    type: 'materialize',
    ...output,
    database: asTemplate(database),
    schema: asTemplate(schema),
  };
  return {
    'dbt_project.yml': yaml({ name, profile: name, ...settings, ...persisting }),
    'profiles.yml': yaml({ [name]: { target, outputs: { [target]: whole } } }),
    '.gitignore': '.headwater/\ndbt_packages/\nlogs/\ntarget/\n',
  };
}
