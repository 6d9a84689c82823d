import {
  type Option,
  parseStatement,
  printDecoding,
  printElements,
  printName,
  printOption,
  SqlSyntaxError,
  type Statement,
} from '../../../core/sql';
import type { TextRow } from '../../clone/snapshot';

const MAY_INGEST = /^CREATE (SOURCE|SUBSOURCE|TABLE) /;

/**
 * Stored SQL as a row. That of a source or an export has a column for each clause, whatever its syntax, so
 * that a clause can be followed from one statement into another. Any other is compared as text.
 */
export function clausesOf(sql: string): TextRow {
  try {
    return (
      (MAY_INGEST.test(sql) ? split(parseStatement(sql, { unknownOptions: true })) : undefined) ?? { sql }
    );
  } catch (error) {
    if (error instanceof SqlSyntaxError) return { sql };
    throw error;
  }
}

function split(statement: Statement): TextRow | undefined {
  switch (statement.type) {
    case 'create-source': {
      const { ingestion, cluster, progress, key, columnNames, decoding, withOptions } = statement;
      return {
        statement: 'SOURCE',
        cluster_id: cluster && 'id' in cluster ? cluster.id : null,
        connector: 'generator' in ingestion ? ingestion.generator : ingestion.connector,
        connection_id: 'connection' in ingestion ? (ingestion.connection.id ?? null) : null,
        progress_id: progress?.id ?? null,
        key: listed(key),
        column_names: listed(columnNames),
        ...printDecoding(decoding),
        ...options([...ingestion.options, ...withOptions]),
      };
    }
    case 'create-subsource': {
      const { source, withOptions } = statement;
      const isReference = ({ name }: Option): boolean => name === 'EXTERNAL REFERENCE';
      const reference = withOptions.find(isReference)?.value;
      return {
        statement: 'SUBSOURCE',
        source_id: source?.id ?? null,
        columns: printElements(statement),
        reference: reference && 'parts' in reference ? printName(reference.parts) : null,
        ...options(withOptions.filter((option) => !isReference(option))),
      };
    }
    case 'create-table-from-source': {
      const { source, reference, columnNames, decoding, withOptions } = statement;
      return {
        statement: 'TABLE',
        source_id: source.id ?? null,
        columns: printElements(statement),
        reference: reference ? printName(reference) : null,
        column_names: listed(columnNames),
        ...printDecoding(decoding),
        ...options(withOptions),
      };
    }
    default:
      return undefined;
  }
}

function listed(names: readonly string[] = []): string | null {
  return names.map((name) => printName([name])).join(', ') || null;
}

function options(list: readonly Option[]): TextRow {
  return Object.fromEntries(list.map((option) => [option.name, printOption(option)]));
}
