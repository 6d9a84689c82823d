import type { Catalog } from '../../../catalog/catalog';
import { uniqueBy } from '../../../collections';
import type { Name } from '../../../model';
import { parseStatement, SqlSyntaxError, type Statement } from '../../../sql';
import type { Note, Step } from '../../plan-types';
import { Access } from './access';
import { applyTo } from './effects';
import { remedy, type Remedy } from './remedies';
import { type Requirement, Requirements } from './requirements';

export interface MissingPrivilege extends Remedy {
  /** The name of the first step that needs it. */
  readonly object: string;
}

/**
 * What the session's role lacks to run the steps, and then to read `relations`. It goes through the statements as the
 * server would, since each can change what the next needs: `catalog` is as it is before all of them, renames included.
 */
export function missingPrivileges(
  steps: readonly Step[],
  catalog: Catalog,
  relations: readonly Name[] = [],
): MissingPrivilege[] {
  if (catalog.session.unrestricted || steps.length + relations.length === 0) return [];
  const access = new Access(catalog);
  const requirements = new Requirements(access);
  const missing: MissingPrivilege[] = [];
  const check = (object: string, needed: readonly Requirement[]): void => {
    for (const requirement of needed) {
      const found = remedy(requirement, access);
      if (found) missing.push({ object, ...found });
    }
  };

  for (const step of steps) {
    // A hook is the user's own text, and may need what an earlier hook gives.
    if (step.action === 'hook') continue;
    check(step.name, requirements.toRead(access.items(step.compares ?? [])));
    for (const statement of step.sql.flatMap(parsed)) {
      check(step.name, requirements.of(statement));
      applyTo(access, statement);
    }
  }
  check(access.role, requirements.toRead(access.items(relations)));
  return uniqueBy(missing, ({ problem, fix }) => fix ?? problem);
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
