import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import type { Catalog } from '../../core';
import { decodeText } from '../../core/text';
import { twinOf } from '../plugin/declarations';
import type { DeclaredResources, ResourceDescription, Values } from '../schema';
import { itemsOf, labelsOf, parseHcl, valueOf } from './hcl-tree';
import { readJson } from './run';
import { configurationFiles } from './workspace';

/** The attributes in a resource's `ignore_changes`. */
export type Ignored = readonly string[] | 'all';

const lifecycle = z.object({
  lifecycle: z.object({ ignore_changes: z.union([z.literal('all'), z.array(z.string())]) }),
});

const jsonFile = z.object({ resource: z.record(z.string(), z.record(z.string(), z.unknown())) });

const moduleList = z.object({ Modules: z.array(z.object({ Key: z.string(), Dir: z.string() })) });

/** A part of an attribute, such as `table[0]`, counts as the whole of it. */
const attributeIn = (path: string): string => /\w+/.exec(path)?.[0] ?? path;

/** For the body of a resource in Terraform's JSON syntax. */
export function ignoredIn(resource: unknown): Ignored {
  const ignored = lifecycle.safeParse(resource).data?.lifecycle.ignore_changes ?? [];
  return ignored === 'all' ? ignored : ignored.map(attributeIn);
}

/** By address, without instance keys. Terraform's plan does not say, so this reads an initialized folder's files. */
export async function readIgnored(folder: string): Promise<Map<string, Ignored>> {
  const manifest = join(folder, '.terraform', 'modules', 'modules.json');
  const modules = existsSync(manifest)
    ? moduleList.parse(readJson(manifest)).Modules
    : [{ Key: '', Dir: '.' }];
  const found = new Map<string, Ignored>();
  for (const { Key, Dir } of modules) {
    const prefix = Key === '' ? '' : Key.replace(/[^.]+/g, 'module.$&') + '.';
    for (const file of configurationFiles(resolve(folder, Dir))) {
      const text = decodeText(readFileSync(resolve(folder, Dir, file)), file);
      if (!text.includes('ignore_changes')) continue;
      const entries = file.endsWith('.json') ? inJson(text) : await inHcl(text);
      for (const [address, ignored] of entries) if (ignored.length > 0) found.set(prefix + address, ignored);
    }
  }
  return found;
}

function inJson(text: string): [string, Ignored][] {
  return Object.entries(jsonFile.safeParse(JSON.parse(text)).data?.resource ?? {}).flatMap(([type, byName]) =>
    Object.entries(byName).map(([name, body]): [string, Ignored] => [`${type}.${name}`, ignoredIn(body)]),
  );
}

async function inHcl(text: string): Promise<[string, Ignored][]> {
  return itemsOf(await parseHcl(text), 'resource').flatMap((resource) =>
    itemsOf(resource, 'lifecycle').map((block): [string, Ignored] => {
      const value = valueOf(block, 'ignore_changes');
      const paths = value
        ?.descendantsOfType('tuple')[0]
        ?.children.filter(({ type }) => type === 'expression');
      const ignored = value?.text === 'all' ? 'all' : (paths ?? []).map((path) => attributeIn(path.text));
      return [labelsOf(resource).join('.'), ignored];
    }),
  );
}

/** The attributes among them that a plan could otherwise find changed. */
export function comparedAmong(ignored: Ignored, { block }: ResourceDescription): string[] {
  return Object.entries({ ...block.attributes, ...block.blocks })
    .filter(([name, { unreadable }]) => !unreadable && (ignored === 'all' || ignored.includes(name)))
    .map(([name]) => name);
}

/** What the server has for these attributes. As in Terraform, nothing is ignored until the object exists. */
export function liveValues(
  attributes: readonly string[],
  description: ResourceDescription,
  declaration: DeclaredResources,
  catalog: Catalog,
): Values {
  const definition = attributes.length > 0 && twinOf(description, declaration, catalog)?.definition;
  if (!definition) return {};
  const live = description.fromModel(definition);
  return Object.fromEntries(attributes.map((name) => [name, live[name] ?? null]));
}
