import { formatName } from '../../model';
import { type Decoding, type Format, type Formats, type Option, quoteString } from '../../sql';
import { listOf, type Mismatch, mismatch } from './kind';
import { canonicalOptions, comparable } from './options';

export function compareDecoding(declared: Decoding, live: Decoding): Mismatch[] {
  return [
    ...compareFormats(declared.format, live.format),
    ...mismatch('include', describeIncludes(declared), describeIncludes(live)),
    ...mismatch('envelope', describeEnvelope(declared), describeEnvelope(live)),
  ];
}

export function compareFormats(declared: Formats | undefined, live: Formats | undefined): Mismatch[] {
  return [
    ...mismatch('key format', describeFormat(declared?.key), describeFormat(live?.key, declared?.key)),
    ...mismatch('format', describeFormat(declared?.value), describeFormat(live?.value, declared?.value)),
  ];
}

/** Leaves out the seed, which is the registry's schema as the server found it. */
function describeFormat(format: Format | undefined, declared = format): string | undefined {
  if (!format) return undefined;
  switch (format.type) {
    case 'regex':
      return `regex ${quoteString(format.pattern)}`;
    case 'csv':
      return `csv ${JSON.stringify(format.columns)} delimited by ${quoteString(format.delimiter)}`;
    case 'avro':
    case 'protobuf': {
      const { glue, connection, keyStrategy, valueStrategy } = format.registry;
      const options = comparable(format.registry.options, optionsOf(declared));
      const strategies = Object.entries({ key: keyStrategy, value: valueStrategy }).flatMap(
        ([side, strategy]) =>
          strategy === undefined || strategy.type === 'latest'
            ? []
            : `${side} strategy ${JSON.stringify(strategy)}`,
      );
      const settings = options.length > 0 ? [canonicalOptions(options)] : [];
      return [
        format.type,
        glue ? 'using glue' : 'using',
        formatName(connection.parts),
        ...settings,
        ...strategies,
      ].join(' ');
    }
    case 'avro-inline':
      return `avro using schema ${quoteString(format.schema)} ${canonicalOptions(comparable(format.options, optionsOf(declared)))}`;
    case 'protobuf-inline':
      return `protobuf message ${quoteString(format.message)} using schema ${quoteString(format.schema)}`;
    default:
      return format.type;
  }
}

function optionsOf(format: Format | undefined): readonly Option[] {
  if (format && 'registry' in format) return format.registry.options;
  return format && 'options' in format ? format.options : [];
}

/** Order matters, since it is the order of the columns. An alias that repeats the default name does not. */
function describeIncludes({ include }: Decoding): string | undefined {
  return listOf(
    include.map((field) => {
      if (field.type === 'header')
        return `header ${quoteString(field.key)} as ${field.alias}${field.bytes ? ' bytes' : ''}`;
      const renamed = field.alias !== undefined && (field.alias !== field.type || field.type === 'key');
      return renamed ? `${field.type} as ${field.alias}` : field.type;
    }),
  );
}

function describeEnvelope({ envelope = { type: 'none' } }: Decoding): string {
  const { type, inlineErrors } = envelope;
  return inlineErrors ? `${type}, with errors inline as ${inlineErrors.alias ?? 'error'}` : type;
}
