import { isCreate, parseStatement, printStatement, SqlSyntaxError } from '../../core/sql';
import type { CreateStatement } from '../../core/sql';
import type { ItemEntry } from './entries';
import { findBuiltinFunction } from './functions';
import { mentionsOf } from './stored-sql';

interface Derived {
  readonly definition?: CreateStatement;
  readonly references: readonly string[];
  readonly clusterId?: string;
}

/** In a clone's stored SQL, the id of each builtin that the sandbox does not have. */
export const UNKNOWN_BUILTIN = 's0';

const known = new WeakMap<ItemEntry, Derived>();

function derive(item: ItemEntry): Derived {
  let derived = known.get(item);
  if (!derived) {
    const { itemIds, functions, clusterId } = mentionsOf(item.createSql);
    const functionIds = functions.flatMap(([schema, name]) => findBuiltinFunction(schema, name)?.id ?? []);
    derived = {
      definition: itemIds.includes(UNKNOWN_BUILTIN) ? undefined : parse(item.createSql),
      references: [...new Set([...itemIds, ...functionIds])].filter((id) => id !== UNKNOWN_BUILTIN),
      clusterId,
    };
    known.set(item, derived);
  }
  return derived;
}

function parse(sql: string): CreateStatement | undefined {
  if (sql === '') return undefined;
  try {
    const statement = parseStatement(sql);
    return isCreate(statement) ? statement : undefined;
  } catch (error) {
    if (error instanceof SqlSyntaxError) return undefined;
    throw error;
  }
}

/** Nothing for a builtin, or for an opaque item: one from a clone, in syntax that the sandbox does not know. */
export function definitionOf(item: ItemEntry): CreateStatement | undefined {
  return derive(item).definition;
}

/** The ids of the items, types and functions that the stored SQL names. An opaque item has them too. */
export function referencesOf(item: ItemEntry): readonly string[] {
  return derive(item).references;
}

/** The cluster that the item itself is in. An export runs in its source's. */
export function clusterIdOf(item: ItemEntry): string | undefined {
  return derive(item).clusterId;
}

export function isOpaque(item: ItemEntry): boolean {
  return item.createSql !== '' && !definitionOf(item);
}

export function isWritable(item: ItemEntry): boolean {
  return definitionOf(item)?.type === 'create-table';
}

export function isRelation({ type }: ItemEntry): boolean {
  return type === 'table' || type === 'source' || type === 'view' || type === 'materialized-view';
}

/** The stored query of a view or a materialized view. */
export function queryOf(item: ItemEntry): string | undefined {
  const definition = definitionOf(item);
  return definition && 'query' in definition ? definition.query : undefined;
}

/** The materialized view that this one is to replace. */
export function replacementTargetOf(item: ItemEntry): string | undefined {
  const definition = definitionOf(item);
  return definition?.type === 'create-materialized-view' ? definition.replacementFor?.id : undefined;
}

export function storedSql(statement: CreateStatement): string {
  return printStatement({ ...statement, ifExists: undefined }, { style: 'stored' });
}

export function redefined(item: ItemEntry, statement: CreateStatement): ItemEntry {
  return { ...item, createSql: storedSql(statement) };
}

/** The relation that an index is on, which is the first thing that its SQL names. */
export function indexedId(index: ItemEntry): string {
  return referencesOf(index)[0] ?? '';
}
