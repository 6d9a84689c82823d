import { groupBy } from '../../collections';
import type { Note } from '../plan-types';

const MOST_NAMES = 12;

/** Notes that say the same are said once. */
export function groupNotes(notes: readonly Note[]): { message: string; names: string[] }[] {
  return [...groupBy(notes, ({ message }) => message)].map(([message, group]) => ({
    message,
    names: group.map(({ object }) => object),
  }));
}

/** The first names of a long list, each as `spell` gives it, and then how many are left. */
export function someNames(names: readonly string[], spell: (name: string) => string): string[] {
  const more = names.length - MOST_NAMES;
  return more > 1 ? [...names.slice(0, MOST_NAMES).map(spell), `and ${more} more`] : names.map(spell);
}
