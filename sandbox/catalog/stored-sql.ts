import { parseName, rewriteExpression } from '../../core/sql';

const IDENTIFIER = '"(?:[^"]|"")*"';

// The stored form quotes every identifier and has no comments, so one pattern finds all that it names.
const NAMES = new RegExp(
  [
    String.raw`\[(?<id>[a-z]+\d+) AS (?<alias>${IDENTIFIER}(?:\.${IDENTIFIER})*)(?: VERSION \d+)?\]`,
    String.raw`IN CLUSTER \[(?<cluster>[a-z]\d+)\]`,
    String.raw`"(?<schema>\w+)"\."(?<callee>\w+)"\(`,
    IDENTIFIER,
    "'[^']*'",
  ].join('|'),
  'g',
);

type Groups = Partial<Record<'id' | 'alias' | 'cluster' | 'schema' | 'callee', string>>;

export interface Mentions {
  readonly itemIds: readonly string[];
  readonly functions: readonly (readonly [schema: string, name: string])[];
  readonly clusterId?: string;
}

/** What stored SQL names. It need not be SQL that we can parse. */
export function mentionsOf(sql: string): Mentions {
  const found = [...sql.matchAll(NAMES)].map((match): Groups => match.groups ?? {});
  return {
    itemIds: found.flatMap(({ id }) => id ?? []),
    functions: found.flatMap(({ schema, callee }) => (schema && callee ? [[schema, callee] as const] : [])),
    clusterId: found.find(({ cluster }) => cluster)?.cluster,
  };
}

/** Replaces each `[id AS name]` for which `replace` gives text. */
export function replaceReferences(
  sql: string,
  replace: (id: string, parts: string[]) => string | undefined,
): string {
  return sql.replace(NAMES, (text, ...rest) => {
    const { id, alias } = rest.at(-1) as Groups;
    return (id && alias && replace(id, parseName(alias))) ?? text;
  });
}

/** The column that a stored expression is, if it is nothing more. */
export function columnOf(expression: string): string | undefined {
  return new RegExp(`^${IDENTIFIER}$`).test(expression) ? parseName(expression)[0] : undefined;
}

/** A stored expression as the catalog's listings show it. */
export function listedExpression(expression: string): string {
  return rewriteExpression(expression, () => undefined, 'readable');
}
