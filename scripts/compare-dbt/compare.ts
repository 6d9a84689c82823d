import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';

type Data = Readonly<Record<string, unknown>>;
type Manifest = Readonly<Record<string, Readonly<Record<string, Data>> | undefined>>;

export interface Difference {
  readonly id: string;
  /** `sql`, `node` for one that only one tool has, or the path of a field, such as `config.tags`. */
  readonly field: string;
  readonly dbt: unknown;
  readonly headwater: unknown;
}

export interface Comparison {
  /** How many nodes dbt has, and how many of those are the same here in every field. */
  readonly nodes: number;
  readonly sameEntries: number;
  /** How many nodes dbt compiled, and how many of those have the same SQL here. */
  readonly compiled: number;
  readonly sameSql: number;
  readonly differences: readonly Difference[];
}

const SECTIONS = 'nodes sources exposures unit_tests groups metrics semantic_models saved_queries'.split(' ');

/** These tell of one run, or of how a tool works inside. */
const NOT_COMPARED = new Set([
  ...[
    'created_at',
    'build_path',
    'compiled',
    'compiled_code',
    'compiled_path',
    'extra_ctes',
    'extra_ctes_injected',
  ],
  // Each tool has other built-in macros.
  'depends_on.macros',
  // dbt takes these digests of Python objects, or of a whole file with several nodes.
  ...['contract.checksum', 'unit_test checksum', 'snapshot checksum', 'operation checksum'],
]);

/** dbt's order in these comes from Python's sets, from the order of parsing, or from its moving a fixture's fullest row first. */
const UNORDERED = /(^|\.)(tags|primary_key|refs|sources|depends_on\.nodes|input_measures|rows)$/;

export function readManifest(targetDir: string): Manifest {
  return JSON.parse(readFileSync(join(targetDir, 'manifest.json'), 'utf8')) as Manifest;
}

export function compareManifests(dbt: Manifest, ours: Manifest): Comparison {
  const [theirNodes, ourNodes] = [nodesOf(dbt), nodesOf(ours)];
  const differences = [...new Set([...theirNodes.keys(), ...ourNodes.keys()])].flatMap((id): Difference[] => {
    const [theirs, our] = [theirNodes.get(id), ourNodes.get(id)];
    const sql = [theirs, our].map((node) =>
      typeof node?.compiled_code === 'string' ? withoutSpace(node.compiled_code) : undefined,
    );
    return [
      ...(sql[0] !== undefined && sql[0] !== sql[1]
        ? [{ id, field: 'sql', dbt: sql[0], headwater: sql[1] }]
        : []),
      ...(theirs && our
        ? differingFields(id, '', theirs, our)
        : [{ id, field: 'node', dbt: Boolean(theirs), headwater: Boolean(our) }]),
    ];
  });
  const differing = (isSql: boolean): number =>
    new Set(
      differences
        .filter(({ id, field }) => theirNodes.has(id) && (field === 'sql') === isSql)
        .map(({ id }) => id),
    ).size;
  const compiled = [...theirNodes.values()].filter((node) => typeof node.compiled_code === 'string').length;
  return {
    nodes: theirNodes.size,
    sameEntries: theirNodes.size - differing(false),
    compiled,
    sameSql: compiled - differing(true),
    differences,
  };
}

/** dbt keeps a test of something disabled among its nodes, and marks it so. */
function nodesOf(manifest: Manifest): Map<string, Data> {
  const entries = SECTIONS.flatMap((section) => Object.entries(manifest[section] ?? {}));
  return new Map(entries.filter(([, { config }]) => !isMapping(config) || config.enabled !== false));
}

/** White space matters inside quotes, between two words, and as the end of a `--` comment. */
export function withoutSpace(sql: string): string {
  const tokens = sql.match(/--.*|\/\*[^]*?\*\/|'[^']*'|"[^"]*"|[\w$.]+|[<>=!:|]+|\S/g) ?? [];
  return tokens
    .map((token) => (/^(--|\/\*)/.test(token) ? `${token.trim().replace(/\s+/g, ' ')}\n` : token))
    .join(' ');
}

function differingFields(id: string, field: string, dbt: unknown, headwater: unknown): Difference[] {
  if (NOT_COMPARED.has(field) || NOT_COMPARED.has(`${id.replace(/\..*/, '')} ${field}`)) return [];
  if (field === 'given' && Array.isArray(dbt) && Array.isArray(headwater))
    return differingFields(
      id,
      field,
      Object.fromEntries(dbt.entries()),
      Object.fromEntries(headwater.entries()),
    );
  if (isMapping(dbt) && isMapping(headwater)) {
    return Object.keys({ ...dbt, ...headwater }).flatMap((key) =>
      differingFields(id, field ? `${field}.${key}` : key, dbt[key], headwater[key]),
    );
  }
  const [left, right] = [dbt, headwater].map((value) => {
    if (typeof value === 'string' && field.endsWith('-hook')) return value.trim();
    return Array.isArray(value) && UNORDERED.test(field) ? [...new Set(value.map(canonical))].sort() : value;
  });
  return isDeepStrictEqual(left, right) ? [] : [{ id, field, dbt, headwater }];
}

/** Without the order of keys. A version is the same as a number and as text. */
function canonical(data: unknown): string {
  return JSON.stringify(data, (_key, value: unknown) =>
    isMapping(value)
      ? Object.entries({
          ...value,
          ...(typeof value.version === 'number' && { version: String(value.version) }),
        }).sort()
      : value,
  );
}

function isMapping(value: unknown): value is Data {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
