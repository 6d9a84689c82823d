export interface Cte {
  readonly name: string;
  readonly sql: string;
}

const LEADING_WITH =
  /^(?:\s|--[^\n]*\n|\/\*(?:[^*]|\*(?!\/))*\*\/)*with\b\s*(recursive\b\s*)?(?<mutual>mutually\b)?/i;

/** Puts CTEs before those of the query, spelled exactly as dbt does. */
export function withCtes(query: string, ctes: readonly Cte[]): string {
  if (ctes.length === 0) return query;
  const definitions = ctes.map(({ name, sql }) => ` ${name} as (\n${sql}\n)`).join(', ');
  const match = LEADING_WITH.exec(query);
  // The bindings of WITH MUTUALLY RECURSIVE declare their column types, so plain CTEs cannot join them.
  if (match?.groups?.mutual) return `with${definitions} select * from (\n${query}\n) as __dbt__recursive`;
  if (match) return `${match[0]}${definitions}, ${query.slice(match[0].length)}`;
  return query.replace(/^\s*/, (space) => `${space}with${definitions} `);
}
