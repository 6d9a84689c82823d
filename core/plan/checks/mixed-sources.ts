import type { Catalog } from '../../catalog/catalog';
import type { LiveExport, LiveSource } from '../../catalog/live';
import { formatName, lastPart } from '../../model';
import { baseName, isScratch, scratchName, scratchRole } from '../scratch';
import { shellWord } from './consent';

/** The exports that have the other syntax than their source. */
export function mixedExports(source: LiveSource, catalog: Catalog): LiveExport[] {
  const foreign = source.syntax === 'legacy' ? 'table' : 'subsource';
  return catalog.exportsOf(source.name).filter(({ form }) => form === foreign);
}

/** Nothing, unless the source mixes the two syntaxes. */
export function mixedSourceWarning(source: LiveSource, catalog: Catalog): string | undefined {
  const names = mixedExports(source, catalog).map(({ name }) => formatName([lastPart(name)]));
  if (names.length === 0) return undefined;
  const [syntax, form] = source.syntax === 'legacy' ? ['old', 'tables'] : ['new', 'subsources'];
  return (
    `This ${syntax}-syntax source has ${form} (${names.join(', ')}). If the server migrates like this, it never boots again.\n` +
    wayOut(source, catalog)
  );
}

/**
 * A source's stored SQL keeps the name that its progress was created with, and the migration goes by that name.
 * While a cutover holds the source, the name is another object's, on which the server panics as it boots.
 */
export function heldSourceWarning({ name, syntax }: LiveSource): string | undefined {
  if (syntax !== 'legacy' || scratchRole(name) !== 'kept') return undefined;
  const command = `headwater migrate cutover ${shellWord(formatName(baseName(name)))}`;
  return `If the server migrates while this cutover is open, it fails to boot.\nEnd it first: ${command} --finish, or --abort`;
}

/** What to run next, which depends on whether a cutover of the source is under way. */
export function wayOut(source: LiveSource, catalog: Catalog): string {
  const command = `headwater migrate cutover ${shellWord(formatName(baseName(source.name)))}`;
  if (isScratch(source.name)) return `A new source has taken over. To drop this one: ${command} --finish`;
  const isOpen = mixedExports(source, catalog).some(
    ({ name }) => isScratch(name) || catalog.item(scratchName(name, 'kept')),
  );
  return isOpen
    ? `To undo the cutover that is open on it: ${command} --abort`
    : `To move its tables to a new source, with no gap: ${command} --new-source`;
}
