import { type Span, type Token, tokenize } from './lexer';
import { SqlSyntaxError } from './syntax-error';

const REDACTED = '<sensitive>';

/** The words that a credential follows, as in `ALTER ROLE r PASSWORD 'x'` and `SESSION TOKEN = 'x'`. */
const CREDENTIALS = new Set(['PASSWORD', 'TOKEN', 'CREDENTIAL']);

/** SQL that a user wrote, with a placeholder for the value of a secret and for each password. */
export function redactSql(sql: string): string {
  try {
    const spans = secretSpans(tokenize(sql));
    return redactUrls(
      spans.reduceRight(
        (text, { start, end }) => `${text.slice(0, start)}'${REDACTED}'${text.slice(end)}`,
        sql,
      ),
    );
  } catch (error) {
    if (!(error instanceof SqlSyntaxError)) throw error;
    // Where the values end cannot be told.
    return redactUrls(sql.replace(/\b(SECRET|PASSWORD|TOKEN|CREDENTIAL)\b.*/is, `$1 ${REDACTED}`));
  }
}

/** Any text, with a placeholder for the password of each URL in it. One that is not percent-encoded goes too. */
export function redactUrls(text: string): string {
  return text
    .replace(/(:\/\/?[^\s:/]*:)\S+@/g, `$1${REDACTED}@`)
    .replace(/([?&]password=)[^\s&']+/gi, `$1${REDACTED}`);
}

function secretSpans(tokens: readonly Token[]): Span[] {
  const statements: Token[][] = [[]];
  for (const token of tokens) {
    if (token.kind === 'punctuation' && token.value === ';') statements.push([]);
    else statements.at(-1)?.push(token);
  }
  return statements.flatMap((statement): Span[] => {
    const words = statement.map(({ kind, value }) => (kind === 'string' ? '' : value.toUpperCase()));
    if (/^(CREATE|ALTER) SECRET$/.test(words.slice(0, 2).join(' '))) {
      // The value may be any expression.
      const as = statement.findIndex(({ kind, value }) => kind === 'keyword' && value === 'AS');
      const [first, last] = [statement[as + 1], statement.at(-1)];
      return as >= 0 && first && last ? [{ start: first.start, end: last.end }] : [];
    }
    return statement.filter(
      ({ kind }, index) =>
        kind === 'string' && CREDENTIALS.has(words[index - (words[index - 1] === '=' ? 2 : 1)] ?? ''),
    );
  });
}
