import type { Catalog } from '../catalog/catalog';
import type { LiveObject } from '../catalog/live';
import { type CatalogObject, itemKey, keyOf, type Name, sameName } from '../model';
import { printDataType, quoteIdentifier, quoteName } from '../sql';
import type { Affected } from './affected';
import type { ColumnDifference, TypedColumn } from './columns';
import { CommonTables, standInFor, type Substitute } from './common-tables';

/** What the check has learnt of one affected item. */
export type Outcome =
  /** Neither it nor the columns that it reads change, so there was nothing to ask. */
  | { readonly type: 'same' }
  | {
      readonly type: 'described';
      readonly columns: readonly TypedColumn[];
      readonly difference?: ColumnDifference;
      /** The relation that is on the server now will do in its place, as far as columns go. */
      readonly isLikeLive: boolean;
    }
  /** `reason` is absent where it has no query to check, or the cause is reported for an input. */
  | { readonly type: 'unknown'; readonly reason?: string; readonly missing?: Name }
  | { readonly type: 'refused'; readonly message: string };

/** A statement in the making, and the live items that it names. */
export interface Question {
  readonly tables: CommonTables;
  readonly about: LiveObject[];
}

/** The relations as they will be once the plan has run, as far as the check has come. */
export class PlannedRelations {
  /** Items whose columns are known, with why the server could not say whether it can maintain them. */
  readonly unexplained = new Map<Affected, string>();
  readonly #affected: ReadonlyMap<string, Affected>;
  readonly #outcomes = new Map<Affected, Outcome>();
  readonly #namesNow: ReadonlyMap<string, Name>;

  /** `catalog` is as it will be after the plan's renames, and `onServer` is as it is. */
  constructor(
    readonly affected: readonly Affected[],
    readonly catalog: Catalog,
    readonly onServer: Catalog,
  ) {
    this.#affected = new Map(affected.map((entry) => [keyOf(entry.object), entry]));
    const items = catalog === onServer ? [] : onServer.objects.filter(({ name }) => name.length === 3);
    this.#namesNow = new Map(items.map(({ id, name }) => [id, name]));
  }

  find(name: Name): Affected | undefined {
    return this.#affected.get(itemKey(name));
  }

  affectedInputs({ inputs }: Affected): Affected[] {
    return inputs.flatMap((name) => this.find(name) ?? []);
  }

  outcomeOf(entry: Affected): Outcome | undefined {
    return this.#outcomes.get(entry);
  }

  record(entry: Affected, outcome: Outcome): void {
    this.#outcomes.set(entry, outcome);
  }

  keepsColumns(entry: Affected): boolean {
    const outcome = this.outcomeOf(entry);
    return outcome?.type === 'same' || (outcome?.type === 'described' && outcome.isLikeLive);
  }

  nameOnServer({ id, name }: LiveObject): Name {
    return this.#namesNow.get(id) ?? name;
  }

  /** Queries in it read the live relations, except those that `isOutdated` picks. */
  question(isOutdated: (input: Affected) => boolean): Question {
    const about: LiveObject[] = [];
    const tables = new CommonTables((name) => {
      const input = this.find(name);
      if (input && isOutdated(input)) return this.#substituteFor(input);
      const live = this.catalog.item(name);
      if (live) about.push(live);
      return live && !sameName(this.nameOnServer(live), name) ? this.nameOnServer(live) : undefined;
    });
    return { tables, about };
  }

  /** A stand-in keeps questions short however deep the graph is. Where a type has no name, the query itself must do. */
  #substituteFor(input: Affected): Substitute | undefined {
    const outcome = this.outcomeOf(input);
    const canStandIn = outcome?.type === 'described' && outcome.columns.every(({ isExact }) => isExact);
    return canStandIn ? standInFor(outcome.columns) : queryOf(input.object);
  }
}

/** A query with the columns of a relation, or with the keys of an index. */
export function queryOf(object: CatalogObject): Substitute | undefined {
  switch (object.kind) {
    case 'view':
    case 'materialized-view':
      return object;
    case 'index':
      return object.keys && { query: `SELECT ${object.keys.join(', ')} FROM ${quoteName(object.on)}` };
    case 'table': {
      const casts = object.columns.map(
        ({ name, dataType }) => `CAST(NULL AS ${printDataType(dataType)}) AS ${quoteIdentifier(name)}`,
      );
      return { query: `SELECT ${casts.join(', ')}` };
    }
    default:
      return undefined;
  }
}
