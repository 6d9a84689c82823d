import { posix } from 'node:path';
import { builtinDefinitions, compileSql } from '../builtins';
import { formatPlace } from '../jinja';
import type { Definition } from '../jinja';
import { startOf } from '../problems';
import type { Problems } from '../problems';
import { findFiles, textOf } from './find-files';
import type { ProjectFile } from './find-files';
import type { Package } from './project-file';

export const BUILTIN_PACKAGE = 'dbt';

/** Macros by package, then by name. */
export type MacroLibrary = ReadonlyMap<string, ReadonlyMap<string, Definition>>;

/** The project itself is the first of `packages`. */
export function loadMacros(packages: readonly Package[], problems: Problems): MacroLibrary {
  const builtins = new Map(builtinDefinitions().map((definition) => [definition.name, definition]));
  return new Map([
    [BUILTIN_PACKAGE, builtins],
    ...packages.map((pkg) => [pkg.name, macrosOf(pkg, pkg === packages[0], problems)] as const),
  ]);
}

function macrosOf(pkg: Package, isRoot: boolean, problems: Problems): Map<string, Definition> {
  const generic = pkg.settings['test-paths'].map((folder) => posix.join(folder, 'generic'));
  const macros = new Map<string, Definition>();
  for (const file of findFiles(pkg, [...pkg.settings['macro-paths'], ...generic], ['.sql'])) {
    const template = problems.attempt(() => compileSql(textOf(file), startOf(file.shown)));
    for (const definition of template?.definitions ?? []) {
      if (definition.tag === 'materialization') {
        const [, adapter = 'default'] = /^[^%]*%[^%]*adapter\s*=\s*['"](\w+)/.exec(definition.source) ?? [];
        macros.set(`materialization_${definition.name}_${adapter}`, definition);
        if (isRoot)
          problems.warn(
            definition.place,
            `materialization '${definition.name}' is ignored: only built-in ones can be planned`,
          );
      }
      if (definition.tag !== 'macro' && definition.tag !== 'test') continue;
      const name = definition.tag === 'test' ? `test_${definition.name}` : definition.name;
      const twin = macros.get(name);
      if (twin)
        problems.add(
          definition.place,
          `macro '${name}' is also defined at ${formatPlace(twin.place)}; rename one`,
        );
      macros.set(name, definition);
    }
  }
  return macros;
}

export interface DocsBlock {
  readonly name: string;
  readonly file: ProjectFile;
  readonly text: string;
}

/** Each `{% docs %}` block, under `package.name`. */
export function loadDocs(packages: readonly Package[], problems: Problems): ReadonlyMap<string, DocsBlock> {
  const docs = new Map<string, DocsBlock>();
  for (const pkg of packages) {
    for (const file of findFiles(pkg, [...describedFolders(pkg), ...pkg.settings['docs-paths']], ['.md'])) {
      const text = problems.attempt(() => textOf(file)) ?? '';
      for (const [, name = '', body = ''] of text.matchAll(DOCS_BLOCK)) {
        docs.set(`${pkg.name}.${name}`, { name, file, text: body.replace(RAW_TAG, '').trim() });
      }
    }
  }
  return docs;
}

// Markdown around the blocks is not a template, so these files cannot be parsed as one.
const DOCS_BLOCK = /\{%-?\s*docs\s+(\w+)\s*-?%\}(.*?)\{%-?\s*enddocs\s*-?%\}/gs;
const RAW_TAG = /\{%-?\s*(?:end)?raw\s*-?%\}/g;

/** The folders that may hold properties files and docs blocks. */
export function describedFolders({ settings }: Package): string[] {
  return (['model', 'seed', 'snapshot', 'analysis', 'macro', 'test'] as const).flatMap(
    (type) => settings[`${type}-paths`],
  );
}
