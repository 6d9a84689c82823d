import type { ColumnChange, Plan } from '../plan-types';
import type { Line } from './differences';
import type { Entry } from './entries';

/** What the edits do to columns, for each relation and sink that they reach. */
export function columnEntries({ columnChanges = [] }: Plan): Entry[] {
  return columnChanges.map((change) => ({
    symbol: '~',
    subject: `${change.kind.replace('-', ' ')} ${change.object}`,
    outcome: change.kind === 'sink' ? 'will write other columns' : 'will have other columns',
    lines: columnLines(change),
  }));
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
