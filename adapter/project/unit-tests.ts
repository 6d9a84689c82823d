import { posix } from 'node:path';
import { parse } from 'csv-parse/sync';
import { messageOf } from '../../core/errors';
import { didYouMean } from '../../core/suggest';
import { referenceIn } from '../context/parsing';
import type { Place } from '../jinja';
import { errorAt } from '../problems';
import { findFiles, textOf } from './find-files';
import { sameVersion } from './nodes';
import type { Model, UnitTest, Version } from './nodes';
import { configure } from './parse-node';
import type { Draft, Loader } from './parse-node';
import type { Package } from './project-file';
import type { Entry } from './properties';
import type { Fixture, FixtureProperties, UnitTestProperties } from './property-schemas';

/** One unit test for each version of the model that the entry covers. */
export function loadUnitTests(
  loader: Loader,
  entry: Entry<UnitTestProperties>,
  models: readonly Model[],
): UnitTest[] {
  const { value, file } = entry;
  const pkg = file.package;
  const place = entry.placeOf(['model']);
  const named = models.filter((model) => model.name === value.model);
  if (named.length === 0) {
    const hint = didYouMean(
      value.model,
      models.map((model) => model.name),
    );
    throw errorAt(place, `there is no model '${value.model}' to test.${hint}`);
  }
  const given = value.given.map((fixture, index) => {
    const at = entry.placeOf(['given', index, 'input']);
    const input = fixture.input.trim() === 'this' ? ('this' as const) : referenceIn(fixture.input, at);
    return { input, written: fixture.input, fixture: fixtureOf(pkg, fixture, at) };
  });
  const expect = fixtureOf(pkg, value.expect, entry.placeOf(['expect']));
  const { include, exclude } = value.versions;
  const has = (versions: readonly Version[], model: Model): boolean =>
    versions.some((v) => sameVersion(v, model.version));
  return named
    .filter((model) => (!include || has(include, model)) && !has(exclude, model))
    .map(({ version, fqn, name, relation }) => {
      const folders = fqn.slice(0, version === undefined ? -1 : -2);
      const draft = {
        resourceType: 'unit_test',
        id: `unit_test.${pkg.name}.${name}.${value.name}${version === undefined ? '' : `_v${version}`}`,
        name: value.name,
        fqn: [...folders, name, value.name],
        file: file.file,
        path: file.path,
        place: entry.placeOf([]),
      } satisfies Draft;
      return {
        ...draft,
        ...configure(loader, pkg, draft, { patches: [value.config] }),
        description: value.description,
        references: [{ type: 'ref', name, package: pkg.name, version, place }],
        given,
        expect,
        overrides: value.overrides,
        details: {
          schema: relation.schema,
          version: version ?? null,
          versions: entry.written.versions
            ? { include: include ?? null, exclude: exclude.length > 0 ? exclude : null }
            : null,
        },
      };
    });
}

function fixtureOf(pkg: Package, { format, rows, fixture }: FixtureProperties, place: Place): Fixture {
  const written = { format, file: fixture };
  if (format === 'dict') {
    if (typeof rows === 'string' || fixture)
      throw errorAt(place, 'these rows are text: add format: csv or format: sql');
    return { ...written, rows: rows ?? [] };
  }
  const text = fixture ? readFixture(pkg, fixture, format, place) : rows;
  if (typeof text !== 'string')
    throw errorAt(place, `format ${format} needs rows as text, or the name of a fixture`);
  if (format === 'sql') return { ...written, sql: text };
  try {
    const cast = (cell: string): string | null => (cell === '' ? null : cell);
    return {
      ...written,
      rows: parse<Record<string, unknown>>(text, { columns: true, skip_empty_lines: true, cast }),
    };
  } catch (error) {
    throw errorAt(place, `these rows are not comma-separated values: ${messageOf(error)}`);
  }
}

function readFixture(pkg: Package, name: string, format: string, place: Place): string {
  const folders = pkg.settings['test-paths'].map((folder) => posix.join(folder, 'fixtures'));
  const files = findFiles(pkg, folders, [`.${format}`]);
  const file = files.find(({ stem }) => stem === name);
  if (file) return textOf(file);
  const hint = didYouMean(
    name,
    files.map(({ stem }) => stem),
  );
  throw errorAt(place, `there is no ${name}.${format} in ${folders.join(' or ')}.${hint}`);
}
