import type { Catalog } from '../../../catalog/catalog';
import type { LiveObject, Readable } from '../../../catalog/live';
import { reachable } from '../../../collections';
import { formatName, keyOf, retarget } from '../../../model';
import { Context, type Desired } from '../../context';
import { isLossy } from '../../dependents/leftovers';
import { asItStands } from '../../dependents/readers';
import { renameSql } from '../../kinds/renaming';
import type { Hazard, Plan, Scope, Step } from '../../plan-types';
import { baseName, isScratch, scratchName, scratchRole, type ScratchRole } from '../../scratch';
import { step, Transactions } from '../../steps/step';
import { EDIT } from '../strategy';
import { needsCutover, partsOf } from './members';

export interface Abort {
  readonly successors: readonly Desired[];
  readonly renames: readonly Step[];
  readonly context: Context;
}

/** Going back is a replacement too, whose successors are already built: they are the held objects. */
export function prepareAbort(members: readonly Readable[], found: Catalog, scope: Scope): Abort {
  const moves = halfAborted(members, found).map((live) => ({
    live,
    to: scratchName(baseName(live.name), 'kept'),
  }));
  const renames = new Transactions().together(
    moves.map(({ live, to }) => step('swap', { ...live, name: baseName(live.name) }, [renameSql(live, to)])),
  );
  const catalog = found.afterRenames(moves);

  const held = withReaders(
    members.flatMap(({ name }) => catalog.item(scratchName(name, 'kept')) ?? []),
    'kept',
    catalog,
  );
  // Readers come back only if they are still what serves, so they are not named here.
  const successors = held.filter(isIngestion).map(underBaseName);
  const keys = new Set(successors.map(keyOf));
  const context = new Context(
    found,
    // What is held has the only old rows, so it is never built again, even if the upstream has broken it.
    { ...scope, discardStaged: false },
    {
      ...EDIT,
      stagedName: ({ name }) => scratchName(name, 'kept'),
      continuesCutover: true,
      staged: held,
      members: keys,
      filled: keys,
    },
  );
  context.catalog = catalog;
  for (const { name } of successors.filter(({ kind }) => kind === 'export'))
    context.note('cutover', name, 'What it goes back to has gone on ingesting, so no rows are lost.');
  return { successors, renames, context };
}

/** Version 0.1.0 gave the held objects staging names before it swapped, and may have been killed in between. */
function halfAborted(members: readonly Readable[], catalog: Catalog): LiveObject[] {
  const originals = members
    .filter((live) => 'form' in live && live.form === 'table')
    .flatMap(({ name }) => catalog.item(scratchName(name, 'next')) ?? [])
    .filter((staged) => isLossy(staged) || (staged.kind === 'export' && staged.form === 'subsource'));
  return withReaders(originals, 'next', catalog);
}

function withReaders(roots: readonly LiveObject[], role: ScratchRole, catalog: Catalog): LiveObject[] {
  const readers = ({ name }: LiveObject): LiveObject[] =>
    catalog.readersOf(name).filter((reader) => scratchRole(reader.name) === role);
  return [...reachable(roots, readers)];
}

function isIngestion(live: LiveObject): live is Readable {
  return ['source', 'progress', 'export', 'webhook'].includes(live.kind);
}

function underBaseName(held: Readable): Desired {
  const name = baseName(held.name);
  const object: Desired = { ...retarget(asItStands(held), baseName), name };
  if (object.kind !== 'source') return object;
  const primary = object.primary && {
    ...object.primary,
    name,
    source: name,
    owner: undefined,
    comment: undefined,
  };
  return { ...object, primary, progress: object.progress && baseName(object.progress) };
}

/**
 * The hazards of an abort that need no consent. The old source went on ingesting while it was held, so the copies
 * that give way to it take no rows along. A webhook table does: it has the requests since the swap.
 */
export function copiesDropped({ steps }: Plan, catalog: Catalog): Hazard[] {
  const originals = [...catalog.named()].flatMap((live) => {
    if (live.kind === 'webhook' || !isIngestion(live)) return [];
    if (isScratch(live.name)) return scratchRole(live.name) === 'old' ? [] : [live];
    return needsCutover(live, catalog) ? partsOf(live, catalog) : [];
  });
  const names = new Set(originals.map(({ name }) => formatName(baseName(name))));
  return steps
    .filter(({ action }) => action === 'retire')
    .flatMap(({ hazards }) => hazards)
    .filter(({ type, object }) => (type === 'drops-data' || type === 'drops-source') && names.has(object));
}
