import { quoteIdentifier } from '../../core/sql';
import type { Catalog } from '../catalog/catalog';
import type { ItemEntry } from '../catalog/entries';
import { asBuiltinType } from '../catalog/types';
import { systemRelation } from '../system/relations';
import type { SystemRow } from './engine';
import type { Send } from './postgres';
import type { Step } from './steps';
import { storedType } from './translation';
import { copyLine, systemText } from './values';

/** A catalog, with the position in the log that it stands at. */
export interface CatalogAt {
  readonly catalog: Catalog;
  readonly position: number;
}

interface Mirror {
  /** Absent when what it holds does not follow from the log alone. */
  position?: number;
  /** The numbers of the rows that have each content. */
  rows: Map<string, number[]>;
  /** Rows written since it was last emptied, and since the planner last looked at it. */
  written: number;
  unanalyzed: number;
}

/** What a query selects a system relation from. */
export function visibleRows(item: ItemEntry): string {
  return `${mirrorOf(item)} WHERE "#database" IS NULL OR "#database" = (SELECT current_database_id())`;
}

function mirrorOf({ id }: ItemEntry): string {
  return `pg_temp.${id}`;
}

/** Temporary tables that follow the system relations. One is brought up to date only when a query reads it. */
export class SystemTables {
  readonly #publishers = new Map<string, (() => Iterable<SystemRow>)[]>();
  readonly #mirrors = new Map<string, Mirror>();
  readonly #lines = new WeakMap<SystemRow, string>();

  publish(relation: string, rows: () => Iterable<SystemRow>): void {
    this.#publishers.set(relation, [...(this.#publishers.get(relation) ?? []), rows]);
  }

  /** For a restarted engine. */
  forget(): void {
    this.#mirrors.clear();
  }

  /** Takes the rows of all of them at one instant, so that they agree with each other. */
  async refresh(send: Send, items: readonly ItemEntry[], at: CatalogAt): Promise<void> {
    const refreshed = items.map((item) => ({ item, ...this.#refresh(item, at) }));
    await send(refreshed.flatMap(({ steps }) => steps));
    for (const { item, mirror } of refreshed) this.#mirrors.set(item.id, mirror);
  }

  #refresh(item: ItemEntry, at: CatalogAt): { mirror: Mirror; steps: Step[] } {
    const table = mirrorOf(item);
    const publishers = this.#publishers.get(item.name) ?? [];
    const known = this.#mirrors.get(item.id);
    if (known?.position === at.position) return { mirror: known, steps: [] };

    const steps = known ? [] : createSteps(item, at.catalog);
    const isBloated = known && known.written > 4 * known.rows.size + 1000;
    if (isBloated) steps.push({ sql: `TRUNCATE ${table}` });
    const old =
      known && !isBloated ? known : { rows: new Map<string, number[]>(), written: 0, unanalyzed: 0 };

    const lines = [
      ...(systemRelation(item.id)?.rows?.(at.catalog) ?? []).map((row) => this.#cachedLine(item, row)),
      ...publishers.flatMap((rows) => [...rows()].map((row) => lineOf(item, row))),
    ];
    const rows = new Map<string, number[]>();
    const added: string[] = [];
    for (const line of lines) {
      const numbers = rows.get(line) ?? [];
      const kept = old.rows.get(line)?.[numbers.length];
      numbers.push(kept ?? old.written + added.length);
      rows.set(line, numbers);
      if (kept === undefined) added.push(`${old.written + added.length}\t${line}`);
    }
    const removed = [...old.rows].flatMap(([line, numbers]) => numbers.slice(rows.get(line)?.length ?? 0));
    if (removed.length > 0) {
      steps.push({ sql: `DELETE FROM ${table} WHERE "#row" = ANY ($1)`, values: [`{${removed.join()}}`] });
    }
    if (added.length > 0) steps.push({ sql: `COPY ${table} FROM STDIN`, input: Buffer.from(added.join('')) });

    const unanalyzed = old.unanalyzed + added.length;
    const isStale = unanalyzed > 100 + lines.length / 2;
    if (isStale) steps.push({ sql: `ANALYZE ${table} (${keyColumns(item).join()})` });
    const position = publishers.length > 0 ? undefined : at.position;
    return {
      mirror: { position, rows, written: old.written + added.length, unanalyzed: isStale ? 0 : unanalyzed },
      steps,
    };
  }

  #cachedLine(item: ItemEntry, row: SystemRow): string {
    const line = this.#lines.get(row) ?? lineOf(item, row);
    this.#lines.set(row, line);
    return line;
  }
}

function lineOf({ columns }: ItemEntry, row: SystemRow): string {
  const values = columns.map(({ name, dataType }) =>
    systemText(row[name], asBuiltinType(dataType)?.name === 'jsonb'),
  );
  return copyLine([systemText(row.onlyInDatabase, false), ...values]);
}

/** Those that queries join and filter on. */
function keyColumns({ columns }: ItemEntry): string[] {
  return [
    '#row',
    '#database',
    ...columns.map(({ name }) => name).filter((name) => /(^|_)(o?id|type|name)$/.test(name)),
  ].map(quoteIdentifier);
}

function createSteps(item: ItemEntry, catalog: Catalog): Step[] {
  const table = mirrorOf(item);
  const columns = item.columns.map(
    ({ name, dataType }) => `${quoteIdentifier(name)} ${storedType(catalog, dataType)}`,
  );
  // Without these, a correlated subquery reads the whole relation for each row.
  const indexed = item.columns.filter(({ name }) => ['id', 'object_id', 'on_id'].includes(name));
  return [
    { sql: `CREATE TABLE ${table} ("#row" int4, "#database" text, ${columns.join()})` },
    ...indexed.map(({ name }) => ({ sql: `CREATE INDEX ON ${table} (${name})` })),
  ];
}
