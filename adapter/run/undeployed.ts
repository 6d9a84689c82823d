import { CommonTables } from '../../core/check/common-tables';
import type { Substitute } from '../../core/check/common-tables';
import { queryOf } from '../../core/check/outlook';
import { selectRows } from '../../core/check/seed-rows';
import { isObject, itemKey, sameName } from '../../core/model';
import type { CatalogObject, Name } from '../../core/model';
import { valueLists } from '../../core/plan/steps/seed-rows';
import { queryReferences } from '../../core/sql';
import { withCtes } from '../compile/ctes';
import type { DeclaredNode } from '../resources/declare';
import { wholeName } from '../resources/names';
import { isBuilt } from './rollout';
import type { Rollout } from './rollout';

/** An object that the project declares, and whose live counterpart is missing or would give other rows. */
export interface Outdated {
  readonly declaration: DeclaredNode;
  readonly object: CatalogObject;
}

/** Lets a query read the project's files where the server has not caught up with them, with no DDL. */
export class Undeployed {
  readonly #outdated = new Map<string, Outdated | undefined>();

  /** With `needs` of `columns`, the rows of seeds are neither compared nor written out. */
  constructor(
    private readonly rollout: Rollout,
    private readonly needs: 'rows' | 'columns',
  ) {}

  /** The outdated views and seeds that have been met so far, each after its inputs. */
  get met(): Outdated[] {
    return [...this.#outdated.values()].filter((found) => found !== undefined);
  }

  /** Nothing for a source or a table of one: those can only be read as they are. */
  find(written: Name): Outdated | undefined {
    const name = wholeName(this.rollout.project, written);
    const key = itemKey(name);
    if (this.#outdated.has(key)) return this.#outdated.get(key);
    // Stops a cycle, which the server then reports as a missing input.
    this.#outdated.set(key, undefined);
    const found = this.#compare(name);
    this.#outdated.delete(key);
    this.#outdated.set(key, found);
    return found;
  }

  /** The query with its outdated inputs written out as CTEs. `otherwise` may stand in for any other input. */
  inline(query: string, otherwise?: (name: Name) => Substitute | undefined): string {
    const tables = new CommonTables((name) => {
      const found = this.find(name);
      return found ? this.#substituteFor(found) : otherwise?.(wholeName(this.rollout.project, name));
    });
    const body = tables.rewrite(query);
    return withCtes(body, tables.entries);
  }

  #compare(name: Name): Outdated | undefined {
    const { rollout } = this;
    const node = rollout.prerequisites.producerOf(name);
    if (!node || !isBuilt(node) || INGESTING.includes(String(node.config.materialized))) return undefined;
    const declaration = rollout.declare(node);
    const object = declaration.resources.filter(isObject).find((it) => sameName(it.name, name));
    if (!object || object.kind === 'index') return undefined;
    const inputs =
      'query' in object ? queryReferences(object.query).map(({ parts }) => this.find(parts)) : [];
    const isOutdated =
      inputs.some((input) => input !== undefined) ||
      rollout.differs(declaration) ||
      (this.needs === 'rows' && rollout.hasOtherRows(declaration));
    return isOutdated ? { declaration, object } : undefined;
  }

  #substituteFor({ declaration: { rows = [] }, object }: Outdated): Substitute | undefined {
    if (object.kind !== 'table' || this.needs === 'columns') return queryOf(object);
    if (rows.length === 0) return { query: `${queryOf(object)?.query ?? ''} WHERE false` };
    return { query: selectRows(object, valueLists(rows).join(', ')) };
  }
}

/** The materializations whose objects exchange data with other systems. */
export const INGESTING = ['source', 'source_table', 'sink'];
