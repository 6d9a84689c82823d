/** The known name that `name` is most likely a slip for, if any is near enough. */
export function closest(name: string, known: Iterable<string>): string | undefined {
  let best: string | undefined;
  let limit = Math.max(1, Math.floor(name.length / 3)) + 1;
  for (const candidate of known) {
    if (Math.abs(candidate.length - name.length) >= limit) continue;
    const slips = distance(name.toLowerCase(), candidate.toLowerCase());
    if (slips < limit) [best, limit] = [candidate, slips];
  }
  return best;
}

/** A sentence to append to a message, with its leading space, or nothing. */
export function didYouMean(name: string, known: Iterable<string>): string {
  const match = closest(name, known);
  return match === undefined ? '' : ` Did you mean '${match}'?`;
}

/** How many letters must be added, dropped, changed or swapped with a neighbour. */
function distance(a: string, b: string): number {
  const table: number[][] = [];
  const at = (i: number, j: number): number => (i === 0 || j === 0 ? i + j : (table[i]?.[j] ?? 0));
  for (let i = 1; i <= a.length; i++) {
    const row: number[] = (table[i] = []);
    for (let j = 1; j <= b.length; j++) {
      const isSwap = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      const changed = at(i - 1, j - 1) + Number(a[i - 1] !== b[j - 1]);
      row[j] = Math.min(
        at(i - 1, j) + 1,
        at(i, j - 1) + 1,
        changed,
        isSwap ? at(i - 2, j - 2) + 1 : Infinity,
      );
    }
  }
  return at(a.length, b.length);
}
