import type { Decoding, Generator, Ingestion } from '../sql';
import { lastPart, type Name, sibling } from './name';
import type { Export, Form } from './resources';

const GENERATOR_OUTPUTS: Partial<Record<Generator, readonly string[]>> = {
  AUCTION: ['accounts', 'auctions', 'bids', 'organizations', 'users'],
  MARKETING: ['clicks', 'conversion_predictions', 'coupons', 'customers', 'impressions', 'leads'],
  TPCH: ['customer', 'lineitem', 'nation', 'orders', 'part', 'partsupp', 'region', 'supplier'],
};

export const NO_DECODING: Decoding = { include: [] };

/** The tables of a multi-output generator. */
export function generatorOutputs(ingestion: Ingestion): readonly string[] | undefined {
  return ingestion.connector === 'load-generator' ? GENERATOR_OUTPUTS[ingestion.generator] : undefined;
}

/** Only these can be given a subsource after they are created. */
export function readsDatabase(ingestion: Ingestion): boolean {
  return ingestion.connector !== 'kafka' && ingestion.connector !== 'load-generator';
}

/** In the old syntax, such a source holds its data itself. */
export function hasSingleOutput(ingestion: Ingestion): boolean {
  return !readsDatabase(ingestion) && generatorOutputs(ingestion) === undefined;
}

export function defaultProgressName(source: Name): Name {
  return sibling(source, `${lastPart(source)}_progress`);
}

/** An export with no options. */
export function plainExport(name: Name, source: Name, reference: Name, form: Form): Export {
  return {
    kind: 'export',
    name,
    form,
    source,
    reference,
    textColumns: [],
    excludeColumns: [],
    columnNames: [],
    decoding: NO_DECODING,
    withOptions: [],
  };
}

/** The server qualifies references fully, and users as far as they like. */
export function sameReference(a: Name, b: Name): boolean {
  const shared = Math.min(a.length, b.length);
  return a.slice(a.length - shared).every((part, index) => part === b[b.length - shared + index]);
}

/** Picks one table's columns from a source's list, where each is qualified by its table. */
export function columnsOfTable(columns: readonly Name[], reference: Name): string[] {
  return columns
    .filter((column) => column.length > 1 && sameReference(column.slice(0, -1), reference))
    .map(lastPart);
}
