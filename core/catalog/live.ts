import type { CatalogObject, Export, Name, Source } from '../model';
import type { Option } from '../sql';

export interface LiveColumn {
  readonly name: string;
  readonly type: string;
  readonly nullable: boolean;
}

/** What the catalog knows of an object besides its definition. */
export interface LiveFacts {
  readonly id: string;
  /** The items that it depends on. A progress collection is taken to depend on its source, not the reverse. */
  readonly reads: readonly Name[];
  /** The columns that a query of it returns. */
  readonly shape: readonly LiveColumn[];
  /** The stored statement of an item. */
  readonly createSql?: string;
  /** The data of an old Kafka or counter source, which shares its name. */
  readonly primary?: Export & LiveFacts;
  /** What a source saw upstream when it was created, or its references were last refreshed. */
  readonly upstreamTables?: readonly Name[];
  /** The `DOC ON` options of an Avro sink, with those that the server made from comments. */
  readonly docs?: readonly Option[];
  /** The options that a cluster is on its way to. */
  readonly resizingTo?: readonly Option[];
}

/** An item whose stored SQL we cannot parse. It is never changed, and nothing that it reads is replaced. */
export interface Unreadable {
  readonly kind: 'unreadable';
  readonly name: Name;
  readonly owner?: string;
  readonly comment?: string | null;
  readonly cluster?: string;
  /** As in `mz_objects.type`. */
  readonly itemType: string;
  readonly reason: string;
}

export type Readable = CatalogObject & LiveFacts;
export type LiveObject = Readable | (Unreadable & LiveFacts);
export type LiveSource = Source & LiveFacts;
export type LiveExport = Export & LiveFacts;

/** The definition alone, as a project would declare it. */
export function definitionOf<T extends CatalogObject>(live: T & LiveFacts): T {
  const { id, reads, shape, createSql, primary, upstreamTables, resizingTo, docs, ...definition } = live;
  return definition as unknown as T;
}
