import type { Place } from '../jinja';
import type { Problems } from '../problems';
import { isRecord, listOf } from './config';
import type { Config } from './config';
import type { TestedThing } from './generic-tests';
import { columnsOf, testsOf } from './generic-tests';
import { sameVersion } from './nodes';
import type { Model, Version } from './nodes';
import type { Entry } from './properties';
import type { ColumnProperties, Constraint, ModelProperties, VersionProperties } from './property-schemas';
import { within } from './yaml-file';
import type { Located } from './yaml-file';

/** What a properties file says about one model file or seed. */
export interface Description extends TestedThing {
  readonly name: string;
  /** The name of the file that it describes. */
  readonly stem: string;
  readonly place: Place;
  readonly description: string;
  readonly docBlocks: readonly string[];
  readonly timeSpine: Config | undefined;
  readonly patches: readonly Config[];
  readonly unrenderedPatches: readonly Config[];
  readonly constraints: readonly Constraint[];
  readonly deprecationDate: Date | undefined;
  readonly version?: Version;
  readonly latestVersion?: Version;
}

export function describeModel(entry: Entry<ModelProperties>): Description {
  const { name, description, config, meta, docs, access, group, constraints, deprecation_date } = entry.value;
  const beside = {
    ...(Object.keys(meta).length > 0 && { meta }),
    ...(Object.keys(docs).length > 0 && { docs }),
    ...(access && { access }),
    ...(group && { group }),
  };
  return {
    name,
    stem: name,
    file: entry.file,
    place: entry.placeOf(['name']),
    description,
    docBlocks: entry.value.doc_blocks,
    timeSpine: entry.value.time_spine,
    patches: [beside, config],
    unrenderedPatches: [beside, configOf(entry.written)],
    constraints,
    deprecationDate: deprecation_date,
    columns: columnsOf(entry),
    tests: testsOf(entry),
  };
}

/** The fields that a node takes from its description, if it has one. */
export function documentedBy(
  description: Description | undefined,
): Pick<Model, 'description' | 'docBlocks' | 'columns' | 'patchFile'> {
  return {
    description: description?.description ?? '',
    docBlocks: description?.docBlocks,
    columns: description?.columns.map((column) => column.value) ?? [],
    patchFile: description?.file.file,
  };
}

/** Version 2 of `orders` is in `orders_v2.sql`, in the file that `defined_in` names, or if it is the latest in `orders.sql`. */
export function describeVersions(
  entry: Entry<ModelProperties>,
  stems: ReadonlySet<string>,
  problems: Problems,
): Description[] {
  const model = describeModel(entry);
  const numbers = entry.value.versions.map(({ v }) => v);
  const latestVersion = entry.value.latest_version ?? numbers.toSorted(compareVersions).at(-1);
  if (!numbers.some((v) => sameVersion(v, latestVersion))) {
    problems.add(
      entry.placeOf(['latest_version']),
      `latest_version is none of the versions of '${model.name}' (${numbers.join(', ')})`,
    );
  }
  return entry.value.versions.map((value, index) => {
    const version = within(entry, ['versions', index], value);
    if (numbers.slice(0, index).some((v) => sameVersion(v, value.v))) {
      problems.add(version.placeOf(['v']), `'${model.name}' lists version ${value.v} twice`);
    }
    const stem = value.defined_in ?? `${model.name}_v${value.v}`;
    const isBare = !stems.has(stem) && stems.has(model.name) && sameVersion(value.v, latestVersion);
    return {
      ...model,
      stem: isBare ? model.name : stem,
      place: version.placeOf(['v']),
      version: value.v,
      latestVersion,
      description: value.description || model.description,
      docBlocks: value.description ? value.doc_blocks : model.docBlocks,
      patches: [...model.patches, value.access ? { access: value.access } : {}, value.config],
      unrenderedPatches: [...model.unrenderedPatches, configOf(listOf(entry.written.versions)[index])],
      constraints: value.constraints.length > 0 ? value.constraints : model.constraints,
      deprecationDate: value.deprecation_date,
      columns: columnsOfVersion(model.columns, version),
      tests: (value.tests ?? value.data_tests) ? testsOf(version) : model.tests,
    };
  });
}

export function compareVersions(a: Version | undefined, b: Version | undefined): number {
  const difference = Number(a) - Number(b);
  return Number.isNaN(difference) ? String(a).localeCompare(String(b)) : difference;
}

function configOf(written: unknown): Config {
  return isRecord(written) && isRecord(written.config) ? written.config : {};
}

function columnsOfVersion(
  inherited: readonly Located<ColumnProperties>[],
  version: Located<VersionProperties>,
): Located<ColumnProperties>[] {
  const { columns } = version.value;
  const own = columns.flatMap((column, index) =>
    column.name === undefined ? [] : [within(version, ['columns', index], column)],
  );
  const { include, exclude } = columns.find((column) => column.name === undefined) ?? {
    include: ['all'],
    exclude: [] as string[],
  };
  const kept = inherited.filter(
    ({ value: { name } }) =>
      [name, 'all', '*'].some((match) => include.includes(match)) &&
      !exclude.includes(name) &&
      !own.some((column) => column.value.name === name),
  );
  return [...kept, ...own];
}
