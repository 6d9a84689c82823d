import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { z } from 'zod';
import { HeadwaterError } from '../../core/errors';
import { readYaml } from '../files';
import type { YamlDocument } from '../files';
import type { Globals } from '../jinja';
import type { Problems } from '../problems';
import { check, isHookKey, mapping, optional, renderYaml, scalarText, within } from './yaml-file';
import type { Located, Path } from './yaml-file';

const PROJECT_FILE = 'dbt_project.yml';

const folders = (...defaults: string[]): z.ZodType<string[]> => optional(z.array(z.string()), defaults);
const hook = z.union([z.string(), z.object({ sql: z.string() })], { error: 'expected SQL or a list of it' });
const hooks = optional(z.union([hook, z.array(hook)], { error: 'expected SQL or a list of it' }), []);
const tree = optional(mapping, undefined);

export const quotingSchema = optional(
  z
    .object({ database: z.boolean(), schema: z.boolean(), identifier: z.boolean(), column: z.boolean() })
    .partial(),
  {},
);

const projectSchema = z.object({
  name: z
    .string()
    .regex(/^[^\d\W]\w*$/, 'a name has letters, digits and underscores, and starts with no digit'),
  version: optional(scalarText, undefined),
  'model-paths': folders('models'),
  'macro-paths': folders('macros'),
  'seed-paths': folders('seeds'),
  'test-paths': folders('tests'),
  'analysis-paths': folders('analyses'),
  'snapshot-paths': folders('snapshots'),
  'docs-paths': folders(),
  'function-paths': folders('functions'),
  'clean-targets': optional(z.array(z.string()), undefined),
  'target-path': optional(z.string(), 'target'),
  'packages-install-path': optional(z.string(), 'dbt_packages'),
  'on-run-start': hooks,
  'on-run-end': hooks,
  quoting: quotingSchema,
  dispatch: optional(
    z.array(z.object({ macro_namespace: z.string(), search_order: z.array(z.string()) })),
    [],
  ),
  vars: tree,
  flags: tree,
  models: tree,
  seeds: tree,
  snapshots: tree,
  sources: tree,
  tests: tree,
  data_tests: tree,
  unit_tests: tree,
  analyses: tree,
  exposures: tree,
  metrics: tree,
  'semantic-models': tree,
  'saved-queries': tree,
});

/** The project itself, or a package that it has installed. */
export interface Package {
  readonly name: string;
  readonly dir: string;
  readonly settings: z.infer<typeof projectSchema>;
  /** dbt_project.yml before its Jinja is rendered. */
  readonly written: Located;
  /** How messages name a file of this package: relative to the root project. */
  shown(file: string): string;
}

const OLD_KEYS = [
  { old: 'source-paths', key: 'model-paths', warning: 'ConfigSourcePathDeprecation' },
  { old: 'data-paths', key: 'seed-paths', warning: 'ConfigDataPathDeprecation' },
];

export function warnOfOldKeys({ written }: Package, problems: Problems): void {
  for (const { old, key, warning } of OLD_KEYS) {
    if (old in check(mapping, written))
      problems.warn(written.placeOf([old]), `'${old}' is now spelled '${key}'`, warning);
  }
}

/** The packages in which a name that `from` uses is looked for before any other. The project's own outranks a package's. */
export function searchOrder(root: Package, from: string): string[] {
  return root.settings.flags?.require_ref_searches_node_package_before_root === true
    ? [from, root.name]
    : [root.name, from];
}

/** Like dbt, looks in the given folder, or else upward from the current one. */
export function findProjectDir(given: string | undefined): string {
  const start = resolve(given ?? '.');
  for (let dir = start; ; dir = dirname(dir)) {
    if (existsSync(join(dir, PROJECT_FILE))) return dir;
    if (given !== undefined || dir === dirname(dir)) {
      throw new HeadwaterError(
        `There is no ${PROJECT_FILE} in ${start}. Name a dbt project with --project-dir.`,
      );
    }
  }
}

export function readProjectFile(dir: string, rootDir = dir): YamlDocument {
  const written = readYaml(join(dir, PROJECT_FILE), prefixOf(dir, rootDir) + PROJECT_FILE);
  check(mapping, written);
  return written;
}

export function packageOf(dir: string, rootDir: string, written: Located, globals: Globals): Package {
  const rendered = renderYaml(written, globals, isRenderedLater);
  const given = check(mapping, rendered);
  const renamed = Object.fromEntries(OLD_KEYS.map(({ old, key }) => [key, given[key] ?? given[old]]));
  const settings = check(projectSchema, within(rendered, [], { ...given, ...renamed }));
  const prefix = prefixOf(dir, rootDir);
  return { name: settings.name, dir, settings, written, shown: (file) => prefix + file };
}

function prefixOf(dir: string, rootDir: string): string {
  return dir === rootDir ? '' : `${relative(rootDir, dir).split(sep).join('/')}/`;
}

function isRenderedLater(path: Path): boolean {
  return (
    ['vars', 'on-run-start', 'on-run-end', 'query-comment'].includes(String(path[0])) ||
    isHookKey(path.at(-1))
  );
}
