import { quoteIdentifier, type Column } from '../../core/sql';
import type { Catalog } from '../catalog/catalog';
import { definitionOf, isWritable } from '../catalog/definition';
import type { ItemEntry } from '../catalog/entries';
import type { Change, Cursor } from './engine';
import type { Send } from './postgres';
import type { Step } from './steps';
import { storedType, translateExpression } from './translation';
import { copyLine, recordLiteral } from './values';

const POSTGRES_COLUMNS = new Set(['tableoid', 'xmin', 'cmin', 'xmax', 'cmax', 'ctid']);
/** PGlite has no autovacuum and no checkpointer, so their work is done after this many changed rows. */
const TIDY_AFTER = 50_000;
/** What a transaction costs in the write-ahead log, counted in rows. */
const TRANSACTION_COST = 20;

export function tableOf({ id }: Pick<ItemEntry, 'id'>): string {
  return `data.${id}`;
}

export function physicalColumn(name: string): string {
  return quoteIdentifier(POSTGRES_COLUMNS.has(name) ? `#${name}` : name);
}

/** The tables that hold rows, and the row types that they use. Each is named after its item's id. */
export class Storage {
  /** The number of columns of each. */
  readonly #widths = new Map<string, number>();
  readonly #untidy = new Set<string>();
  #debt = 0;

  constructor(private readonly catalog: Catalog) {}

  has(id: string): boolean {
    return this.#widths.has(id);
  }

  /** Learns what is stored, and removes what a killed sandbox had no time to. */
  async load(send: Send): Promise<void> {
    const [stored, cursors] = await send([
      {
        sql: `SELECT relname, relnatts FROM pg_class WHERE relnamespace = 'data'::regnamespace AND relname ~ '^u[0-9]+$'`,
      },
      { sql: 'SELECT id FROM data.cursors' },
      { sql: 'DROP SCHEMA IF EXISTS scratch CASCADE' },
      { sql: 'CREATE SCHEMA scratch' },
    ]);
    for (const [id, width] of stored?.rows ?? []) this.#widths.set(id ?? '', Number(width));
    const ids = new Set([...this.#widths.keys(), ...(cursors?.rows ?? []).map(([id]) => id ?? '')]);
    // Ids are given out in order, so these are not the rows of something that was dropped.
    const lastId = this.catalog.find('counter', 'item')?.last ?? 0;
    if ([...ids].some((id) => Number(id.slice(1)) > lastId))
      throw new Error('its log has been cut short, since there are rows of objects that it does not know');
    await this.drop(
      send,
      [...ids].filter((id) => !this.catalog.find('item', id)),
    );
  }

  async drop(send: Send, ids: readonly string[]): Promise<void> {
    await send([{ sql: 'DELETE FROM data.cursors WHERE $1::jsonb ? id', values: [JSON.stringify(ids)] }]);
    for (const id of ids) {
      this.#untidy.delete(id);
      if (this.#widths.delete(id)) await send([{ sql: `DROP TABLE IF EXISTS ${tableOf({ id })} CASCADE` }]);
    }
  }

  /** Creates an item's table, or adds the columns that it has gained. A row type is a table with no rows. */
  async ensure(send: Send, item: ItemEntry): Promise<void> {
    const definition = definitionOf(item);
    if (definition?.type === 'create-type' && definition.category !== 'row') return;
    const columns: readonly Column[] =
      definition?.type === 'create-type'
        ? definition.fields.map((field) => ({ ...field, notNull: false }))
        : item.columns;
    const width = this.#widths.get(item.id);
    if (width !== undefined && width >= columns.length) return;

    const types: ItemEntry[] = [];
    const added = columns.slice(width).map((column) => {
      const parts = [physicalColumn(column.name), storedType(this.catalog, column.dataType, types)];
      if (column.notNull && isWritable(item)) parts.push('NOT NULL');
      if (column.default) parts.push(`DEFAULT (${translateExpression(this.catalog, column.default)})`);
      return parts.join(' ');
    });
    for (const type of types) await this.ensure(send, type);
    const sql =
      width === undefined
        ? `CREATE TABLE ${tableOf(item)} (${added.join()})`
        : `ALTER TABLE ${tableOf(item)} ${added.map((column) => `ADD ${column}`).join()}`;
    await send([{ sql }]);
    this.#widths.set(item.id, columns.length);
  }

  /** Counts a committed transaction, and reclaims space when enough has changed. */
  async changed(send: Send, items: readonly ItemEntry[], rows: number): Promise<void> {
    for (const { id } of items) this.#untidy.add(id);
    this.#debt += TRANSACTION_COST + rows;
    if (this.#debt < TIDY_AFTER) return;
    this.#debt = 0;
    for (const id of this.#untidy) await send([{ sql: `VACUUM ${tableOf({ id })}` }]);
    this.#untidy.clear();
    await send([{ sql: 'VACUUM data.cursors' }]);
    await send([{ sql: 'CHECKPOINT' }]);
  }
}

export function changeSteps(change: Change): Step[] {
  const table = tableOf(change);
  switch (change.type) {
    case 'insert':
      return [{ sql: `COPY ${table} FROM STDIN`, input: Buffer.from(change.rows.map(copyLine).join('')) }];
    case 'copy':
      return [{ sql: `COPY ${table} FROM STDIN`, input: change.data }];
    case 'clear':
      return [{ sql: `DELETE FROM ${table}` }];
    case 'delete':
      return [
        { sql: `CREATE INDEX IF NOT EXISTS ${change.id}_rows ON ${table} (mz.row_hash(${change.id}.*))` },
        {
          sql: `DELETE FROM ${table} WHERE ctid = ANY (ARRAY(
                  SELECT found.ctid
                  FROM (SELECT value::${table}::text, count(*) FROM jsonb_array_elements_text($1) GROUP BY 1) AS "#gone" (line, copies),
                    LATERAL (SELECT ctid FROM ${table} AS held
                             WHERE mz.row_hash(held.*) = hashtextextended("#gone".line, 0) AND (held.*)::text = "#gone".line
                             LIMIT "#gone".copies) AS found))`,
          values: [JSON.stringify(change.rows.map(recordLiteral))],
        },
      ];
  }
}

export function cursorStep({ id, position }: Cursor): Step {
  const sql = 'INSERT INTO data.cursors VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET position = $2';
  return { sql, values: [id, position] };
}
