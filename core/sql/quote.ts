export function quoteIdentifier(name: string): string {
  return `"${name.includes('"') ? name.replaceAll('"', '""') : name}"`;
}

export function quoteName(parts: readonly string[]): string {
  return parts.map(quoteIdentifier).join('.');
}

/** Backslashes need no care: the server always reads plain strings as the standard says. */
export function quoteString(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}
