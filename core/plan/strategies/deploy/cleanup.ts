import type { Catalog } from '../../../catalog/catalog';
import type { LiveObject } from '../../../catalog/live';
import { RefusedError } from '../../../errors';
import { formatName, itemKey, keyOf, type Name, parentOf, sameName } from '../../../model';
import type { Step } from '../../plan-types';
import { removalSteps } from '../../steps/removals';
import { contentsOf } from './basis';
import {
  checkNamesFree,
  dropMarker,
  type Member,
  moveMarker,
  onSide,
  readMarker,
  type State,
  wrongState,
} from './marker';
import { scratchIn } from '../../dependents/in-transit';
import { dropMemo } from '../../dependents/memo';

/** In these, production is whole, and neither side's spare objects are needed to make it so. */
const AT_REST: readonly State[] = ['staging', 'staged', 'promoted', 'rolled_back', 'cleaning'];

/** Drops the side that does not serve, by name and readers first, and then the marker. */
export function planCleanup(home: Name, catalog: Catalog): { steps: Step[]; dropped: LiveObject[] } {
  const schema = catalog.find({ namespace: 'schema', name: home });
  const marker = readMarker(home, catalog);
  if (!schema) return { steps: [], dropped: [] };
  if (!marker) return { steps: [dropMarker(home, false)], dropped: [schema] };
  if (!AT_REST.includes(marker.state)) throw wrongState(marker);

  const { members, id } = marker.deploy;
  const own = (['green', 'blue'] as const).flatMap((side) => [...onSide(members, side, catalog).values()]);
  // From here on the marker no longer says which side is spare, so the names of the other must be free.
  if (marker.state !== 'cleaning') {
    const isPromoted = marker.state === 'promoted';
    const spare = onSide(members, isPromoted ? 'blue' : 'green', catalog);
    const isCopy = ([member, live]: [Member, LiveObject]): boolean =>
      isPromoted ? !member.isNew : live.kind === member.kind;
    checkNamesFree(marker.deploy, new Set([...spare].filter(isCopy).map(([, live]) => live)), catalog);
  }
  const memos = scratchIn(catalog)
    .memos.map(({ view }) => view)
    .filter(({ name }) => sameName(parentOf(name), home));
  const keys = new Set(own.map(keyOf));
  const goes = (live: LiveObject): boolean =>
    keys.has(keyOf(live)) || (live.kind === 'index' && keys.has(itemKey(live.on)));
  const dependentsOf = (live: LiveObject): LiveObject[] => [
    ...catalog.readersOf(live.name),
    ...contentsOf(live, catalog),
  ];
  const needs = own.flatMap((live) =>
    dependentsOf(live)
      .filter((dependent) => !goes(dependent))
      .map(({ name }) => `  ${formatName(name)} needs ${formatName(live.name)}`),
  );
  if (needs.length > 0) {
    const outcome = marker.state === 'promoted' ? 'is live, but was not cleaned up' : 'was not cleaned up';
    const advice =
      'No drop cascades. Create those again, so that they read the side that serves, or drop them. Then run `headwater deploy cleanup`.';
    throw new RefusedError(
      [`Deploy ${id} ${outcome}, because its spare side is still in use:`, ...needs, advice].join('\n'),
    );
  }
  return {
    steps: [
      ...moveMarker(home, marker.state, 'cleaning'),
      ...removalSteps(own.map((live) => ({ live, why: 'discard' }))),
      ...memos.map(({ name }) => dropMemo(name)),
      dropMarker(home, true),
    ],
    dropped: [...own, ...own.flatMap(dependentsOf), ...memos, marker.view, schema],
  };
}
