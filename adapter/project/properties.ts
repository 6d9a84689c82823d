import { z } from 'zod';
import { settingsContext } from '../context/settings';
import type { Environment } from '../context/environment';
import { readYaml } from '../files';
import { defineFunction, formatPlace, toText } from '../jinja';
import type { Value } from '../jinja';
import { HeadwaterError } from '../../core/errors';
import { didYouMean } from '../../core/suggest';
import type { Problems } from '../problems';
import { findFiles } from './find-files';
import type { ProjectFile } from './find-files';
import { describedFolders } from './macros';
import type { Package } from './project-file';
import { exposureSchema, modelSchema, sourceSchema, unitTestSchema } from './property-schemas';
import type {
  ExposureProperties,
  ModelProperties,
  SourceProperties,
  UnitTestProperties,
} from './property-schemas';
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
}

const SECTIONS = [
  'models',
  'seeds',
  'data_tests',
  'snapshots',
  'sources',
  'unit_tests',
  'exposures',
] as const;
const sectionSchema = optional(z.array(mapping), []);

/** Every properties file of a package. An entry that is wrong is recorded and left out. */
export function readProperties(
  environment: Environment,
  pkg: Package,
  docs: ReadonlyMap<string, string>,
  problems: Problems,
): Properties {
  const globals = settingsContext(environment, pkg, {
    doc: docFunction(docs, [pkg.name, environment.root.name]),
  });
  const documents = findFiles(pkg, describedFolders(pkg), ['.yml', '.yaml']).flatMap(
    (file) => problems.attempt(() => [readDocument(file, problems)]) ?? [],
  );
  const section = <T>(key: (typeof SECTIONS)[number], schema: z.ZodType<T>): Entry<T>[] =>
    documents.flatMap(({ file, document }) => {
      const items = problems.attempt(() =>
        check(sectionSchema, within(document, [key], document.value[key]), key),
      );
      return (items ?? []).flatMap((written, index) => {
        const item = within(document, [key, index], written);
        const value = problems.attempt(() => check(schema, renderYaml(item, globals, isRenderedLater)));
        return value === undefined ? [] : [{ ...within(item, [], value), file, written }];
      });
    });
  return {
    models: section('models', modelSchema),
    seeds: section('seeds', modelSchema),
    singularTests: section('data_tests', modelSchema),
    snapshots: section('snapshots', modelSchema),
    sources: section('sources', sourceSchema),
    unitTests: section('unit_tests', unitTestSchema),
    exposures: section('exposures', exposureSchema),
  };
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

function docFunction(docs: ReadonlyMap<string, string>, nearest: readonly string[]): Value {
  return defineFunction('doc', ['name', 'block?'], (first, second) => {
    const name = toText(second ?? first);
    const keys =
      second === undefined
        ? [
            ...nearest.map((pkg) => `${pkg}.${name}`),
            ...[...docs.keys()].filter((key) => key.endsWith(`.${name}`)),
          ]
        : [`${toText(first)}.${name}`];
    const text = keys.map((key) => docs.get(key)).find((found) => found !== undefined);
    if (text !== undefined) return text;
    const known = [...docs.keys()].map((key) => key.replace(/^\w+\./, ''));
    throw new HeadwaterError(`there is no docs block '${name}'.${didYouMean(name, known)}`);
  });
}
