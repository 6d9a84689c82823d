import type {
  Decoding,
  Envelope,
  Format,
  Formats,
  Include,
  ReaderStrategy,
  SchemaRegistry,
} from '../ast/parts';
import type { Phrase } from '../ast/phrase';
import { quoteString } from '../quote';
import { optionList, type PrintOptions } from './options';
import { clause, commas, hang, ident, identifiers, item, oneLine, type Part, stack, words } from './phrases';

export function decodingClauses({ format, include, envelope }: Decoding, how: PrintOptions): Part[] {
  return [
    format && formatsPhrase(format, how),
    clause('INCLUDE', include.length > 0 && commas(include.map(includePhrase))),
    clause('ENVELOPE', envelope && envelopePhrase(envelope)),
  ];
}

export function formatsPhrase({ key, value }: Formats, how: PrintOptions): Phrase {
  const titled = (title: string, format: Format): Phrase => hang(title, oneLine(formatPhrase(format, how)));
  return key ? stack(titled('KEY FORMAT', key), titled('VALUE FORMAT', value)) : titled('FORMAT', value);
}

export function formatPhrase(format: Format, how: PrintOptions): Phrase {
  switch (format.type) {
    case 'regex':
      return `REGEX ${quoteString(format.pattern)}`;
    case 'csv':
      return words(
        'CSV WITH',
        typeof format.columns === 'number'
          ? `${format.columns} COLUMNS`
          : words('HEADER', identifiers(format.columns)),
        format.delimiter !== ',' && `DELIMITED BY ${quoteString(format.delimiter)}`,
      );
    case 'avro':
    case 'protobuf':
      return words(format.type.toUpperCase(), registryPhrase(format.registry, how));
    case 'avro-inline':
      return words(`AVRO USING SCHEMA ${quoteString(format.schema)}`, optionList(format.options, how));
    case 'protobuf-inline':
      return `PROTOBUF MESSAGE ${quoteString(format.message)} USING SCHEMA ${quoteString(format.schema)}`;
    default:
      return format.type.toUpperCase().replace('-', ' ');
  }
}

function registryPhrase(registry: SchemaRegistry, how: PrintOptions): Phrase {
  const { glue, connection, options, seed, keyStrategy, valueStrategy } = registry;
  // The server keeps the schema that a strategy chose, and not the strategy.
  const choosing = (how.style ?? 'readable') === 'readable';
  return words(
    `USING ${glue ? 'AWS GLUE' : 'CONFLUENT'} SCHEMA REGISTRY CONNECTION`,
    item(connection),
    optionList(options, how),
    seed !== undefined && `SEED ${seed}`,
    choosing && keyStrategy && `KEY STRATEGY ${strategyText(keyStrategy)}`,
    choosing && valueStrategy && `VALUE STRATEGY ${strategyText(valueStrategy)}`,
  );
}

function strategyText(strategy: ReaderStrategy): string {
  if (strategy.type === 'latest') return 'LATEST';
  return strategy.type === 'id' ? `ID ${strategy.id}` : `INLINE ${quoteString(strategy.schema)}`;
}

export function aliasPhrase(alias: string | undefined): Part {
  return alias !== undefined && words('AS', ident(alias));
}

export function includePhrase(include: Include): Phrase {
  if (include.type !== 'header') return words(include.type.toUpperCase(), aliasPhrase(include.alias));
  return words('HEADER', quoteString(include.key), aliasPhrase(include.alias), include.bytes && 'BYTES');
}

function envelopePhrase({ type, inlineErrors }: Envelope): Phrase {
  return words(
    type.toUpperCase(),
    inlineErrors && ['(VALUE DECODING ERRORS = (', words('INLINE', aliasPhrase(inlineErrors.alias)), '))'],
  );
}
