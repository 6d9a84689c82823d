import { z } from 'zod';

export type Config = Readonly<Record<string, unknown>>;

const APPENDED = new Set(['tags', 'pre-hook', 'post-hook', 'packages']);
const UPDATED = new Set(['meta', 'docs', 'contract', 'quoting', 'column_types']);
const SPELLINGS = new Map([
  ['pre_hook', 'pre-hook'],
  ['post_hook', 'post-hook'],
]);

const COMMON = { enabled: true, alias: null, schema: null, database: null, tags: [], meta: {}, group: null };
const BUILT = {
  ...COMMON,
  persist_docs: {},
  'pre-hook': [],
  'post-hook': [],
  quoting: {},
  column_types: {},
  full_refresh: null,
  grants: {},
  contract: { enforced: false, alias_types: true },
};

export const DEFAULT_CONFIGS = {
  model: { ...BUILT, materialized: 'view', access: 'protected' },
  seed: { ...BUILT, materialized: 'seed' },
  analysis: { ...BUILT, materialized: 'view' },
  operation: { ...BUILT, materialized: 'view' },
  snapshot: { ...COMMON, materialized: 'snapshot' },
  test: {
    ...COMMON,
    schema: 'dbt_test__audit',
    materialized: 'test',
    severity: 'ERROR',
    store_failures: null,
    store_failures_as: null,
    where: null,
    limit: null,
    fail_calc: 'count(*)',
    warn_if: '!= 0',
    error_if: '!= 0',
  },
  unit_test: { enabled: true, tags: [], meta: {} },
  source: { enabled: true, tags: [], meta: {} },
  exposure: { enabled: true, tags: [], meta: {} },
} satisfies Record<string, Config>;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

export function listOf(value: unknown): readonly unknown[] {
  if (value === undefined || value === null) return [];
  return Array.isArray(value) ? value : [value];
}

/** Later layers win, except that tags and hooks add up and a few mappings merge. */
export function mergeConfigs(layers: readonly Config[]): Config {
  const merged: Record<string, unknown> = {};
  for (const layer of layers) {
    for (const [written, value] of Object.entries(layer)) {
      const key = SPELLINGS.get(written) ?? written;
      const before = merged[key];
      if (APPENDED.has(key)) merged[key] = [...listOf(before), ...listOf(value)];
      else if (key === 'grants' && isRecord(value)) merged[key] = mergeGrants(before, value);
      else if (UPDATED.has(key) && isRecord(before) && isRecord(value)) merged[key] = { ...before, ...value };
      else merged[key] = value;
    }
  }
  return merged;
}

/** Later layers win, key by key. */
export function overlayConfigs(layers: readonly Config[]): Config {
  const entries = layers.flatMap((layer) => Object.entries(layer));
  return Object.fromEntries(entries.map(([key, value]) => [SPELLINGS.get(key) ?? key, value]));
}

/** `select` replaces the grantees of that privilege, and `+select` adds to them. */
function mergeGrants(before: unknown, grants: Config): Config {
  const merged = isRecord(before) ? { ...before } : {};
  for (const [key, roles] of Object.entries(grants)) {
    const privilege = key.replace(/^\+/, '');
    merged[privilege] = [...(key === privilege ? [] : listOf(merged[privilege])), ...listOf(roles)];
  }
  return merged;
}

/** What a tree of dbt_project.yml says about a node, from the top down to the node itself. */
export function layersAlong(tree: unknown, fqn: readonly string[]): Config[] {
  if (!isRecord(tree)) return [];
  const settings = Object.entries(tree).filter(([key, value]) => key.startsWith('+') || !isRecord(value));
  const layer = Object.fromEntries(settings.map(([key, value]) => [key.replace(/^\+\s*/, ''), value]));
  const [next, ...rest] = fqn;
  return [layer, ...(next !== undefined && Object.hasOwn(tree, next) ? layersAlong(tree[next], rest) : [])];
}

const optionalText = z.string().nullish();

/** The settings that loading itself depends on. Each materialization checks its own. */
export const coreConfigSchema = z.object({
  enabled: z.boolean(),
  materialized: z.string().optional(),
  alias: optionalText,
  schema: optionalText,
  database: optionalText,
  tags: z.array(z.string()),
});

export function tagsOf(...lists: readonly unknown[]): string[] {
  return [...new Set(lists.flatMap(listOf).map(String))];
}

/** The SQL of a list of hooks, each of which is text or `{sql: …}`. */
export function hookTexts(hooks: unknown): string[] {
  return listOf(hooks).map((hook) => String(isRecord(hook) ? hook.sql : (fromJsonHook(hook) ?? hook)));
}

/** dbt's `before_begin()` and `after_commit()` give the mapping as JSON. */
function fromJsonHook(hook: unknown): unknown {
  if (typeof hook !== 'string' || !hook.trimStart().startsWith('{"sql"')) return undefined;
  try {
    return (JSON.parse(hook) as Config).sql;
  } catch {
    return undefined;
  }
}
