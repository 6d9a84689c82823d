import type { Catalog } from '../../../core/catalog/catalog';
import { readCatalog } from '../../../core/catalog/read';
import type { Session } from '../../../core/client/session';
import type { TextRow } from '../../clone/snapshot';
import { clausesOf } from './clauses';
import { RELATIONS, STORED_SQL } from './relations';

/** The users' rows of each compared relation, still with their ids. */
export interface Dump {
  readonly catalog: Catalog;
  readonly relations: ReadonlyMap<string, readonly TextRow[]>;
}

/** What an object's qualified name or its `STORED_SQL` row says already, the oid, and the time of a clone's making. */
const REDUNDANT = ['oid', 'schema_id', 'create_sql', 'redacted_create_sql', 'definition', 'updated_at'];

/** It takes a query for each relation, so it is for a server that nobody else changes. */
export async function dumpCatalog(session: Session, known?: Catalog): Promise<Dump> {
  const catalog = known ?? (await readCatalog(session));
  const relations = new Map<string, TextRow[]>();
  for (const [relation, { key = ['id'] }] of Object.entries(RELATIONS)) {
    if (relation === STORED_SQL) {
      relations.set(
        relation,
        catalog.rows.definitions.map(({ id, create_sql }) => ({ id, ...clausesOf(create_sql) })),
      );
      continue;
    }
    const filter = key.filter((column) => column === key[0] || column === 'referenced_object_id');
    const { columns, rows } = await session.queryText(
      `SELECT * FROM ${relation} WHERE ${filter.map((column) => `${column} LIKE 'u%'`).join(' AND ')}`,
    );
    const kept = columns
      .map(({ name }, index) => ({ name, index }))
      .filter(({ name }) => !REDUNDANT.includes(name) && !(name === 'name' && key.length === 1));
    relations.set(
      relation,
      rows.map((row) => Object.fromEntries(kept.map(({ name, index }) => [name, row[index] ?? null]))),
    );
  }
  return { catalog, relations };
}
