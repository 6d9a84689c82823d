/** Groups values under each key that they yield, keeping their order. */
export function groupBy<T>(
  values: Iterable<T>,
  keysOf: (value: T) => string | readonly string[],
): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const value of values) {
    const keys = keysOf(value);
    for (const key of typeof keys === 'string' ? [keys] : new Set(keys)) {
      const group = groups.get(key);
      if (group) group.push(value);
      else groups.set(key, [value]);
    }
  }
  return groups;
}

/** Keeps the first value of each key. */
export function uniqueBy<T>(values: Iterable<T>, keyOf: (value: T) => string): T[] {
  const seen = new Set<string>();
  return [...values].filter((value) => seen.size < seen.add(keyOf(value)).size);
}

/** Sorts by code unit, so that the order is the same in every locale. */
export function sortedBy<T>(values: Iterable<T>, keyOf: (value: T) => string): T[] {
  return [...values]
    .map((value) => ({ value, key: keyOf(value) }))
    .sort((a, b) => Number(a.key > b.key) - Number(a.key < b.key))
    .map(({ value }) => value);
}

/** The starting values, and everything that `next` leads to from them. */
export function reachable<T>(start: Iterable<T>, next: (value: T) => Iterable<T>): Set<T> {
  const seen = new Set(start);
  for (const value of seen) for (const found of next(value)) seen.add(found);
  return seen;
}
