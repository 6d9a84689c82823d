import { quoteString, type Decoding, type Format, type SchemaRegistry } from '../../../core/sql';
import { optionText } from '../../catalog/options';
import type { FixtureFolder } from '../fixtures/folder';
import { at } from '../fixtures/lines';
import { UpstreamError } from '../upstream';
import { avroFields } from './avro';
import { compileProtobuf } from './protobuf';

export type Side = 'key' | 'value';

/** Pins the schemas that the registry has now, as the server does when an export is created. */
export function pinSchemas(
  decoding: Decoding,
  topic: string,
  registryOf: (registry: SchemaRegistry) => FixtureFolder,
): Decoding {
  const pin = (format: Format): Format => {
    if (!('registry' in format) || format.registry.seed !== undefined) return format;
    const folder = registryOf(format.registry);
    const { glue, options } = format.registry;
    const subject = (side: Side): string =>
      glue ? (optionText(options, 'SCHEMA NAME') ?? '') : `${topic}-${side}`;
    const extension = format.type === 'avro' ? '.avsc' : '.proto';
    const clause = (side: Side): string | undefined => {
      const strategy = format.registry[`${side}Strategy`];
      const start = `${side.toUpperCase()} SCHEMA`;
      if (strategy?.type === 'inline') return `${start} ${quoteString(strategy.schema)}`;
      const file = folder.file('subjects', subject(side), [extension]);
      if (!file) return undefined;
      return at(file.path, () => {
        if (format.type === 'avro') {
          avroFields(file.text);
          return `${start} ${quoteString(JSON.stringify(JSON.parse(file.text)))}`;
        }
        const { schema, message } = compileProtobuf(file.text);
        return `${start} ${quoteString(schema)} MESSAGE ${quoteString(message)}`;
      });
    };
    const value = clause('value');
    if (value === undefined) {
      throw new UpstreamError(
        `No value schema found for subject '${subject('value')}' in the schema registry`,
        undefined,
        `Add subjects/${subject('value')}${extension} to ${folder.path}.`,
      );
    }
    const seed = [!glue && clause('key'), value].filter(Boolean).join(' ');
    return { ...format, registry: { ...format.registry, seed } };
  };
  if (!decoding.format) return decoding;
  const { key, value } = decoding.format;
  return { ...decoding, format: { ...(key && { key: pin(key) }), value: pin(value) } };
}

const STRING = "'([^']*(?:''[^']*)*)'";
const CLAUSE = new RegExp(`(KEY|VALUE)\\s+SCHEMA\\s+${STRING}(?:\\s+MESSAGE\\s+${STRING})?`, 'gi');

export function seededSchema(
  registry: SchemaRegistry,
  side: Side,
): { schema: string; message: string } | undefined {
  const clauses = [...(registry.seed ?? '').matchAll(CLAUSE)];
  const [, , schema, message = ''] = clauses.find((clause) => clause[1]?.toLowerCase() === side) ?? [];
  return schema === undefined ? undefined : { schema: schema.replaceAll("''", "'"), message };
}
