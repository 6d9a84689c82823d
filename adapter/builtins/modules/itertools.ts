import {
  Tuple,
  checkListLength,
  defineFunction,
  expectInteger,
  iterate,
  namespaceOf,
  slice,
  spend,
} from '../../jinja';
import type { Value } from '../../jinja';

/** Tuples with one item from each list, for the picks of positions that `admits` lets grow. */
function arrangements(
  lists: readonly (readonly Value[])[],
  admits: (picked: readonly number[], next: number) => boolean,
): Tuple[] {
  let picks: number[][] = [[]];
  for (const list of lists) {
    checkListLength(picks.length * list.length);
    spend(picks.length * list.length * lists.length);
    picks = picks.flatMap((picked) =>
      [...list.keys()].filter((next) => admits(picked, next)).map((next) => [...picked, next]),
    );
  }
  return picks.map((picked) => new Tuple(picked.map((position, index) => lists[index]?.[position] ?? null)));
}

function copies<T>(item: T, count: Value): T[] {
  const length = Math.max(0, expectInteger(count, 'the count'));
  checkListLength(length);
  spend(length);
  return Array.from({ length }, () => item);
}

const choosing = (name: string, admits: Parameters<typeof arrangements>[1]): Value =>
  defineFunction(name, ['iterable', 'r?'], (items, count) =>
    arrangements(copies(iterate(items), count ?? iterate(items).length), admits),
  );

/** Each gives a list, so the endless ones (`count`, `cycle`) are left out. */
export const ITERTOOLS = namespaceOf(
  'itertools module',
  {
    chain: (args) => args.flatMap(iterate),
    repeat: defineFunction('repeat', ['object', 'times'], copies),
    islice: defineFunction(
      'islice',
      ['iterable', 'start', 'stop?', 'step?'],
      (items, start, stop, step = null) =>
        stop === undefined
          ? slice([...iterate(items)], null, start, null)
          : slice([...iterate(items)], start, stop, step),
    ),
    zip_longest: (args, kwargs) => {
      const lists = args.map(iterate);
      const fill = kwargs.get('fillvalue') ?? null;
      const length = Math.max(0, ...lists.map((list) => list.length));
      return Array.from(
        { length },
        (_, index) => new Tuple(lists.map((list) => (index < list.length ? (list[index] ?? null) : fill))),
      );
    },
    product: (args, kwargs) =>
      arrangements(copies(args.map(iterate), kwargs.get('repeat') ?? 1).flat(), () => true),
    permutations: choosing('permutations', (picked, next) => !picked.includes(next)),
    combinations: choosing('combinations', (picked, next) => next > (picked.at(-1) ?? -1)),
    combinations_with_replacement: choosing(
      'combinations_with_replacement',
      (picked, next) => next >= (picked.at(-1) ?? 0),
    ),
  },
  { unsupported: 'accumulate compress count cycle starmap tee' },
);
