import type { LiveObject } from '../../catalog/live';
import { sameName, type View } from '../../model';
import { printName } from '../../sql';
import type { Context } from '../context';
import { compare, createSql } from '../kinds';
import { renameSql } from '../kinds/renaming';
import type { Step } from '../plan-types';
import { scratchName } from '../scratch';
import { attachmentSteps, inheritance } from '../steps/attachments';
import { step } from '../steps/step';

/**
 * Renames a relation whose old name the project gives to a view, as when a model first gets versions. A view of all
 * its rows takes the old name in the same transaction, so that readers never miss it. That view is then changed, if need
 * be, like any other.
 */
export function renameBehindView(
  live: LiveObject,
  rename: Step,
  transaction: number,
  context: Context,
): Step[] {
  const { catalog } = context;
  const query = `SELECT * FROM ${printName(live.name)}`;
  const named = (name: View['name']): View => ({ kind: 'view', name, columnNames: [], query });
  const isStandIn = (found: LiveObject): boolean =>
    found.kind === 'view' && compare(named(found.name), found, catalog).length === 0;
  const view = named(
    scratchName(live.name, 'next', (name) => {
      const found = catalog.item(name);
      return found !== undefined && !isStandIn(found);
    }),
  );
  // What a killed run made is used, and is no leftover for the rest of the plan.
  const made = catalog.readersOf(live.name).find(({ name }) => sameName(name, view.name));
  if (made) context.catalog = catalog.afterDrops([made]);

  const inherited = inheritance(live, catalog).filter(({ kind }) => kind === 'grant');
  const shown = named(live.name);
  return [
    ...(made ? [] : [step('create', shown, [createSql(view)], { reason: 'it keeps the old name readable' })]),
    ...attachmentSteps(view, live.name, { settings: [], inherited }, made, catalog),
    { ...rename, transaction },
    step('swap', shown, [renameSql(view, live.name)], { transaction }),
  ];
}
