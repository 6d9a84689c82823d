import { z } from 'zod';
import { trueKeysOf } from '../jinja';

export type Config = Readonly<Record<string, unknown>>;

const APPENDED = new Set(['tags', 'pre-hook', 'post-hook', 'packages']);
const UPDATED = new Set([
  'meta',
  'docs',
  'contract',
  'quoting',
  'column_types',
  'cache',
  'snapshot_meta_column_names',
]);
const SPELLINGS = new Map([
  ['pre_hook', 'pre-hook'],
  ['post_hook', 'post-hook'],
]);

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

/** Whether JSON can hold it. */
export function isPlainData(value: unknown): boolean {
  return Array.isArray(value) || isRecord(value)
    ? !trueKeysOf(value) && Object.values(value).every(isPlainData)
    : value === null || typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value);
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
  tags: z.array(z.string()).optional(),
});

export function tagsOf(...lists: readonly unknown[]): string[] {
  return [...new Set(lists.flatMap(listOf).map(String))];
}

/** The SQL of a list of hooks. */
export function hookTexts(hooks: unknown): string[] {
  return hookMappings(hooks).map(({ sql }) => sql);
}

/** Hooks as dbt holds them. Each is written as text or as `{sql: …}`. */
export function hookMappings(hooks: unknown): { sql: string; transaction: boolean; index: null }[] {
  return listOf(hooks).map((hook) => {
    const { sql, transaction } = isRecord(hook) ? hook : (fromJsonHook(hook) ?? { sql: hook });
    return { sql: String(sql), transaction: transaction !== false, index: null };
  });
}

/** dbt's `before_begin()` and `after_commit()` give the mapping as JSON. */
function fromJsonHook(hook: unknown): Config | undefined {
  if (typeof hook !== 'string' || !hook.trimStart().startsWith('{"sql"')) return undefined;
  try {
    return JSON.parse(hook) as Config;
  } catch {
    return undefined;
  }
}
