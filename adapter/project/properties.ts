import { z } from 'zod';
import { settingsContext } from '../context/settings';
import type { Environment } from '../context/environment';
import { readYaml } from '../files';
import { formatPlace } from '../jinja';
import { didYouMean } from '../../core/suggest';
import { Problems } from '../problems';
import { DocsBlocks } from './docs-blocks';
import { findFiles } from './find-files';
import type { ProjectFile } from './find-files';
import { describedFolders } from './macros';
import type { DocsBlock } from './macros';
import { searchOrder } from './project-file';
import type { Package } from './project-file';
import {
  exposureSchema,
  groupSchema,
  macroSchema,
  modelSchema,
  sourceSchema,
  unitTestSchema,
} from './property-schemas';
import type {
  ExposureProperties,
  GroupProperties,
  MacroProperties,
  ModelProperties,
  SourceProperties,
  UnitTestProperties,
} from './property-schemas';
import { metricSchema, savedQuerySchema, semanticModelSchema } from './semantic/schemas';
import type { MetricProperties, SavedQueryProperties, SemanticModelProperties } from './semantic/schemas';
import { check, isHookKey, mapping, optional, renderYaml, within } from './yaml-file';
import type { Located, Path } from './yaml-file';

/** One item of a list in a properties file. */
export interface Entry<T> extends Located<T> {
  readonly file: ProjectFile;
  /** Before its Jinja is rendered. */
  readonly written: Record<string, unknown>;
}

export interface Properties {
  readonly models: Entry<ModelProperties>[];
  readonly seeds: Entry<ModelProperties>[];
  readonly singularTests: Entry<ModelProperties>[];
  readonly snapshots: Entry<ModelProperties>[];
  readonly sources: Entry<SourceProperties>[];
  readonly unitTests: Entry<UnitTestProperties>[];
  readonly exposures: Entry<ExposureProperties>[];
  readonly analyses: Entry<ModelProperties>[];
  readonly groups: Entry<GroupProperties>[];
  readonly macros: Entry<MacroProperties>[];
  readonly semanticModels: Entry<SemanticModelProperties>[];
  readonly metrics: Entry<MetricProperties>[];
  readonly savedQueries: Entry<SavedQueryProperties>[];
}

const SECTIONS = [
  'models',
  'seeds',
  'data_tests',
  'snapshots',
  'sources',
  'unit_tests',
  'exposures',
  'analyses',
  'groups',
  'macros',
  'semantic_models',
  'metrics',
  'saved_queries',
] as const;
const sectionSchema = optional(z.array(mapping), []);

/** Every properties file of a package. An entry that is wrong is recorded and left out. */
export function readProperties(
  environment: Environment,
  pkg: Package,
  docs: ReadonlyMap<string, DocsBlock>,
  problems: Problems,
): Properties {
  const blocks = new DocsBlocks(docs, searchOrder(environment.root, pkg.name));
  const globals = settingsContext(environment, pkg, { doc: blocks.function });
  const documents = findFiles(pkg, describedFolders(pkg), ['.yml', '.yaml']).flatMap(
    (file) => problems.attempt(() => [readDocument(file, problems)]) ?? [],
  );
  const section = <T>(key: (typeof SECTIONS)[number], schema: z.ZodType<T>, errors = problems): Entry<T>[] =>
    documents.flatMap(({ file, document }) => {
      const items = errors.attempt(() =>
        check(sectionSchema, within(document, [key], document.value[key]), key),
      );
      return (items ?? []).flatMap((written, index) => {
        const item = within(document, [key, index], blocks.noteUses(written));
        const isLate = (path: Path): boolean => isRenderedLater(path) || isMetricFlowText(key, path);
        const value = errors.attempt(() => check(schema, renderYaml(item, globals, isLate)));
        return value === undefined ? [] : [{ ...within(item, [], value), file, written }];
      });
    });
  // Nothing is built from these, so a mistake in one need not stop the project.
  const harmless = new Problems();
  const properties = {
    models: section('models', modelSchema),
    seeds: section('seeds', modelSchema),
    singularTests: section('data_tests', modelSchema),
    snapshots: section('snapshots', modelSchema),
    sources: section('sources', sourceSchema),
    unitTests: section('unit_tests', unitTestSchema),
    exposures: section('exposures', exposureSchema),
    analyses: section('analyses', modelSchema, harmless),
    groups: section('groups', groupSchema, harmless),
    macros: section('macros', macroSchema, harmless),
    semanticModels: section('semantic_models', semanticModelSchema, harmless),
    metrics: section('metrics', metricSchema, harmless),
    savedQueries: section('saved_queries', savedQuerySchema, harmless),
  };
  problems.addWarnings(harmless.errors.map((error) => `${error} (this entry is left out)`));
  return properties;
}

function readDocument(
  file: ProjectFile,
  problems: Problems,
): { file: ProjectFile; document: Located<Record<string, unknown>> } {
  const yaml = readYaml(file.absolutePath, file.shown);
  problems.addWarnings(yaml.warnings);
  const value = check(optional(mapping, {}), yaml);
  for (const key of Object.keys(value)) {
    const hint = SECTIONS.some((section) => section === key) ? '' : didYouMean(key, SECTIONS);
    if (hint) problems.warn(yaml.keyPlaceOf([key]), `the key '${key}' is ignored.${hint}`);
  }
  return { file, document: within(yaml, [], value) };
}

/** The entries by name. A second entry for one name is a mistake, since only one could count. */
export function byName<T extends { name: string }>(
  entries: readonly Entry<T>[],
  problems: Problems,
): Map<string, Entry<T>> {
  const found = new Map<string, Entry<T>>();
  for (const entry of entries) {
    const { name } = entry.value;
    const twin = found.get(name);
    if (!twin) found.set(name, entry);
    else
      problems.add(
        entry.placeOf([]),
        `'${name}' is also described at ${formatPlace(twin.placeOf([]))}; merge the two`,
      );
  }
  return found;
}

function isRenderedLater(path: Path): boolean {
  const key = path.at(-1);
  return key === 'tests' || key === 'data_tests' || key === 'loaded_at_query' || isHookKey(key);
}

/** A filter of the semantic layer looks like Jinja, and is MetricFlow's to read. */
function isMetricFlowText(section: string, path: Path): boolean {
  return (
    (section === 'metrics' && path.at(-1) === 'filter') ||
    (section === 'saved_queries' && path[1] === 'where')
  );
}
