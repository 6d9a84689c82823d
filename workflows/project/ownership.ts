import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { LiveObject } from '../../core/catalog/live';
import { HeadwaterError, messageOf } from '../../core/errors';
import { formatName } from '../../core/model';
import { serverKind } from '../../core/plan/server-kind';
import { decodeText } from '../../core/text';

export const SETTINGS_FILE = 'headwater.yml';

export const MODEL_KINDS = ['view', 'materialized-view', 'sink'] as const;

export const INFRASTRUCTURE_KINDS = ['secret', 'connection', 'type', 'source', 'subsource', 'table'] as const;

const settings = z.strictObject({
  managed_elsewhere: z
    .strictObject({
      kinds: z.array(z.enum([...MODEL_KINDS, ...INFRASTRUCTURE_KINDS])).default([]),
      names: z.array(z.string()).default([]),
    })
    .optional(),
});

/** Tells what the project's headwater.yml leaves to another project that builds into the same schemas. */
export async function readManagedElsewhere(
  dir: string,
): Promise<((live: LiveObject) => boolean) | undefined> {
  const file = join(dir, SETTINGS_FILE);
  if (!existsSync(file)) return undefined;
  const { parse } = await import('yaml');
  const text = decodeText(readFileSync(file), file);
  try {
    const { kinds = [], names = [] } = settings.parse(parse(text) ?? {}).managed_elsewhere ?? {};
    return (live) => kinds.some((kind) => kind === serverKind(live)) || names.includes(formatName(live.name));
  } catch (error) {
    const problem = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new HeadwaterError(
      `${file} cannot be used. See "One import, two projects" in docs/import.md.\n${problem}`,
    );
  }
}

/** The text of a headwater.yml. `other` is the folder of the project that manages them. */
export function managedElsewhereFile(
  other: string,
  kinds: readonly string[],
  names: readonly string[],
): string {
  return [
    `# These belong to ${other}. Plans here do not report them as undeclared, and --prune leaves them alone.`,
    'managed_elsewhere:',
    `  kinds: [${kinds.join(', ')}]`,
    ...(names.length > 0 ? ['  names:', ...names.map((name) => `    - ${JSON.stringify(name)}`)] : []),
    '',
  ].join('\n');
}
