import { quoteIdentifier, type ItemName, type WebhookCheck, type WebhookRequest } from '../../../core/sql';
import type { Engine, TextRow } from '../../engine/engine';
import { mapLiteral } from '../../engine/values';
import { reasonOf } from '../../upstream';
import { byteaText, jsonElements, jsonValues, utf8 } from '../../upstream/formats/json';

export class HttpError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export interface Delivery {
  readonly body: Buffer;
  /** Names are in lower case. */
  readonly headers: ReadonlyMap<string, string>;
}

export function rowsOf(
  { bodyFormat, includeHeaders, includeHeader }: WebhookRequest,
  delivery: Delivery,
): TextRow[] {
  const { body, headers } = delivery;
  const filters = includeHeaders ?? [];
  const listed = (name: string, block: boolean): boolean =>
    filters.some((filter) => filter.block === block && filter.key.toLowerCase() === name);
  const kept = [...headers].filter(
    ([name]) => !listed(name, true) && (listed(name, false) || filters.every(({ block }) => block)),
  );
  const others = [
    ...(includeHeaders ? [mapLiteral(kept)] : []),
    ...includeHeader.map(({ key, bytes }) => {
      const value = headers.get(key.toLowerCase());
      return value === undefined ? null : bytes ? byteaText(Buffer.from(value)) : value;
    }),
  ];
  try {
    return bodies(bodyFormat, body).map((text) => [text, ...others]);
  } catch (error) {
    throw new HttpError(400, `failed to deserialize body as ${bodyFormat}: ${reasonOf(error)}`);
  }
}

/** A JSON body may hold several values, one after another, and each is a row. */
function bodies(format: WebhookRequest['bodyFormat'], body: Buffer): string[] {
  if (format === 'bytes') return [byteaText(body)];
  const text = utf8(body);
  if (format === 'text') return [text];
  const values = jsonValues(text);
  for (const value of values) JSON.parse(value);
  const unspaced = (json: string): string => json.replace(/\s/g, '');
  if (unspaced(values.join('')) !== unspaced(text)) throw new Error('expected a JSON value');
  return values.flatMap((value) =>
    format === 'json-array' && value.startsWith('[') ? jsonElements(value) : [value],
  );
}

export async function passesCheck(
  { fields, expression }: WebhookCheck,
  { body, headers }: Delivery,
  secret: (name: ItemName) => Buffer,
  engine: Engine,
): Promise<boolean> {
  try {
    const inputs = fields.map(({ field, alias, bytes }) => {
      const [type, text] = bytes ? ['bytea', byteaText] : ['text', utf8];
      if (field === 'body') return { name: alias ?? field, type, value: text(body) };
      if (field !== 'headers')
        return { name: alias ?? field.parts.at(-1) ?? '', type, value: text(secret(field)) };
      const entries = [...headers].map(([name, value]) => [name, text(Buffer.from(value))] as const);
      return {
        name: alias ?? field,
        type: `map[text=>${type}]`,
        value: mapLiteral(entries),
      };
    });
    const columns = inputs.map(
      ({ name, type }, index) => `$${index + 1}::${type} AS ${quoteIdentifier(name)}`,
    );
    const passed = await engine.evaluate(
      `SELECT 1 FROM (SELECT ${columns.join(', ')}) AS request WHERE ${expression}`,
      inputs.map(({ value }) => value),
    );
    return passed.length > 0;
  } catch {
    // The cause may quote a secret.
    throw new HttpError(400, 'error occurred while running validation');
  }
}
