import type { Catalog } from '../../catalog/catalog';
import type { Readable } from '../../catalog/live';
import type { CatalogObject, Kind, ObjectOf } from '../../model';
import { printStatement } from '../../sql';
import type { Desired } from '../context';
import { serverKind } from '../server-kind';
import type { Sql } from '../steps/step';
import { connection, secret } from './connections';
import { cluster, database, networkPolicy, replica, role, schema } from './containers';
import { progress, progressQuery, source, sourceExport, webhook } from './ingestion';
import { type KindRules, mismatch, type Mismatch, type SameData } from './kind';
import { metricSink } from './metric-sink';
import { index, materializedView, table, userType, view } from './relations';
import { sink } from './sink';

/** In an order in which no kind needs a later one. */
export const KINDS: { readonly [K in Kind]: KindRules<ObjectOf<K>> } = {
  role,
  'network-policy': networkPolicy,
  cluster,
  replica,
  database,
  schema,
  secret,
  type: userType,
  connection,
  source,
  progress,
  export: sourceExport,
  webhook,
  table,
  view,
  'materialized-view': materializedView,
  index,
  sink,
  'metric-sink': metricSink,
};

export function rulesOf(object: CatalogObject): KindRules<CatalogObject> {
  return KINDS[object.kind];
}

export function createSql(object: CatalogObject): Sql {
  const statement = rulesOf(object).create(object);
  return (reveal) => printStatement(statement, { reveal });
}

/** How a live object's definition differs from the declared one. Neither form nor spelling is a difference. */
export function compare(declared: Desired, live: Readable, catalog: Catalog): Mismatch[] {
  const [sameData, { version }] = [sameDataIn(catalog), catalog.server];
  if (declared.kind === 'view' && live.kind === 'progress') {
    return view.compare(
      declared,
      { ...live, kind: 'view', columnNames: [], query: progressQuery(live) },
      sameData,
      version,
    );
  }
  if (declared.kind !== live.kind) {
    const describe = (object: CatalogObject): string =>
      object.kind === 'export' ? `${serverKind(object)} of a source` : object.kind;
    return mismatch('kind', describe(declared), describe(live));
  }
  const primary =
    declared.primary && live.primary
      ? sourceExport.compare(declared.primary, live.primary, sameData, version)
      : [];
  return [...rulesOf(declared).compare(declared, live, sameData, version), ...primary];
}

export function needsReplacing(mismatches: readonly Mismatch[]): boolean {
  return mismatches.some(({ alter }) => alter === undefined);
}

/** Reading a source with no data of its own is reading its progress, and the migration swaps the two. */
export function sameDataIn(catalog: Catalog): SameData {
  return (name) => {
    const live = catalog.item(name);
    return live?.kind === 'progress' && !catalog.item(live.source)?.primary ? live.source : name;
  };
}
