import type { z } from 'zod';
import { HeadwaterError } from '../../../core/errors';
import type { WebhookCheck, WebhookRequest } from '../../../core/sql';
import { type Attributes, type Strict, resource } from '../define';
import { detailsFrom } from '../details';
import { block, choice, computed, extra, flag, repeated, text, texts } from '../fields';
import {
  IN_CLUSTER,
  ITEM,
  item,
  itemAttributes,
  itemName,
  referenceTo,
  secretReference,
  sqlIdentifier,
  writtenIdentifier,
} from '../names';
import { atLeastOne, atMostOne, exactlyOne } from '../rules';
import { given, ifTrue, unlessEmpty } from '../values';
import { headerBlock, headerColumn, headerOf } from './decoding';

const bodyFormat = choice(
  ['JSON', 'JSON ARRAY', 'TEXT', 'BYTES'],
  'How to read the body. With `JSON ARRAY`, each element is a row.',
);

const url = computed(text('Where to send requests.'));

const checkOption = block('Something that `check_expression` may refer to.', {
  field: block(
    'What it is.',
    {
      body: flag('The body.'),
      headers: flag('The headers.'),
      secret: secretReference('A secret.').optional(),
    },
    exactlyOne('body', 'headers', 'secret'),
  ),
  alias: text('Its name in the expression, as a SQL identifier.').optional(),
  bytes: flag('Give it as bytes, and not as text.'),
});

const REQUEST = {
  body_format: bodyFormat.optional(),
  include_header: repeated(headerColumn).optional(),
  include_headers: block(
    'Headers to keep in a `headers` column.',
    {
      all: flag('All of them.'),
      only: texts('Only these.').optional(),
      not: texts('All but these.').optional(),
    },
    atLeastOne('all', 'only', 'not'),
    atMostOne('all', 'only'),
    atMostOne('all', 'not'),
  ).optional(),
  check_options: repeated(checkOption).optional(),
  check_expression: text('A SQL condition that a request must meet.').optional(),
};

function checkField({
  field,
  alias,
  bytes = false,
}: z.output<typeof checkOption>): WebhookCheck['fields'][number] {
  return {
    field: given(field.secret, itemName) ?? (field.body ? 'body' : 'headers'),
    alias: given(alias, sqlIdentifier),
    bytes,
  };
}

function requestOf(attributes: Attributes<typeof REQUEST>): WebhookRequest {
  const { body_format = 'BYTES', include_header = [], check_options = [] } = attributes;
  if (attributes.check_expression === undefined && check_options.some(({ field }) => field.secret)) {
    throw new HeadwaterError(
      '`check_options` has a secret, but with no `check_expression` every request is accepted',
    );
  }
  return {
    bodyFormat: body_format.toLowerCase().replace(' ', '-') as WebhookRequest['bodyFormat'],
    includeHeader: include_header.map(headerOf),
    includeHeaders: given(attributes.include_headers, ({ only = [], not = [] }) => [
      ...only.map((key) => ({ key, block: false })),
      ...not.map((key) => ({ key, block: true })),
    ]),
    check: given(attributes.check_expression, (expression) => ({
      fields: check_options.map(checkField),
      expression,
    })),
  };
}

function requestAttributes({
  bodyFormat: body,
  includeHeader,
  includeHeaders,
  check,
}: WebhookRequest): z.input<Strict<typeof REQUEST>> {
  const keys = (blocked: boolean): string[] | undefined =>
    unlessEmpty((includeHeaders ?? []).filter((header) => header.block === blocked).map(({ key }) => key));
  return {
    body_format: body.toUpperCase().replace('-', ' '),
    include_header: includeHeader.map(headerBlock),
    include_headers: includeHeaders && {
      all: ifTrue(includeHeaders.length === 0),
      only: keys(false),
      not: keys(true),
    },
    check_options: check?.fields.map(({ field, alias, bytes }) => ({
      field: typeof field === 'string' ? { [field]: true } : { secret: referenceTo(field) },
      alias: given(alias, writtenIdentifier),
      bytes: ifTrue(bytes),
    })),
    check_expression: check?.expression,
  };
}

const SHARED = {
  kind: 'webhook',
  details: detailsFrom('mz_internal.mz_webhook_sources', 'url'),
} as const;

export const webhookSource = resource({
  ...SHARED,
  type: 'source_webhook',
  summary: 'A source that takes HTTP requests, in the legacy form.',
  attributes: { ...ITEM, ...IN_CLUSTER, ...REQUEST, url },
  toModel: (attributes) => ({
    kind: 'webhook',
    form: 'source',
    ...item(attributes),
    cluster: attributes.cluster_name,
    request: requestOf(attributes),
  }),
  fromModel: (live) => ({
    ...itemAttributes(live),
    cluster_name: live.cluster,
    ...requestAttributes(live.request),
  }),
});

export const webhookTable = resource({
  ...SHARED,
  type: 'source_table_webhook',
  summary: 'A table that takes HTTP requests. It adopts a webhook source of the same name, with no DDL.',
  attributes: { ...ITEM, ...REQUEST, body_format: bodyFormat, url: extra(url) },
  toModel: (attributes) => ({
    kind: 'webhook',
    form: 'table',
    ...item(attributes),
    request: requestOf(attributes),
  }),
  fromModel: (live) => ({ ...itemAttributes(live), ...requestAttributes(live.request) }),
});
