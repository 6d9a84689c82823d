import { posix } from 'node:path';
import picomatch from 'picomatch';
import { HeadwaterError } from '../../core/errors';
import type { SelectableNode, SelectionFacts } from './node';
import type { Criterion } from './syntax';

type Predicate = (node: SelectableNode) => boolean;
type Method = (value: string, facts: SelectionFacts, keys: readonly string[]) => Predicate;

const RESOURCE_TYPES =
  'model analysis test unit_test snapshot operation seed source exposure metric semantic_model saved_query function'.split(
    ' ',
  );
const STATE_KINDS = ['new', 'old', 'modified', 'unmodified'].concat(
  ['body', 'configs', 'persisted_descriptions', 'relation', 'macros', 'vars', 'contract'].map(
    (part) => `modified.${part}`,
  ),
);

/** A shell pattern in which `*` also crosses dots and slashes. */
function wildcard(pattern: string): (text: string | undefined) => boolean {
  const source = pattern.replace(/\*+|\[(!?)([^\]]+)\]|\W/g, (piece, negated?: string, members?: string) => {
    if (members !== undefined) return `[${negated ? '^' : ''}${members.replace(/[\\^]/g, '\\$&')}]`;
    return piece.startsWith('*') ? '.*' : piece === '?' ? '.' : `\\${piece}`;
  });
  try {
    const regex = new RegExp(`^${source}$`, 's');
    return (text) => text !== undefined && regex.test(text);
  } catch {
    throw new HeadwaterError(`The selection '${pattern}' has a range in [] that runs backwards.`);
  }
}

function oneOf(method: string, value: string, choices: readonly string[]): string {
  if (choices.includes(value)) return value;
  throw new HeadwaterError(
    `'${method}:${value}' is not a selection. After '${method}:' write one of ${choices.join(', ')}.`,
  );
}

function choose(method: string, choices: Record<string, Predicate>): Method {
  return (value) => choices[oneOf(method, value, Object.keys(choices))] ?? (() => false);
}

/** A name, or the leading parts of an fqn, with or without the package. */
const byFqn: Method = (value) => {
  const matches = wildcard(value);
  const hasWildcard = /[*?[\]]/.test(value);
  const asVersion = value.split('.').slice(-2).join('_');
  const startsWithValue = (fqn: readonly string[]): boolean =>
    hasWildcard ? matches(fqn.join('.')) : `${fqn.join('.')}.`.startsWith(`${value}.`);
  return ({ fqn, version, resourceType }) => {
    if (resourceType === 'source') return false;
    const name = fqn.at(version === undefined ? -1 : -2);
    if (name === value || (version !== undefined && fqn.slice(-2).join('_') === asVersion)) return true;
    return startsWithValue(fqn) || startsWithValue(fqn.slice(1)) || (!value.includes('.') && matches(name));
  };
};

/** A file, or any folder above it. */
const byPath: Method = (value) => {
  const matches = picomatch(posix.normalize(value.replaceAll('\\', '/')).replace(/\/$/, '') || '/', {
    dot: true,
    nonegate: true,
  });
  const within = (path: string): boolean =>
    matches(path) || (path !== posix.dirname(path) && within(posix.dirname(path)));
  return ({ path, patchPath }) => within(path) || (patchPath !== undefined && matches(patchPath));
};

/** `[package.]name`, or for a source `[package.]source[.table]`. */
const byName =
  (resourceType: string): Method =>
  (value) => {
    const parts = value.split('.');
    const isSource = resourceType === 'source';
    if (parts.length > (isSource ? 3 : 2))
      throw new HeadwaterError(`The selection '${resourceType}:${value}' has too many dots.`);
    const [name, second, third] = (isSource && parts.length === 1 ? [...parts, '*'] : parts)
      .reverse()
      .map(wildcard);
    const [source, packageName] = isSource ? [second, third] : [undefined, second];
    return (node) =>
      node.resourceType === resourceType &&
      [name?.(node.name), source?.(node.sourceName), packageName?.(node.packageName)].every(
        (holds) => holds ?? true,
      );
  };

const byConfig: Method = (value, _facts, keys) => {
  const isWanted = (setting: unknown): boolean => {
    if (typeof setting !== 'string' && typeof setting !== 'boolean') return false;
    const ignoresCase = typeof setting === 'boolean' || keys[0] === 'severity';
    return ignoresCase ? String(setting).toLowerCase() === value.toLowerCase() : setting === value;
  };
  const descend = (setting: unknown, key: string): unknown =>
    (setting as Record<string, unknown> | null | undefined)?.[key];
  return ({ config }) => [keys.reduce(descend, config)].flat().some(isWanted);
};

/** Below zero for an old version, and NaN for a node that has none. */
function ageOf({ version, latestVersion }: SelectableNode): number {
  if (version === undefined || latestVersion === undefined) return NaN;
  const difference = Number(version) - Number(latestVersion);
  const [own, latest] = [String(version), String(latestVersion)];
  return Number.isNaN(difference) ? Number(own > latest) - Number(own < latest) : difference;
}

const matching =
  (textsOf: (node: SelectableNode) => readonly (string | undefined)[]) =>
  (value: string): Predicate => {
    const matches = wildcard(value);
    return (node) => textsOf(node).some(matches);
  };

function needsState(method: string): never {
  throw new HeadwaterError(
    `'${method}:' compares with an earlier run. Name the folder of its artifacts with --state.`,
  );
}

const isGeneric: Predicate = (node) => node.resourceType === 'test' && node.testName !== undefined;

const METHODS = new Map(
  Object.entries<Method>({
    fqn: byFqn,
    path: byPath,
    config: byConfig,
    tag: matching((node) => node.tags),
    group: matching((node) => [node.group]),
    file: matching(({ path }) => [posix.basename(path), posix.parse(path).name]),
    test_name: matching((node) => [node.resourceType === 'unit_test' ? node.name : node.testName]),
    package: (value, { projectName }) =>
      matching((node) => [node.packageName])(value === 'this' ? projectName : value),
    access: (value) => (node) => node.resourceType === 'model' && (node.access ?? 'protected') === value,
    ...Object.fromEntries(
      ['source', 'exposure', 'unit_test', 'metric', 'semantic_model', 'saved_query'].map((type) => [
        type,
        byName(type),
      ]),
    ),
    resource_type: (value) => {
      const wanted = oneOf('resource_type', value, RESOURCE_TYPES);
      return (node) => node.resourceType === wanted;
    },
    test_type: choose('test_type', {
      generic: isGeneric,
      schema: isGeneric,
      singular: (node) => node.resourceType === 'test' && !isGeneric(node),
      data: (node) => node.resourceType === 'test',
      unit: (node) => node.resourceType === 'unit_test',
    }),
    version: choose('version', {
      latest: (node) => ageOf(node) === 0,
      prerelease: (node) => ageOf(node) > 0,
      old: (node) => ageOf(node) < 0,
      none: (node) => node.resourceType === 'model' && node.version === undefined,
    }),
    state: (value, { state = needsState('state') }) => {
      const kind = oneOf('state', value, STATE_KINDS);
      return (node) => state(node, kind);
    },
    source_status: (value, { fresher = needsState('source_status') }) => {
      oneOf('source_status', value, ['fresher']);
      const ids = fresher();
      return (node) => ids.has(node.id);
    },
    result:
      (value, { results = needsState('result') }) =>
      (node) =>
        results.get(node.id) === value,
  }),
);

export function predicateOf({ method, value }: Criterion, facts: SelectionFacts): Predicate {
  const [name = '', ...keys] = method.split('.');
  const known = METHODS.get(name);
  if (known) return known(value, facts, keys);
  throw new HeadwaterError(
    `'${name}' is not a selection method. Use one of ${[...METHODS.keys()].sort().join(', ')}.`,
  );
}
