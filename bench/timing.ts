import { type Command, run } from './programs';

export interface Contestant {
  readonly work: Command | (() => Promise<unknown>);
  /** Untimed, before each run. */
  readonly before?: () => unknown;
}

/** The median seconds of each. They take turns, so that a slow spell of the machine falls on all. */
export async function race<Name extends string>(
  rounds: number,
  contestants: Readonly<Record<Name, Contestant | undefined>>,
): Promise<Partial<Record<Name, number>>> {
  const entries = Object.entries<Contestant | undefined>(contestants).flatMap(([name, contestant]) =>
    contestant ? { name, ...contestant, times: [] as number[] } : [],
  );
  for (let round = 0; round < rounds; round++) {
    for (const { before, work, times } of entries) {
      await before?.();
      const start = performance.now();
      await (typeof work === 'function' ? work() : run(work));
      times.push((performance.now() - start) / 1000);
    }
  }
  return Object.fromEntries(entries.map(({ name, times }) => [name, median(times)])) as Partial<
    Record<Name, number>
  >;
}

export function median(values: readonly number[]): number {
  const middle = values.toSorted((a, b) => a - b).slice((values.length - 1) >> 1, (values.length >> 1) + 1);
  return middle.reduce((sum, value) => sum + value) / middle.length;
}
