import { printName, quoteIdentifier } from '../../core/sql';
import type { ConnectionType, ForClause, Ingestion } from '../../core/sql';
import { optionText } from '../catalog/options';
import { fail } from '../catalog/sql-error';
import type { SqlErrorFields } from '../catalog/sql-error';
import { generatorTables } from '../upstream';
import type { Endpoint, UpstreamTable } from '../upstream';
import { connectionOf, endpointFor } from './connections';
import type { Draft } from './context';

type Connector = Ingestion['connector'];

/** An upstream table that a statement asks for. */
export interface Request {
  readonly table: UpstreamTable;
  readonly alias?: readonly string[];
}

function inCapitals(connector: Connector): string {
  return connector.toUpperCase().replace('-', ' ');
}

export function invalidSource(connector: Connector, problem: string, fields?: SqlErrorFields): never {
  return fail(`${inCapitals(connector)} source validation: ${problem}`, fields);
}

export function endpointOfSource(
  draft: Draft,
  { connector, connection }: Extract<Ingestion, { connection: object }>,
): Endpoint {
  const type = inCapitals(connector) as ConnectionType;
  const complaint = (name: string): string =>
    `${type} source validation: ${name} is not a ${type} CONNECTION`;
  return (
    endpointFor(draft, connectionOf(draft, connection, type, complaint)) ??
    fail(complaint(connection.parts.join('.')))
  );
}

/** What the upstream offers now. References resolve against this, never against `mz_source_references`. */
export async function discover(draft: Draft, ingestion: Ingestion): Promise<UpstreamTable[]> {
  if (ingestion.connector === 'load-generator') return generatorTables(ingestion.generator);
  const { connector, options } = ingestion;
  const endpoint = endpointOfSource(draft, ingestion);
  if (connector === 'kafka') {
    const name = optionText(options, 'TOPIC') ?? invalidSource(connector, 'KAFKA CONNECTION without TOPIC');
    draft.upstreams.requireTopic(endpoint, name);
    return [
      { reference: [name], schema: '', name, oid: 0, columns: [], keys: [], replicaIdentityFull: true },
    ];
  }
  if (connector !== 'postgres') return draft.upstreams.tables(endpoint);
  const publication =
    optionText(options, 'PUBLICATION') ?? invalidSource(connector, 'CONNECTION must specify PUBLICATION');
  const tables = await draft.upstreams.tables(endpoint, publication);
  return tables.length > 0 ? tables : invalidSource(connector, `PUBLICATION ${publication} is empty`);
}

export function recordReferences({ catalog }: Draft, id: string, tables: readonly UpstreamTable[]): void {
  const references = tables.map(({ schema, name, columns }) => ({
    namespace: schema || undefined,
    name,
    columns: columns.map((column) => column.name),
  }));
  catalog.put({ kind: 'source-references', id, updatedAt: new Date().toISOString(), references });
}

export function resolveReference(tables: readonly UpstreamTable[], parts: readonly string[]): UpstreamTable {
  const [table, rival] = tables.filter(({ reference }) =>
    parts.every((part, index) => reference.at(index - parts.length) === part),
  );
  if (rival)
    fail(
      `reference ${printName(parts)} is ambiguous, consider specifying an additional layer of qualification`,
    );
  return table ?? fail(`reference to ${printName(parts)} not found in source`);
}

export function requestsOf(tables: readonly UpstreamTable[], clause: ForClause): Request[] {
  if (clause.type === 'tables') {
    return clause.tables.map(({ reference, alias }) => ({
      table: resolveReference(tables, reference),
      alias,
    }));
  }
  if (clause.type !== 'schemas') return tables.map((table) => ({ table }));
  const missing = clause.schemas
    .filter((name) => !tables.some(({ schema }) => schema === name))
    .map(quoteIdentifier)
    .join(', ');
  if (missing)
    fail(`no tables found in referenced schemas: ${missing}`, { detail: `missing schemas: ${missing}` });
  return tables.filter(({ schema }) => clause.schemas.includes(schema)).map((table) => ({ table }));
}

export function printForClause(clause: ForClause): string {
  if (clause.type === 'schemas')
    return `FOR SCHEMAS (${clause.schemas.map((name) => printName([name])).join(', ')})`;
  if (clause.type !== 'tables') return 'FOR ALL TABLES';
  const tables = clause.tables.map(
    ({ reference, alias }) => printName(reference) + (alias ? ` AS ${printName(alias)}` : ''),
  );
  return `FOR TABLES (${tables.join(', ')})`;
}
