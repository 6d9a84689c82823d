import type { Catalog, Unreadable } from '../../core';
import {
  type Address,
  type CatalogObject,
  type Export,
  type Grant,
  type Resource,
  item,
} from '../../core/model';
import type { Ingestion } from '../../core/sql';
import type { DeclaredResources, ResourceDescription } from './description';
import * as kinds from './kinds';

export const RESOURCES: readonly ResourceDescription[] = Object.values(kinds);

export const TABLE_TYPES = {
  postgres: kinds.postgresTable,
  mysql: kinds.mysqlTable,
  'sql-server': kinds.sqlServerTable,
  kafka: kinds.kafkaTable,
  'load-generator': kinds.loadGeneratorTable,
} as const satisfies Record<Ingestion['connector'], ResourceDescription>;

const BY_TYPE = new Map(RESOURCES.map((description) => [description.type, description]));

export function resourceOfType(type: string): ResourceDescription | undefined {
  return BY_TYPE.get(type);
}

/** Where the objects that a resource names are looked up: a catalog, or a project. */
export interface Finder {
  find(address: Address): CatalogObject | Unreadable | undefined;
}

/** The resource type that an import gives to something live. A progress collection has none. */
export function descriptionOf(live: Resource, catalog: Finder): ResourceDescription | undefined {
  if (live.kind === 'export') return tableTypeOf(live, catalog);
  if (live.kind === 'webhook') return live.form === 'table' ? kinds.webhookTable : kinds.webhookSource;
  const candidates = RESOURCES.filter((description) => description.accepts(live));
  if (live.kind !== 'grant' || candidates.length === 1) return candidates[0];
  return candidates.find(({ type }) => type === grantTypeOf(live, catalog));
}

function tableTypeOf({ source }: Export, catalog: Finder): ResourceDescription | undefined {
  const live = catalog.find(item(source));
  return live?.kind === 'source' ? TABLE_TYPES[live.ingestion.connector] : undefined;
}

function grantTypeOf({ on }: Grant, catalog: Finder): string | undefined {
  const live = on === 'system' ? undefined : catalog.find(on);
  return live && `materialize_${sqlKindOf(live).replace('-', '_')}_grant`;
}

function sqlKindOf(live: CatalogObject | Unreadable): string {
  if (live.kind === 'unreadable') return live.itemType;
  if (!('form' in live)) return live.kind;
  return live.form === 'table' || live.form === 'view' ? live.form : 'source';
}

/** Something live, with the parts that the same Terraform resource declares. */
export function declarationOf(live: Resource, catalog: Catalog): DeclaredResources {
  if (live.kind === 'source')
    return [live, ...catalog.exportsOf(live.name).filter(({ form }) => form !== 'table')];
  if (live.kind !== 'table') return [live];
  return [live, ...catalog.attachedTo(item(live.name)).filter(({ kind }) => kind === 'column-comment')];
}
