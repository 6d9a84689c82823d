import { createHash } from 'node:crypto';
import { renderYamlValue } from '../builtins';
import { settingsContext } from '../context/settings';
import { didYouMean } from '../../core/suggest';
import { fromPlain, mapRecord, repr, toText } from '../jinja';
import type { Globals, Place, Value } from '../jinja';
import { errorAt } from '../problems';
import { isRecord, tagsOf } from './config';
import type { Config } from './config';
import { fqnOf } from './find-files';
import type { ProjectFile } from './find-files';
import { macrosNamedIn } from './macro-calls';
import { BUILTIN_PACKAGE } from './macros';
import type { DataTest, RelationNode } from './nodes';
import { parseNode } from './parse-node';
import type { Draft, Loader } from './parse-node';
import type { ColumnProperties, TestProperties } from './property-schemas';
import { hasJinja, renderYaml, within } from './yaml-file';
import type { Located } from './yaml-file';

export interface TestedThing {
  readonly file: ProjectFile;
  readonly tests: readonly Located<TestProperties>[];
  readonly columns: readonly Located<ColumnProperties>[];
}

/** The name under which a generic test's template finds its arguments. */
export const TEST_ARGUMENTS = '_dbt_generic_test_kwargs';

/** Settings that may stand among the arguments, as they did before `config:`. */
const SETTINGS = new Set(
  'severity tags enabled where limit warn_if error_if fail_calc store_failures store_failures_as meta database schema alias'.split(
    ' ',
  ),
);

export function testsOf(
  owner: Located<Partial<Record<'tests' | 'data_tests', TestProperties[]>>>,
): Located<TestProperties>[] {
  return (['tests', 'data_tests'] as const).flatMap((key) =>
    (owner.value[key] ?? []).map((test, index) => within(owner, [key, index], test)),
  );
}

export function columnsOf(owner: Located<{ columns: ColumnProperties[] }>): Located<ColumnProperties>[] {
  return owner.value.columns.map((column, index) => within(owner, ['columns', index], column));
}

export function genericTests(
  loader: Loader,
  subject: RelationNode,
  { file, tests, columns }: TestedThing,
  section = `${subject.resourceType}s`,
): DataTest[] {
  const written = [
    ...columns.flatMap((column) => testsOf(column).map((test) => ({ test, column: column.value }))),
    ...tests.map((test) => ({ test, column: undefined })),
  ];
  const key = `${section}.${subject.resourceType === 'source' ? subject.sourceName : subject.name}`;
  return written.flatMap(
    ({ test, column }) =>
      loader.problems.attempt(() => genericTest(loader, subject, file, test, column, key)) ?? [],
  );
}

function genericTest(
  loader: Loader,
  subject: RelationNode,
  file: ProjectFile,
  written: Located<TestProperties>,
  column: ColumnProperties | undefined,
  file_key_name: string,
): DataTest {
  const place = written.placeOf([]);
  const { macro, settings, given, name: givenName, description } = takeApart(written.value, place);
  const [name = '', namespace] = macro.split('.').reverse();
  const isQuoted =
    column?.quote ??
    (subject.resourceType === 'source' &&
      'column' in subject.relation.quoting &&
      subject.relation.quoting.column);
  const columnName = column && (isQuoted ? `"${column.name}"` : column.name);
  const args = { ...given, ...(columnName !== undefined && { column_name: columnName }) };
  const prefix = [namespace, subject.resourceType === 'source' && 'source', name, subjectName(subject)];
  const { full, short } = givenName
    ? { full: givenName, short: givenName }
    : namesOf(prefix.filter(Boolean).join('_'), args);
  const kwargs = { ...args, model: `{{ get_where_subquery(${subjectCall(subject)}) }}` };
  const hash = md5(full + repr(asTexts({ namespace: namespace ?? null, name, kwargs }))).slice(-10);
  const draft = {
    resourceType: 'test',
    id: `test.${file.package.name}.${full}.${hash}`,
    name: full,
    fqn: fqnOf(file, full),
    file: file.file,
    path: `${short}.sql`,
    place,
  } satisfies Draft;
  const rendered = renderYaml(
    { value: settings, placeOf: () => place },
    settingsContext(loader.environment, file.package),
  );
  const set = Object.entries(rendered.value as Config).filter(([, value]) => value !== null);
  const overrides: Config = Object.fromEntries(
    short === full || 'alias' in settings ? set : [...set, ['alias', short]],
  );
  const code = {
    text: `{{ ${namespace ? `${namespace}.` : ''}test_${name}(**${TEST_ARGUMENTS}) }}`,
    start: place,
    members: (globals: Globals) => ({ [TEST_ARGUMENTS]: renderArguments(kwargs, place, globals) }),
  };
  const parsed = parseNode(loader, file.package, draft, code, { overrides });
  const lack =
    parsed.config.enabled && subject.config.enabled
      ? lackOfMacro(loader, file.package.name, namespace, name)
      : undefined;
  if (lack) loader.problems.warn(place, lack);
  return {
    ...draft,
    ...parsed,
    ...(lack && { template: undefined, refusal: errorAt(place, lack).message }),
    macros: [...parsed.macros, ...macrosNamedIn(kwargs.model, loader.environment, file.package.name)],
    details: {
      file_key_name,
      group: subject.config.group ?? null,
      raw_code: code.text + configCall(overrides),
    },
    references: parsed.references.map((reference) => ({ ...reference, place })),
    tags: tagsOf(
      parsed.tags,
      column?.tags,
      column?.config.tags,
      subject.resourceType === 'source' ? subject.tags : [],
    ).sort(),
    description,
    generic: { name, namespace, arguments: kwargs, column: columnName, subject: subject.id },
  };
}

/** dbt writes a test's settings into its code. */
function configCall(settings: Config): string {
  const keys = [...new Set([...SETTINGS, ...Object.keys(settings)])].filter((key) => key in settings);
  const literal = (value: unknown): string =>
    typeof value === 'string' ? `"${value.replaceAll('"', '\\"')}"` : repr(fromPlain(value));
  return keys.length > 0
    ? `{{ config(${keys.map((key) => `${key}=${literal(settings[key])}`).join(',')}) }}`
    : '';
}

interface Parts {
  readonly macro: string;
  readonly name: string | undefined;
  readonly description: string;
  readonly settings: Config;
  readonly given: Config;
}

/** A test is `name`, `{name: {…}}` or `{test_name: name, …}`. */
function takeApart(test: TestProperties, place: Place): Parts {
  const written = typeof test === 'string' ? { [test]: {} } : test;
  const { test_name: named, ...rest } = written;
  const [first, ...others] = Object.entries(typeof named === 'string' ? { [named]: rest } : written);
  if (!first || others.length > 0 || !isRecord(first[1] ?? {}) || !/^(\w+\.)?\w+$/.test(first[0])) {
    throw errorAt(
      place,
      "a test is a name, with its arguments indented under it; check this one's indentation",
    );
  }
  const { name, description, config, arguments: nested, ...loose } = (first[1] ?? {}) as Config;
  const entries = Object.entries({ ...loose, ...(isRecord(nested) && nested) });
  return {
    macro: first[0],
    name: typeof name === 'string' ? name : undefined,
    description: typeof description === 'string' ? description : '',
    settings: {
      ...Object.fromEntries(entries.filter(([key]) => SETTINGS.has(key))),
      ...(isRecord(config) && config),
    },
    given: Object.fromEntries(entries.filter(([key]) => !SETTINGS.has(key))),
  };
}

function lackOfMacro(
  loader: Loader,
  own: string,
  namespace: string | undefined,
  name: string,
): string | undefined {
  const { macros, root } = loader.environment;
  const searched = (namespace ? [namespace] : [own, root.name, BUILTIN_PACKAGE]).flatMap(
    (pkg) => macros.get(pkg) ?? [],
  );
  if (searched.some((found) => found.has(`test_${name}`))) return undefined;
  const known = searched.flatMap((found) =>
    [...found.keys()].flatMap((key) => /^test_(.*)/.exec(key)?.[1] ?? []),
  );
  const hint =
    searched.length > 0
      ? didYouMean(name, known)
      : ` Add '${namespace ?? ''}' to packages.yml, then run headwater deps.`;
  return `there is no generic test '${name}'.${hint}`;
}

function subjectName(subject: RelationNode): string {
  if (subject.resourceType === 'source') return `${subject.sourceName}_${subject.name}`;
  return subject.resourceType === 'model' && subject.version
    ? `${subject.name}_v${subject.version}`
    : subject.name;
}

function subjectCall(subject: RelationNode): string {
  if (subject.resourceType === 'source') return `source(${repr(subject.sourceName)}, ${repr(subject.name)})`;
  const version = subject.resourceType === 'model' ? subject.version : undefined;
  return `ref(${repr(subject.name)}${version === undefined ? '' : `, version=${repr(String(version))}`})`;
}

/** The names that dbt gives a test. They must agree, since selectors and stored failures go by them. */
function namesOf(prefix: string, args: Config): { full: string; short: string } {
  const words = Object.keys(args)
    .sort()
    .flatMap((key) => (isRecord(args[key]) ? Object.values(args[key]) : args[key]))
    .map((part) => toText(fromPlain(part)).replace(/\W+/g, '_'));
  const full = `${prefix}_${words.join('__')}`;
  return { full, short: full.length < 64 ? full : `${prefix.slice(0, 30)}_${md5(full)}` };
}

function asTexts(data: unknown): Value {
  if (Array.isArray(data)) return data.map(asTexts);
  if (!isRecord(data)) return toText(fromPlain(data));
  return new Map(
    Object.keys(data)
      .sort()
      .map((key) => [key, asTexts(data[key])]),
  );
}

function md5(text: string): string {
  return createHash('md5').update(text).digest('hex');
}

/** An argument may hold Jinja, or be a bare call such as `ref('customers')`. */
export function renderArguments(args: Config, place: Place, globals: Globals): Value {
  const render = (value: unknown): Value => {
    if (Array.isArray(value)) return value.map(render);
    if (isRecord(value)) return fromPlain(mapRecord(value, render));
    if (typeof value !== 'string') return fromPlain(value);
    const text = /^\s*(env_var|ref|var|source|doc)\s*\(.+\)\s*$/.test(value) ? `{{ ${value} }}` : value;
    if (!hasJinja(text)) return text;
    return renderYamlValue(text, place, globals);
  };
  return new Map(
    Object.entries(args).map(([key, value]) => [
      key,
      key === 'column_name' ? fromPlain(value) : render(value),
    ]),
  );
}
