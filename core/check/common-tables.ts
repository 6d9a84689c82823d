import { lastPart, type Name } from '../model';
import { quoteIdentifier, retargetQuery, splitStatements } from '../sql';
import type { TypedColumn } from './columns';

/** A query that is to be read in the place of a relation. */
export interface Substitute {
  readonly query: string;
  readonly columnNames?: readonly string[];
}

/** What to read for a name: a query, a relation of another name, or with nothing, the relation itself. */
export type Substitution = (name: Name) => Substitute | Name | undefined;

/**
 * Builds the `WITH` list of one statement, so that queries can read relations that do not exist yet, or not in that
 * form. The entries are numbered, which keeps them apart from each other and from the queries' own.
 */
export class CommonTables {
  /** Each `name` is quoted, and has its list of columns. */
  readonly entries: { readonly name: string; readonly sql: string }[] = [];
  readonly #aliases = new Map<string, string>();

  constructor(private readonly substitution: Substitution) {}

  get isEmpty(): boolean {
    return this.entries.length === 0;
  }

  /** The query, reading the substitutes. */
  rewrite(query: string): string {
    const rewritten = retargetQuery(query, ({ parts }) => {
      const known = this.#aliases.get(JSON.stringify(parts));
      if (known !== undefined) return [known];
      const found = this.substitution(parts);
      return found && 'query' in found ? [this.add(parts, found)] : found;
    });
    // A closing semicolon or comment cannot stand inside parentheses.
    return splitStatements(rewritten)[0] ?? rewritten;
  }

  /** Gives the name of the new entry, which later queries read for `name`. */
  add(name: Name, { query, columnNames = [] }: Substitute): string {
    const body = this.rewrite(query);
    const alias = `#${this.entries.length + 1} ${Array.from(lastPart(name)).slice(0, 50).join('')}`;
    const columns = columnNames.length > 0 ? ` (${columnNames.map(quoteIdentifier).join(', ')})` : '';
    this.entries.push({ name: quoteIdentifier(alias) + columns, sql: body });
    this.#aliases.set(JSON.stringify(name), alias);
    return alias;
  }

  /** Puts the list before a query that has no `WITH` of its own. */
  before(select: string): string {
    const list = this.entries.map(({ name, sql }) => `${name} AS (${sql})`).join(',\n');
    return this.isEmpty ? select : `WITH ${list}\n${select}`;
  }
}

/** The server's message, with each entry under the name that the user wrote. */
export function withoutNumbers(message: string): string {
  return message.replace(/(?<=")#\d+ /g, '');
}

/**
 * A relation that has these columns. It is only ever planned. Its rows are too many for the optimizer to compute, or
 * it would fold a reader into a constant, and with it the mistake that we are looking for.
 */
export function standInFor(columns: readonly TypedColumn[]): Substitute {
  const casts = columns.map(
    ({ name, type }) => `CAST(CAST(n AS text) AS ${type}) AS ${quoteIdentifier(name)}`,
  );
  return { query: `SELECT ${casts.join(', ')} FROM pg_catalog.generate_series(1, 1000000000) AS n` };
}
