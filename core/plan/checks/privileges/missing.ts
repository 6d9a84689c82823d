import type { Catalog } from '../../../catalog/catalog';
import type { LiveObject } from '../../../catalog/live';
import { type Address, addressOf, formatName } from '../../../model';
import { parseStatement, SqlSyntaxError, type Statement } from '../../../sql';
import type { Note, Step } from '../../plan-types';
import { Access } from './access';
import { applyTo } from './effects';
import { remedy, type Remedy } from './remedies';
import { type Requirement, Requirements } from './requirements';

export interface MissingPrivilege extends Remedy {
  /** The name of the first step or object that needs it. */
  readonly object: string;
}

/** Finds what the session's role lacks. Each question assumes that the fixes given so far have been run. */
export class PrivilegeCheck {
  readonly #access: Access;
  readonly #requirements: Requirements;
  readonly #told = new Set<string>();

  constructor(catalog: Catalog) {
    this.#access = new Access(catalog);
    this.#requirements = new Requirements(this.#access);
  }

  /** Goes through the statements as the server would, since each can change what the next needs. */
  toRun(steps: readonly Step[]): MissingPrivilege[] {
    // A hook is the user's own text, and may need what an earlier hook gives.
    return steps
      .filter(({ action }) => action !== 'hook')
      .flatMap(({ name, compares = [], sql }) => [
        ...this.#check(name, this.#requirements.toRead(this.#access.items(compares))),
        ...sql.flatMap(parsed).flatMap((statement) => {
          const missing = this.#check(name, this.#requirements.of(statement));
          applyTo(this.#access, statement);
          return missing;
        }),
      ]);
  }

  /** To alter, replace or drop these objects whenever they are edited. */
  toMaintain(objects: readonly LiveObject[]): MissingPrivilege[] {
    const each = (requirementsOf: (live: LiveObject) => Requirement[]): MissingPrivilege[] =>
      objects.flatMap((live) => this.#check(formatName(live.name), requirementsOf(live)));
    // Ownership comes first, since it brings most privileges with it.
    return [
      ...each((live) => this.#requirements.toOwn(addressOf(live))),
      ...each((live) => this.#requirements.toReplace(live)),
    ];
  }

  toHold(privilege: string, address: Address): MissingPrivilege[] {
    const on = this.#access.find(address);
    const { role } = this.#access;
    return this.#check(formatName(address.name), on ? [{ type: 'privilege', privilege, on, role }] : []);
  }

  #check(object: string, requirements: readonly Requirement[]): MissingPrivilege[] {
    if (this.#access.catalog.session.unrestricted) return [];
    return requirements.flatMap((requirement) => {
      const found = remedy(requirement, this.#access);
      if (!found || this.#told.has(found.fix ?? found.problem)) return [];
      this.#told.add(found.fix ?? found.problem);
      return { object, ...found };
    });
  }
}

/** What the session's role lacks to run the steps. `catalog` is as it is before all of them, renames included. */
export function missingPrivileges(steps: readonly Step[], catalog: Catalog): MissingPrivilege[] {
  return catalog.session.unrestricted || steps.length === 0 ? [] : new PrivilegeCheck(catalog).toRun(steps);
}

/** As notes, so that an apply can refuse before its first statement. A role with few privileges can still plan. */
export function privilegeNotes(steps: readonly Step[], catalog: Catalog): Note[] {
  return missingPrivileges(steps, catalog).map(({ object, problem, fix }) => ({
    code: 'missing-privilege',
    object,
    message: fix === undefined ? problem : `${problem} An administrator can run: ${fix}`,
  }));
}

/** What cannot be parsed is the server's to judge. */
function parsed(sql: string): Statement[] {
  try {
    return [parseStatement(sql)];
  } catch (error) {
    if (error instanceof SqlSyntaxError) return [];
    throw error;
  }
}
