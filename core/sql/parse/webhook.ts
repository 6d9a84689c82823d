import type { WebhookCheck, WebhookRequest } from '../ast/parts';
import { compact, type Cursor } from './cursor';
import { expressionText } from './expression';
import { header } from './format';
import { string } from './literals';
import { identifier, itemName } from './names';

/** After `FROM WEBHOOK`. */
export function webhookRequest(cursor: Cursor): WebhookRequest {
  cursor.expect('BODY FORMAT');
  const bodyFormat = cursor.choose({
    JSON: 'json',
    'JSON ARRAY': 'json-array',
    TEXT: 'text',
    BYTES: 'bytes',
  } as const);
  const includeHeader: WebhookRequest['includeHeader'][number][] = [];
  let includeHeaders: WebhookRequest['includeHeaders'];
  while (cursor.take('INCLUDE')) {
    if (cursor.oneOf('HEADER', 'HEADERS') === 'HEADER') includeHeader.push(header(cursor));
    else includeHeaders = [...(includeHeaders ?? []), ...headerFilters(cursor)];
  }
  const check = cursor.after('CHECK', () => cursor.parenthesized(webhookCheck));
  return compact({ bodyFormat, includeHeader, includeHeaders, check });
}

function headerFilters(cursor: Cursor): NonNullable<WebhookRequest['includeHeaders']> {
  return cursor.at('(') ? cursor.tuple(() => ({ block: cursor.take('NOT'), key: string(cursor) })) : [];
}

function webhookCheck(cursor: Cursor): WebhookCheck {
  const fields = cursor.take('WITH') ? cursor.tuple(checkField) : [];
  // The server keeps headers first, then bodies, then secrets.
  const rank = ({ field }: (typeof fields)[number]): number =>
    field === 'headers' ? 0 : field === 'body' ? 1 : 2;
  return { fields: fields.sort((a, b) => rank(a) - rank(b)), expression: expressionText(cursor) };
}

function checkField(cursor: Cursor): WebhookCheck['fields'][number] {
  const word = cursor.choose({ SECRET: 'secret', HEADERS: 'headers', BODY: 'body' } as const);
  const field = word === 'secret' ? itemName(cursor) : word;
  return compact({ field, alias: cursor.after('AS', identifier), bytes: cursor.take('BYTES') });
}
