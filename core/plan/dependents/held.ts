// What an open cutover or deploy holds must stay as it is, or there would be no way back.
import type { LiveObject } from '../../catalog/live';
import { formatName, type Name, sameName } from '../../model';
import type { Context } from '../context';
import { scratchName, scratchRole } from '../scratch';
import { scratchIn } from './in-transit';
import { type Memo, parseMemo } from './memo';

const END_THE_CUTOVER = 'End the cutover first, with `headwater migrate cutover --finish` or `--abort`.';
const END_THE_DEPLOY = 'End that deploy first, with `headwater deploy cleanup`.';

/** Whether a cutover has staged it, and this plan is no part of that cutover. */
export function isCutovers(live: LiveObject, { catalog, strategy }: Context): boolean {
  if (strategy.continuesCutover || scratchRole(live.name) !== 'next' || ('replaces' in live && live.replaces))
    return false;
  // After its swap a cutover's staging names are free again, and an edit may list them too.
  // Any role's memo counts here, since it can only protect an object. A cutover is often run by an administrator.
  const listing = scratchIn(catalog)
    .named.flatMap((view) =>
      view.kind === 'view' && scratchRole(view.name) === 'memo'
        ? ((parseMemo(view.query) as Memo | undefined) ?? [])
        : [],
    )
    .filter(({ names }) => Array.isArray(names) && names.some((name: Name) => sameName(live.name, name)));
  return listing.length > 0 && listing.every(({ isCutover }) => isCutover);
}

/** `changing` are replaced or dropped, and of those, `inPlace` keep their readers. */
export function checkNotHeld(
  changing: readonly LiveObject[],
  inPlace: ReadonlySet<LiveObject>,
  context: Context,
): void {
  const { catalog, strategy } = context;
  const own = new Set(strategy.staged);
  const adviceFor = (holder: LiveObject): string | undefined => {
    if (own.has(holder)) return undefined;
    const role = scratchRole(holder.name);
    if (role === 'green' || role === 'blue') return END_THE_DEPLOY;
    const isHeld = role === 'kept' && !strategy.releasesPredecessors;
    return isHeld || isCutovers(holder, context) ? END_THE_CUTOVER : undefined;
  };
  for (const live of changing) {
    const refuse = (cause: string): void =>
      context.problem({}, `${formatName(live.name)} cannot be replaced or dropped while ${cause}`);
    const successor = catalog.item(scratchName(live.name, 'next'));
    const holder = inPlace.has(live) ? undefined : catalog.readersOf(live.name).find(adviceFor);
    if (holder) refuse(`${formatName(holder.name)} reads it. ${adviceFor(holder) ?? ''}`);
    else if (successor && isCutovers(successor, context))
      refuse(
        'a cutover is building its successor. Run `headwater migrate cutover` again and finish it, or end it with `--abort`.',
      );
  }
}
