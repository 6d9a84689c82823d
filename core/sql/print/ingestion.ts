import type { CreateSink, CreateSource, CreateWebhook } from '../ast/create';
import type { ForClause, Ingestion, SinkOutput, TableSelection, WebhookCheck } from '../ast/parts';
import type { Phrase } from '../ast/phrase';
import { quoteString } from '../quote';
import { aliasPhrase, decodingClauses, formatPhrase, formatsPhrase, includePhrase } from './format';
import { head, inCluster } from './head';
import { expressionPhrase, optionList, type PrintOptions } from './options';
import {
  bracket,
  clause,
  dotted,
  hang,
  ident,
  identifiers,
  item,
  join,
  oneLine,
  optionalTuple,
  type Part,
  SPACE,
  stack,
  tuple,
  words,
} from './phrases';

export function sourcePhrase(source: CreateSource, how: PrintOptions): Phrase {
  const key = source.key ? [oneLine(words(identifiers(source.key, 'PRIMARY KEY '), 'NOT ENFORCED'))] : [];
  return stack(
    head('SOURCE', source, optionalTuple([...source.columnNames.map(ident), ...key])),
    inCluster(source.cluster),
    hang('FROM', oneLine(ingestionPhrase(source.ingestion, how))),
    ...decodingClauses(source.decoding, how),
    source.for && forPhrase(source.for),
    clause('EXPOSE PROGRESS AS', source.progress && item(source.progress)),
    optionList(source.withOptions, how, 'WITH '),
  );
}

function ingestionPhrase(ingestion: Ingestion, how: PrintOptions): Phrase {
  return words(
    ingestion.connector.toUpperCase().replace('-', ' '),
    ingestion.connector === 'load-generator'
      ? ingestion.generator
      : words('CONNECTION', item(ingestion.connection)),
    optionList(ingestion.options, how),
  );
}

function forPhrase(selection: ForClause): Part {
  if (selection.type === 'tables') return optionalTuple(selection.tables.map(selectionPhrase), 'FOR TABLES ');
  if (selection.type === 'schemas') return identifiers(selection.schemas, 'FOR SCHEMAS ');
  return selection.type === 'all' && 'FOR ALL TABLES';
}

function selectionPhrase({ reference, alias }: TableSelection): Phrase {
  return words(dotted(reference), alias && words('AS', dotted(alias)));
}

export function webhookPhrase(webhook: CreateWebhook, how: PrintOptions): Phrase {
  const { bodyFormat, includeHeader, includeHeaders, check } = webhook.request;
  const filters = includeHeaders?.map(({ key, block }) => words(block && 'NOT', quoteString(key)));
  return stack(
    head(webhook.form.toUpperCase(), webhook),
    webhook.form === 'source' && inCluster(webhook.cluster),
    'FROM WEBHOOK',
    hang('BODY FORMAT', formatPhrase({ type: bodyFormat }, how)),
    ...includeHeader.map((header) => words('INCLUDE', includePhrase({ type: 'header', ...header }))),
    filters && words('INCLUDE HEADERS', optionalTuple(filters)),
    check && checkPhrase(check, how),
  );
}

function checkPhrase({ fields, expression }: WebhookCheck, how: PrintOptions): Phrase {
  const given = fields.map(({ field, alias, bytes }) =>
    words(
      typeof field === 'string' ? field.toUpperCase() : words('SECRET', item(field)),
      aliasPhrase(alias),
      bytes && 'BYTES',
    ),
  );
  const content = join([optionalTuple(given, 'WITH '), oneLine(expressionPhrase(expression, how))], SPACE);
  return bracket('CHECK (', content, ')', how.style === 'pretty' ? SPACE : undefined);
}

export function sinkPhrase(sink: CreateSink, how: PrintOptions): Phrase {
  const { format, envelope, mode } = sink.output;
  return stack(
    head('SINK', sink),
    inCluster(sink.cluster),
    hang('FROM', item(sink.from)),
    hang('INTO', oneLine(destinationPhrase(sink.output, how))),
    format && formatsPhrase(format, how),
    clause('ENVELOPE', envelope?.toUpperCase()),
    clause('MODE', mode?.toUpperCase()),
    optionList(sink.withOptions, how, 'WITH '),
  );
}

function destinationPhrase(output: SinkOutput, how: PrintOptions): Phrase {
  const { connector, connection, options, awsConnection, key, headers } = output;
  return words(
    connector === 'kafka' ? 'KAFKA CONNECTION' : 'ICEBERG CATALOG CONNECTION',
    item(connection),
    optionList(options, how),
    awsConnection && words('USING AWS CONNECTION', item(awsConnection)),
    key && words(tuple(key.columns.map(ident), 'KEY '), key.notEnforced && 'NOT ENFORCED'),
    headers !== undefined && words('HEADERS', ident(headers)),
  );
}
