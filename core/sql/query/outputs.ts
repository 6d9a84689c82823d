import { type Token, tokenize } from '../lexer';

const ENDS_LIST = new Set([
  'FROM',
  'WHERE',
  'GROUP',
  'HAVING',
  'ORDER',
  'LIMIT',
  'UNION',
  'INTERSECT',
  'EXCEPT',
]);
const NESTING: Readonly<Record<string, number>> = { '(': 1, '[': 1, ')': -1, ']': -1 };

/**
 * A guess at the names of a query's columns, from its outermost select list alone: the last word of each entry
 * outside parentheses and casts, or `*`. Nothing if it has no such list. Only the server knows for sure.
 */
export function guessOutputNames(sql: string): string[] | undefined {
  let depth = 0;
  const outer = tokenize(sql).filter(({ kind, value }) => {
    const change = kind === 'punctuation' ? (NESTING[value] ?? 0) : 0;
    depth += change;
    return depth === 0 && change === 0;
  });
  const isKeyword = (token: Token | undefined, word: string): boolean =>
    token?.kind === 'keyword' && token.value === word;
  const start = outer.findIndex((token) => isKeyword(token, 'SELECT'));
  if (start < 0) return undefined;

  const names = [''];
  let inCast = false;
  for (const [index, token] of outer.entries()) {
    const { kind, value } = token;
    if (index <= start) continue;
    if (kind === 'keyword' && ENDS_LIST.has(value) && !isKeyword(outer[index - 1], 'DISTINCT')) break;
    const symbol = kind === 'punctuation' || kind === 'operator' ? value : undefined;
    inCast = symbol === '::' || (inCast && symbol !== ',' && !isKeyword(token, 'AS'));
    if (symbol === ',') names.push('');
    else if (!inCast && (kind === 'identifier' || kind === 'keyword' || symbol === '*')) {
      names[names.length - 1] = kind === 'keyword' ? value.toLowerCase() : value;
    }
  }
  return names;
}
