import type { Comparison, Difference } from './compare';

const WIDTH = 160;

/** The differences by field, with up to `examples` of each, and then the totals. */
export function report(
  { nodes, sameEntries, compiled, sameSql, differences }: Comparison,
  examples: number,
): string {
  const kindOf = ({ field }: Difference): string => field.replace(/^columns\.[^.]+/, 'columns.*');
  const lines = [...new Set(differences.map(kindOf))].flatMap((kind) => {
    const found = differences.filter((difference) => kindOf(difference) === kind);
    return [`${kind}: ${found.length}`, ...found.slice(0, examples).flatMap(describe)];
  });
  return [
    ...lines,
    `Same SQL: ${sameSql} of the ${compiled} nodes that dbt compiles.`,
    `Same config and manifest entry: ${sameEntries} of ${nodes} nodes.`,
  ].join('\n');
}

/** Shows the two from just before the first character in which they differ. */
function describe({ id, dbt, headwater }: Difference): string[] {
  const [theirs = '', ours = ''] = [dbt, headwater].map((value) =>
    value === undefined ? '(absent)' : JSON.stringify(value),
  );
  const first = theirs.split('').findIndex((character, index) => character !== ours[index]);
  const start = Math.max(0, (first < 0 ? theirs.length : first) - WIDTH / 4);
  return [
    `  ${id}`,
    `    dbt:       ${theirs.slice(start, start + WIDTH)}`,
    `    headwater: ${ours.slice(start, start + WIDTH)}`,
  ];
}
