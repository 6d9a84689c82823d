import { structuredPatch } from 'diff';
import { layoutQuery, SqlSyntaxError } from '../../sql';
import type { Difference } from '../plan-types';

/** One line under an object's heading. Its mark says whether it is added, removed, changed or only context. */
export interface Line {
  readonly mark: '+' | '-' | '~' | ' ';
  readonly text: string;
}

const CONTEXT_LINES = 2;
const WIDEST_PAIR = 80;
/** Finding the shortest diff of two unrelated texts takes time in the square of their length. */
const MOST_EDITS = 2000;

export function differenceLines({ property, live, declared }: Difference): Line[] {
  const [before, after] = [live ?? '(not set)', declared ?? '(not set)'];
  const heading: Line = { mark: '~', text: `${property}:` };
  if (property === 'query') return [heading, ...diff(laidOut(before), laidOut(after))];
  if (`${before}${after}`.includes('\n') || before.length + after.length >= WIDEST_PAIR)
    return [heading, ...diff(before, after)];
  return [{ mark: '~', text: `${property}: ${before} -> ${after}` }];
}

function laidOut(query: string): string {
  try {
    return layoutQuery(query);
  } catch (error) {
    if (error instanceof SqlSyntaxError) return query;
    throw error;
  }
}

function diff(before: string, after: string): Line[] {
  const patch = structuredPatch('', '', `${before}\n`, `${after}\n`, '', '', {
    context: CONTEXT_LINES,
    maxEditLength: MOST_EDITS,
  });
  const hunks = patch?.hunks ?? [
    { oldStart: 1, oldLines: Infinity, lines: [before.replace(/^/gm, '-'), after.replace(/^/gm, '+')] },
  ];
  const gap: Line = { mark: ' ', text: '  …' };
  const last = hunks.at(-1);
  const hasMore = last !== undefined && last.oldStart + last.oldLines <= before.split('\n').length;
  return [
    ...hunks.flatMap(({ oldStart, lines }) => [
      ...(oldStart > 1 ? [gap] : []),
      ...lines
        .flatMap((text) => text.split('\n'))
        .map((text) => ({ mark: text.charAt(0) as Line['mark'], text: `  ${text.slice(1)}` })),
    ]),
    ...(hasMore ? [gap] : []),
  ];
}
