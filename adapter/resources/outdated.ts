/** Words that Materialize does not accept, though other systems or its own early releases do. */
interface Mistake {
  readonly pattern: RegExp;
  readonly advice: string;
}

const ANYWHERE: readonly Mistake[] = [
  {
    pattern: /\b(IGNORE\s+ERRORS|ERRORS\s+ONLY)\b/gi,
    advice:
      'Materialize cannot skip or single out rows with errors. To keep undecodable Kafka messages as rows, write ' +
      'ENVELOPE UPSERT (VALUE DECODING ERRORS = INLINE) and filter on the column "error" in a view. ' +
      'For a database column that cannot be read, use TEXT COLUMNS or EXCLUDE COLUMNS',
  },
  {
    pattern: /\bMATERIALIZED\s+SOURCE\b/gi,
    advice:
      "CREATE MATERIALIZED SOURCE is outdated. Start the model at FROM, and set indexes=[{'default': true}] in its config",
  },
  {
    pattern: /\bKAFKA\s+BROKER\b/gi,
    advice:
      "KAFKA BROKER is outdated. Put the broker in a connection, and write KAFKA CONNECTION name (TOPIC '…')",
  },
  {
    pattern: /\bPOSTGRES\s+(CONNECTION|HOST)\s+'/gi,
    advice:
      "a connection string is outdated here. Create a connection, and write POSTGRES CONNECTION name (PUBLICATION '…')",
  },
  {
    pattern: /\bSCHEMA\s+REGISTRY\s+'/gi,
    advice:
      "a registry's URL is outdated here. Create a connection, and write CONFLUENT SCHEMA REGISTRY CONNECTION name",
  },
  {
    pattern: /\bFROM\s+(FILE|S3|PUBNUB|KINESIS|AVRO\s+OCF)\b/gi,
    advice:
      'Materialize no longer has this kind of source. Use a seed for a file, or FROM WEBHOOK or FROM KAFKA CONNECTION for a stream',
  },
  {
    pattern: /(?<=[(,]\s*)SIZE\b/gi,
    advice:
      "SIZE is outdated: a size belongs to a cluster. Remove it, and name the cluster with config(cluster='…')",
  },
];

const ON_TABLES: readonly Mistake[] = [
  {
    pattern: /\bSTART\s+(OFFSET|TIMESTAMP)\b/gi,
    advice:
      "a table has no start of its own. Set it on the source, as in FROM KAFKA CONNECTION name (TOPIC '…', START OFFSET (0)), " +
      'or INCLUDE OFFSET and filter in a view',
  },
];

/** Explains why a body that does not parse is refused, where its words are known. */
export function knownMistakes(body: string, isTable: boolean): { offset: number; advice: string }[] {
  const blank = (text: string): string => ' '.repeat(text.length);
  const code = body.replace(/'[^']*'|"[^"]*"|--.*|\/\*[^]*?\*\//g, (text) =>
    text.startsWith("'") ? `'${blank(text.slice(1))}` : blank(text),
  );
  return [...ANYWHERE, ...(isTable ? ON_TABLES : [])].flatMap(({ pattern, advice }) =>
    [...code.matchAll(pattern)].map(({ index }) => ({ offset: index, advice })),
  );
}
