const LITERALS = /"[^"]*"|\[\w+|(?<literal>(?:'[^']*')+|\b\d+(?:\.\d+)?\b)/g;

/** Stored SQL without its strings and numbers. */
export function redactedSql(sql: string): string {
  return sql.replace(LITERALS, (text, literal?: string) => (literal === undefined ? text : "'<REDACTED>'"));
}
