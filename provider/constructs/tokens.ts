import { Token } from 'cdktf';
import { UNKNOWN } from '../schema';
import { isPlain } from '../schema/values';

const STRING_TOKEN = /(\$\{TfToken\[[\w.:-]+\]\})/;

function mapLeaves(
  value: unknown,
  change: (leaf: unknown) => unknown,
  changeKey = (key: string): string => key,
): unknown {
  if (typeof value !== 'object' || Token.isUnresolved(value)) return change(value);
  if (Array.isArray(value)) return value.map((item) => mapLeaves(item, change, changeKey));
  if (!isPlain(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [changeKey(key), mapLeaves(item, change, changeKey)]),
  );
}

/** For validation, to which whatever Terraform computes is unknown. */
export function withUnknowns<Value>(value: Value): Value {
  return mapLeaves(value, (leaf) => (Token.isUnresolved(leaf) ? UNKNOWN : leaf)) as Value;
}

/** Terraform reads every string as a template, keys too. This keeps what the user wrote as text, and tokens as tokens. */
export function literally<Value>(value: Value): Value {
  const escape = (leaf: unknown): unknown =>
    typeof leaf === 'string' || typeof leaf === 'bigint' ? escapeTemplate(String(leaf)) : leaf;
  return mapLeaves(value, escape, escapeTemplate) as Value;
}

function escapeTemplate(text: string): string {
  const pieces = text.split(STRING_TOKEN);
  if (pieces.length === 1) return text.replace(/([$%])\{/g, '$1$1{');
  return pieces
    .map((piece, index) => (index % 2 === 1 || !/[$%]\{|\$$/.test(piece) ? piece : opaque(piece)))
    .join('');
}

/** Beside a token, cdktf takes even an escaped `${` for the start of an expression, unless it is in a token itself. */
function opaque(text: string): string {
  const escaped = escapeTemplate(text).replace(/\$+$/, (dollars) => `\${"${dollars}"}`);
  return Token.asString(new Verbatim(escaped));
}

class Verbatim {
  readonly creationStack = [];

  constructor(private readonly text: string) {}

  resolve(): string {
    return this.text;
  }
}

/** SQL with a plain word in place of each token, so that it can be parsed. */
export function withoutTokens(sql: string): string {
  return sql.replace(new RegExp(STRING_TOKEN, 'g'), 'computed_by_terraform');
}
