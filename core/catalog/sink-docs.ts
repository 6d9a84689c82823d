// The server writes the comments on a sink's input, and on what that reads, into the sink's Avro format.
import type { Sink } from '../model';
import type { Format, Option } from '../sql';

/** The `DOC ON` options of a sink. */
export function docsOf({ output: { format } }: Sink): Option[] {
  return [format?.key, format?.value]
    .flatMap((side) => (side?.type === 'avro' ? side.registry.options : []))
    .filter(({ on }) => on !== undefined);
}

/** The sink without its `DOC ON` options, or without those that `goes` picks. */
export function withoutDocs<T extends Sink>(sink: T, goes: (doc: Option) => boolean = () => true): T {
  const { format } = sink.output;
  if (!format) return sink;
  const strip = (side: Format): Format =>
    side.type === 'avro'
      ? {
          ...side,
          registry: {
            ...side.registry,
            options: side.registry.options.filter((option) => !(option.on && goes(option))),
          },
        }
      : side;
  const stripped = { ...format, ...(format.key && { key: strip(format.key) }), value: strip(format.value) };
  return { ...sink, output: { ...sink.output, format: stripped } };
}

/**
 * A stored sink as a project would declare it: a `DOC ON` that repeats a comment is the server's, which would add it
 * again. `docs` has them all.
 */
export function withDocsApart(
  stored: Sink,
  isComment: (doc: Option) => boolean,
): Sink & { readonly docs?: readonly Option[] } {
  const docs = docsOf(stored);
  return docs.length === 0 ? stored : { ...withoutDocs(stored, isComment), docs };
}
