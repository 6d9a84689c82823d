import type { Catalog } from '../catalog/catalog';
import type { LiveObject } from '../catalog/live';
import { ProjectError } from '../errors';
import {
  type CatalogObject,
  type Export,
  formatName,
  isObject,
  isSetting,
  type Name,
  type Resource,
  type Setting,
} from '../model';
import type { Difference, Note, NoteCode, Scope } from './plan-types';
import { type Strategy, strategyOf } from './strategies/strategy';

/** An object as it is to be on the server. A primary export is folded into its source, so each name has one. */
export type Desired = CatalogObject & { readonly primary?: Export };

export interface Declaration<T extends Desired | Setting = Desired | Setting> {
  readonly resource: T;
  readonly selected: boolean;
  /** What the project said. Absent for what it only implies, such as the tables of `FOR ALL TABLES`. */
  readonly written?: Resource;
  /** Replace it although it may not differ. */
  readonly forced?: boolean;
  /** Why it is forced, and who answers for it where it is declared only as it stands on the server. */
  readonly rebuilt?: Pick<Build, 'reason' | 'standing'>;
  /** How a source that selects its tables comes by their list, where its own statement cannot do the selecting. */
  readonly listing?: 'deferred' | 'known';
}

/** An object to create, or to build in the place of `old`. */
export interface Build {
  readonly object: Desired;
  readonly old?: LiveObject;
  readonly differences: readonly Difference[];
  readonly reason?: string;
  /** It is rebuilt from its live definition, not from the project's. */
  readonly standing?: 'declared' | 'undeclared';
  readonly listing?: Declaration['listing'];
}

/** What the stages of one plan share, and what they have to say. */
export class Context {
  readonly notes: Note[] = [];
  /** The ids of the views that are rebuilt as they stand before all else, so that what they read can be renamed. */
  readonly rebuiltFirst = new Set<string>();
  /** The ids of the staged objects that are no longer wanted but have readers that serve, and so are retired. */
  readonly abandoned = new Set<string>();
  readonly #problems = new Set<string>();

  /** The catalog as it was read. `catalog` becomes what the plan's renames make of it. */
  readonly found: Catalog;

  constructor(
    public catalog: Catalog,
    readonly scope: Scope,
    readonly strategy: Strategy = strategyOf(scope),
  ) {
    this.found = catalog;
  }

  note(code: NoteCode, name: Name, message: string): void {
    this.notes.push({ code, object: formatName(name), message });
  }

  problem(about: { readonly origin?: string }, message: string): void {
    this.#problems.add(about.origin === undefined ? message : `${about.origin}: ${message}`);
  }

  /** Ends a stage, so that its problems are reported together and do not cause more in the next. */
  check(): void {
    if (this.#problems.size > 0) throw new ProjectError([...this.#problems]);
  }
}

export function declaresObject(declaration: Declaration): declaration is Declaration<Desired> {
  return isObject(declaration.resource);
}

export function declaresSetting(declaration: Declaration): declaration is Declaration<Setting> {
  return isSetting(declaration.resource);
}
