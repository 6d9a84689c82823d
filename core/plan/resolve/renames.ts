import type { LiveObject } from '../../catalog/live';
import { addressOf, formatName, keyOf, lastPart, type Name, parentOf, sameName } from '../../model';
import { type Context, type Declaration, declaresObject, type Desired } from '../context';
import { rankOf } from '../order';
import type { Step } from '../plan-types';
import { isPrimary } from './resolve';
import { step } from '../steps/step';
import { canRename, renameBlockers, renameSql } from '../kinds/renaming';
import { renameBehindView } from './stand-in';

export interface Renaming {
  readonly steps: readonly Step[];
  /** Objects that cannot take their new name: the new one is created, and these are dropped. */
  readonly abandoned: readonly LiveObject[];
}

/** Plans the renames that come before all else, and leaves the context with the catalog as it is after them. */
export function planRenames(declarations: readonly Declaration[], context: Context): Renaming {
  const objects = declarations
    .filter(declaresObject)
    .filter(({ selected }) => selected)
    .map(({ resource }) => resource);
  const declaredKeys = new Set(declarations.filter(declaresObject).map(({ resource }) => keyOf(resource)));
  const steps: Step[] = [];
  const abandoned: LiveObject[] = [];
  const heirs: Desired[] = [];

  const rename = (declared: Desired, live: LiveObject, to: Name): void => {
    if (!canRename(live, live.name, to)) {
      if (!declaredKeys.has(keyOf(live))) abandoned.push(live);
      return;
    }
    const blockers = renameBlockers(live, to, context.catalog);
    const blocker = blockers.find(({ isCurable }) => !isCurable);
    if (blocker) {
      const refusal = `The server will not rename ${formatName(live.name)} to ${lastPart(to)}: in ${formatName(blocker.view.name)}, ${blocker.reason}.`;
      context.problem(
        declared,
        `${refusal} Change that view first, or declare the new name as a new object.`,
      );
      return;
    }
    for (const { view } of blockers) context.rebuiltFirst.add(view.id);
    const differences = [{ property: 'name', live: formatName(live.name), declared: formatName(to) }];
    const renaming = step('alter', { ...live, name: to }, [renameSql(live, to)], { differences });
    const heir = objects.find((object) => object.kind === 'view' && keyOf(object) === keyOf(live));
    if (heir && live.shape.length > 0 && live.kind !== 'index') {
      heirs.push(heir);
      steps.push(...renameBehindView(live, renaming, heirs.length, context));
    } else steps.push(renaming);
    context.catalog = context.catalog.afterRenames([{ live, to }]);
  };

  // Containers go first, since their contents are then found under the new names.
  for (const declared of objects.toSorted((a, b) => rankOf(a.kind) - rankOf(b.kind))) {
    const address = addressOf(declared);
    const earlier =
      declared.renamedFrom &&
      !isPrimary(declared) &&
      context.catalog.find({ ...address, name: declared.renamedFrom });
    if (earlier && !context.catalog.find(address)) rename(declared, earlier, declared.name);

    const source =
      declared.kind === 'source' && declared.progress ? context.catalog.item(declared.name) : undefined;
    const progress = source?.kind === 'source' && source.progress && context.catalog.item(source.progress);
    const wanted = declared.kind === 'source' ? declared.progress : undefined;
    if (
      progress &&
      wanted &&
      !context.catalog.item(wanted) &&
      sameName(parentOf(wanted), parentOf(progress.name))
    ) {
      rename(declared, progress, wanted);
    }
  }
  context.check();
  const reason = 'what follows is planned again once the old name is a view';
  const deferred = heirs.slice(0, 1).map((heir) => step('deferred', heir, [], { reason }));
  return { steps: [...steps, ...deferred], abandoned };
}
