import { groupBy } from '../../collections';
import type { ColumnChange, Plan } from '../plan-types';
import type { Line } from './differences';
import type { Entry } from './entries';
import { someNames } from './notes';

/** What the edits do to columns. A change that passes through many readers is shown once, with their names. */
export function columnEntries({ columnChanges = [] }: Plan): Entry[] {
  const groups = groupBy(columnChanges, (change) =>
    JSON.stringify([change.kind === 'sink', columnLines(change)]),
  );
  return [...groups.values()].flatMap(([first, ...others]): Entry[] => {
    if (!first) return [];
    const names = someNames(
      others.map(({ object }) => object),
      String,
    );
    const likewise: Line[] =
      others.length > 0 ? [{ mark: ' ', text: `and so will ${names.join(', ')}` }] : [];
    return [
      {
        symbol: '~',
        subject: `${first.kind.replace('-', ' ')} ${first.object}`,
        outcome: first.kind === 'sink' ? 'will write other columns' : 'will have other columns',
        lines: [...columnLines(first), ...likewise],
      },
    ];
  });
}

function columnLines({ added, removed, retyped, reordered, nullability = [], keys }: ColumnChange): Line[] {
  const list = (sets: readonly (readonly string[])[]): string =>
    sets.map((key) => (key.length > 0 ? `(${key.join(', ')})` : 'at most one row')).join(', ') || 'none';
  const changed = [
    ...retyped.map(({ name, from, to }) => `${name}: ${from} -> ${to}`),
    ...(reordered ? ['their order changes'] : []),
    ...nullability.map(({ name, nullable }) => `${name}: ${nullable ? 'may now' : 'can no longer'} be NULL`),
    ...(keys ? [`unique keys: ${list(keys.from)} -> ${list(keys.to)}`] : []),
  ];
  return [
    ...added.map(({ name, type }): Line => ({ mark: '+', text: `${name} ${type}` })),
    ...removed.map(({ name, type }): Line => ({ mark: '-', text: `${name} ${type}` })),
    ...changed.map((text): Line => ({ mark: '~', text })),
  ];
}
