import { SqlSyntaxError, type Token, tokenize } from '../sql';

/** Functions that the server's messages call by another name than a query may. */
const SPELLINGS: Readonly<Record<string, readonly string[]>> = {
  current_timestamp: ['now'],
  current_user: ['current_role', 'user'],
  current_database: ['current_catalog'],
};

/**
 * Where in a query the thing that a message names is written. The server gives a position only for syntax errors, which
 * we find ourselves. `suspects` are the columns that an edit has retyped, and help to choose among equal operators.
 */
export function findPosition(
  query: string,
  message: string,
  suspects: readonly string[] = [],
): number | undefined {
  const tokens = tokensOf(query);
  const word = (index: number): string | undefined => {
    const token = tokens[index];
    if (token?.kind === 'keyword') return token.value.toLowerCase();
    return token?.kind === 'string' ? undefined : token?.value;
  };
  const all = (test: (index: number) => boolean): number[] => [...tokens.keys()].filter(test);
  const likeliest = (found: readonly number[]): number | undefined =>
    found.find((at) => [-1, 1, 2, 3, 4].some((step) => suspects.includes(word(at + step) ?? ''))) ??
    (found.length === 1 ? found[0] : undefined);
  const named = (pattern: RegExp): string | undefined => pattern.exec(message.split('\n')[0] ?? '')?.[1];

  const indexOf = (): number | undefined => {
    const repeated = named(/column "(.*)" specified more than once/);
    if (repeated !== undefined) return all((at) => word(at) === repeated)[1];

    const column = named(/column (?:reference )?"(.*?)"/) ?? named(/column referenced in .*: (.*)/);
    if (column !== undefined) {
      const [name, table] = column.split('.').reverse();
      const uses = all(
        (at) => [column, name].includes(word(at)) && word(at - 1) !== 'as' && word(at + 1) !== '(',
      );
      const qualified = uses.find((at) => word(at - 1) === '.' && word(at - 2) === table);
      return qualified === undefined ? (uses.find((at) => word(at - 1) !== '.') ?? uses[0]) : qualified - 2;
    }

    const unmaterializable = named(/cannot materialize call to (\w+)/) ?? named(/temporal.*(mz_now)/i);
    if (unmaterializable !== undefined) {
      const spellings = [unmaterializable, ...(SPELLINGS[unmaterializable] ?? [])];
      return all((at) => spellings.includes(word(at) ?? ''))[0];
    }

    const call = named(/function "?(?:\w+\.)*([^"(]+)["(]/);
    if (call !== undefined) {
      const calls = all((at) => word(at) === call && word(at + 1) === '(');
      return likeliest(calls) ?? calls[0];
    }

    const operator = named(/operator .*?: .*?([-+*/<>=~!@#%^&|?]+) /);
    if (operator !== undefined) return likeliest(all((at) => word(at) === operator));

    const other = named(/["'](?:.*\.)?(.+?)["']/);
    return other === undefined ? undefined : all((at) => [word(at), tokens[at]?.value].includes(other))[0];
  };
  return tokens[indexOf() ?? -1]?.start;
}

function tokensOf(query: string): Token[] {
  try {
    return tokenize(query);
  } catch (error) {
    if (error instanceof SqlSyntaxError) return [];
    throw error;
  }
}
