import { SqlSyntaxError, type Token, tokenize } from '../../core/sql';

const BRINGS_IN = /\b(?:TO|FOR|FROM|INTO) (KAFKA|MYSQL|SQL SERVER|CONFLUENT SCHEMA REGISTRY|ICEBERG)\b/;
const CREATES = /^CREATE (?:OR REPLACE )?(?:MATERIALIZED )?\w+ (?:IF NOT EXISTS )?(?:\S+ \. )*(\S+)/;

function tokensOf(sql: string): Token[] {
  try {
    return tokenize(sql.replace(/\$\{[^}]*\}/g, '0'));
  } catch (error) {
    if (error instanceof SqlSyntaxError) return [];
    throw error;
  }
}

/** Follows the parts of a script that need a system other than Postgres: its connections, and all built on them. */
export class LeftOut {
  readonly #systems = new Map<string, string>();

  /** The system that a statement needs, if any. Call it for each statement in order. */
  systemFor(sql: string): string | undefined {
    const tokens = tokensOf(sql);
    const text = tokens.map(({ kind, value }) => (kind === 'string' ? "''" : value)).join(' ');
    const created = CREATES.exec(text)?.[1]?.toLowerCase();
    const names = tokens.filter(({ kind }) => kind !== 'keyword').map(({ value }) => value);
    const inherited = names.filter((name) => name !== created).map((name) => this.#systems.get(name));
    const system = BRINGS_IN.exec(text)?.[1] ?? inherited.find(Boolean);
    if (created && system) this.#systems.set(created, system);
    else if (created) this.#systems.delete(created);
    return system;
  }
}
