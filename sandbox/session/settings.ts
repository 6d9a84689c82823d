import type { VariableValue } from '../../core/sql';
import { SYSTEM_ROLE } from '../catalog/entries';
import { PARAMETER_NAMES, findParameter, parameter, unrecognizedParameter } from '../catalog/parameters';
import { fail } from '../catalog/sql-error';
import { textField } from '../engine/types';
import type { Rows } from './outcome';
import type { Session } from './session';
import { variableName } from './variable-definitions';

const MISSING_OBJECT_CODES = { database: 'MZ006', cluster: 'MZ007' };

export function setVariable(session: Session, written: string, value: VariableValue, local = false): void {
  const name = variableName(written);
  if (session.transaction.hasWork && name === 'cluster') {
    fail('SET cluster cannot be called in an active transaction', { code: '25001' });
  }
  if (session.transaction.hasWork && name === 'transaction_isolation') {
    fail('SET TRANSACTION ISOLATION LEVEL must be called before any query', { code: '25001' });
  }
  session.variables.set(written, value, { local });
  if (name === 'cluster' || name === 'database') warnIfMissing(session, name);
}

export function warnIfMissing(session: Session, kind: 'database' | 'cluster'): void {
  const name = session.variables.get(kind);
  if (session.catalog.named(kind, name) || session.variables.get('current_object_missing_warnings') === 'off')
    return;
  const [word, code] = [kind.toUpperCase(), MISSING_OBJECT_CODES[kind]];
  const hint = `Create the ${kind} with CREATE ${word} or pick an extant ${kind} with SET ${word} = name.`;
  session.notify({ message: `${kind} "${name}" does not exist`, code, hint });
}

/** The session's variables, and the system's parameters that its user may know of. */
export function visibleSettings({ variables, catalog, roleId }: Session): [string, string][] {
  const parameters = PARAMETER_NAMES.filter((name) => roleId === SYSTEM_ROLE || findParameter(name)?.visible);
  return [
    ...variables.all(),
    ...parameters.map((name): [string, string] => [name, parameter(catalog, name)]),
  ];
}

export function showVariable(session: Session, written: string): Rows {
  const settings = visibleSettings(session);
  if (written === 'all') {
    const rows = settings.toSorted(([a], [b]) => a.localeCompare(b, 'en')).map((setting) => [...setting, '']);
    return { fields: ['name', 'setting', 'description'].map(textField), rows };
  }
  const [name, value] =
    settings.find(([name]) => name.toLowerCase() === written.toLowerCase()) ?? unrecognizedParameter(written);
  return { fields: [textField(name)], rows: [[value]] };
}
