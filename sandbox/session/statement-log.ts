import { appendFileSync, closeSync, openSync } from 'node:fs';
import { tokenize, type Token } from '../../core/sql';

const REDACTED = `'<REDACTED>'`;
const MENTIONS_SECRET = /\b(secret|password)\b/i;

/** Every query string that a client sends, as a line of JSON. It is written before the client has its answer. */
export class StatementLog {
  readonly #file: number;

  constructor(path: string) {
    this.#file = openSync(path, 'a', 0o600);
  }

  record({ connectionId, user }: { connectionId: number; user: string }, sql: string): void {
    appendFileSync(
      this.#file,
      `${JSON.stringify({ formatVersion: 1, connectionId, user, sql: redact(sql) })}\n`,
    );
  }

  close(): void {
    closeSync(this.#file);
  }
}

/** Hides the values of secrets and passwords. It goes by tokens, since a mistyped statement holds them too. */
export function redact(sql: string): string {
  const mention = MENTIONS_SECRET.exec(sql);
  if (!mention) return sql;
  let tokens: Token[];
  try {
    tokens = tokenize(sql);
  } catch {
    return `${sql.slice(0, mention.index + mention[0].length)} ${REDACTED}`;
  }
  const statements: Token[][] = [[]];
  for (const token of tokens) {
    if (token.kind === 'punctuation' && token.value === ';') statements.push([]);
    else statements.at(-1)?.push(token);
  }
  return statements
    .flatMap(sensitiveSpans)
    .reduceRight((text, { start, end }) => text.slice(0, start) + REDACTED + text.slice(end), sql);
}

function sensitiveSpans(statement: readonly Token[]): { start: number; end: number }[] {
  const words = statement.map(({ kind, value }) => (kind === 'keyword' ? value : ''));
  const [verb, noun] = words.filter((word) => word !== 'OR' && word !== 'REPLACE');
  if (verb !== 'CREATE' && verb !== 'ALTER') return [];
  if (noun === 'SECRET' && words.includes('AS')) {
    const [first, last] = [statement[words.indexOf('AS') + 1], statement.at(-1)];
    return first && last ? [{ start: first.start, end: last.end }] : [];
  }
  if (noun === 'SECRET') return statement.filter(({ kind }) => kind === 'string');
  if (noun !== 'ROLE' && noun !== 'USER' && noun !== 'CONNECTION') return [];
  return statement.filter(({ kind }, index) => {
    const previous = statement[index - 1]?.value === '=' ? index - 2 : index - 1;
    return (
      words[previous] === 'PASSWORD' && (kind === 'string' || kind === 'identifier' || kind === 'number')
    );
  });
}
