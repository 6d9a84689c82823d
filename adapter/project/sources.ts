import { isRecord, tagsOf } from './config';
import type { Config } from './config';
import { fqnOf } from './find-files';
import { columnsOf, genericTests, testsOf } from './generic-tests';
import type { Node, SourceTable } from './nodes';
import { configure } from './parse-node';
import type { Draft, Loader } from './parse-node';
import type { Entry } from './properties';
import type { SourceProperties } from './property-schemas';
import { within } from './yaml-file';

/** The tables of one `sources:` entry, each followed by its generic tests. */
export function loadSource(loader: Loader, entry: Entry<SourceProperties>): Node[] {
  const { file, value: source } = entry;
  return source.tables.flatMap((table, index) => {
    const located = within(entry, ['tables', index], table);
    const draft = {
      resourceType: 'source',
      id: `source.${file.package.name}.${source.name}.${table.name}`,
      name: table.name,
      fqn: fqnOf(file, source.name, table.name),
      file: file.file,
      path: file.file,
      place: located.placeOf([]),
    } satisfies Draft;
    // These settings may stand beside `config` too. Weakest first.
    const levels: Config[] = [source, source.config, table, table.config];
    const { freshness: ownFreshness, ...settings } = { ...source.config, ...table.config };
    const patch = {
      ...settings,
      ...loadedAtOf(levels),
      meta: Object.assign({}, ...levels.map(({ meta }) => meta)) as Config,
      tags: tagsOf(...levels.map(({ tags }) => tags)).sort(),
    };
    const configured = configure(loader, file.package, draft, { patches: [patch] });
    const freshness = freshnessOf([configured.config, ...levels]);
    const node: SourceTable = {
      ...draft,
      ...configured,
      config: { ...configured.config, freshness },
      unrenderedConfig: {
        loaded_at_field: null,
        loaded_at_query: null,
        ...configured.unrenderedConfig,
        ...(levels.some((level) => level.freshness !== undefined) && { freshness }),
      },
      docBlocks: table.doc_blocks,
      details: {
        loader: source.loader,
        source_description: source.description,
        source_meta: { ...source.meta, ...(isRecord(source.config.meta) && source.config.meta) },
        external: table.external ? { ...NOT_EXTERNAL, ...table.external } : null,
        unrendered_database: entry.written.database,
        unrendered_schema: entry.written.schema,
      },
      sourceName: source.name,
      description: table.description,
      columns: table.columns,
      references: [],
      relation: {
        database: source.database ?? loader.environment.profile.database,
        schema: source.schema ?? source.name,
        identifier: table.identifier ?? table.name,
        quoting: { ...source.quoting, ...table.quoting },
      },
    };
    return [
      node,
      ...genericTests(loader, node, { file, tests: testsOf(located), columns: columnsOf(located) }),
    ];
  });
}

const NOT_EXTERNAL = {
  location: null,
  file_format: null,
  row_format: null,
  tbl_properties: null,
  partitions: null,
};

/** The field or the query that tells when rows arrived. The nearest level that speaks of either decides both. */
function loadedAtOf(levels: readonly Config[]): Config {
  const nearest = levels.findLast(
    (level) => level.loaded_at_field !== undefined || level.loaded_at_query !== undefined,
  );
  return nearest
    ? { loaded_at_field: nearest.loaded_at_field ?? null, loaded_at_query: nearest.loaded_at_query ?? null }
    : {};
}

/** Each level changes the thresholds that it names. One that says null switches the check off. */
function freshnessOf(levels: readonly Config[]): Config | null {
  const never = { count: null, period: null };
  const nothing = { warn_after: never, error_after: never, filter: null };
  return levels.reduce<Config | null>((merged, { freshness }) => {
    if (freshness === null) return null;
    return isRecord(freshness) && Object.keys(freshness).length > 0
      ? { ...(merged ?? nothing), ...freshness }
      : merged;
  }, nothing);
}
