import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Catalog } from '../../core/catalog/catalog';
import type { LiveSource } from '../../core/catalog/live';
import { HeadwaterError } from '../../core/errors';
import type { Capture } from '../../sandbox/clone';
import { loadCapture } from '../clone/capture';
import { cloneCapture } from '../clone/clone';
import { withClone } from '../preview/clone-server';
import { type Dump, dumpCatalog } from '../preview/compare/dump';

/** Reads a capture back through a throwaway clone, which derives the relations that a capture leaves out. */
export async function dumpCapture(capture: Capture): Promise<Dump> {
  const dir = mkdtempSync(join(tmpdir(), 'headwater-verify-'));
  try {
    // With the flag on, the clone would migrate as it boots.
    const parameters = { ...capture.parameters, force_source_table_syntax: 'off' };
    await cloneCapture({ ...capture, parameters }, dir);
    return await withClone(dir, capture.server.version, ({ system }) => dumpCatalog(system));
  } finally {
    rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
  }
}

export function oldSyntaxSources({ objects }: Catalog): LiveSource[] {
  return objects.filter((live): live is LiveSource => live.kind === 'source' && live.syntax === 'legacy');
}

/** The catalog as it was before the migration. */
export async function dumpBefore(file: string): Promise<Dump> {
  const before = await dumpCapture(loadCapture(file));
  if (oldSyntaxSources(before.catalog).length > 0) return before;
  throw new HeadwaterError(
    `No source in ${file} has the old syntax, so there is no migration to compare. ` +
      'Give a capture from before it, as `headwater migrate preview --save-capture FILE` makes.',
  );
}
