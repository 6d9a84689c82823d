import { printName } from '../../core/sql';
import type { AlterSystem } from '../../core/sql';
import { SYSTEM_ROLE } from '../catalog/entries';
import { parseInterval } from '../catalog/options';
import { findParameter, unrecognizedParameter } from '../catalog/parameters';
import type { Parameter } from '../catalog/parameters';
import { requireSuperuser } from '../catalog/privileges';
import { fail } from '../catalog/sql-error';
import { delayMs } from '../delay';
import type { Draft } from './context';

/** What a superuser may change, besides the defaults of session variables. The rest is for `mz_system`. */
const USER_MODIFIABLE = ['enable_rbac_checks', 'network_policy'];
/** The server has hundreds of parameters in these families, for machinery that the sandbox lacks. */
const TUNING =
  /^(unsafe_)?(enable|compute|kafka|mysql|persist|pg|sql_server|ssh|statement_logging|storage|upsert|wallclock)_/;
const LISTS = ['search_path', 'allowed_cluster_replica_sizes'];

export function alterSystem(draft: Draft, { variable, value }: AlterSystem): void {
  const { catalog, scope } = draft;
  const name = variable?.toLowerCase();
  const known = name === undefined ? undefined : findParameter(name);
  if (scope.roleId !== SYSTEM_ROLE) {
    if (name !== undefined && !known?.visible && !draft.isSessionVariable(name)) unrecognizedParameter(name);
    if (name === undefined || (known && !USER_MODIFIABLE.includes(name))) {
      fail('permission denied to alter system', {
        code: '42501',
        detail: "You must be the 'mz_system' role",
      });
    }
    requireSuperuser(catalog, scope.roleId, `toggle the '${name}' system configuration parameter`);
  }
  if (name === undefined) {
    for (const entry of catalog.all('parameter')) catalog.remove(entry);
    return;
  }
  if (!known && !draft.isSessionVariable(name)) {
    if (!TUNING.test(name)) unrecognizedParameter(name);
    draft.notices.push({
      severity: 'WARNING',
      message: `the sandbox does not know parameter "${name}", and ignores it`,
    });
    return;
  }
  if (value === undefined || value === 'default') {
    catalog.remove({ kind: 'parameter', id: name });
    return;
  }
  const text = checked(name, known?.type ?? 'string', formatVariable(name, value));
  if (name === 'network_policy' && !catalog.named('network-policy', text))
    fail('no network policy with such name exists');
  catalog.put({ kind: 'parameter', id: name, value: text });
  draft.notices.push({
    message: `variable "${name}" was updated for the system, this will have no effect on the current session`,
  });
}

export function formatVariable(name: string, values: readonly string[]): string {
  if (LISTS.includes(name)) return values.map((value) => printName([value])).join(', ');
  return values.length === 1
    ? values.join('')
    : fail(`parameter "${name}" expects a single value`, { code: '22023' });
}

function checked(name: string, type: Parameter['type'], text: string): string {
  const invalid = (): never =>
    fail(`parameter "${name}" requires a "${type === 'integer' ? 'unsigned integer' : type}" value`, {
      code: '22023',
    });
  if (type === 'boolean') {
    if (/^(t|true|on)$/i.test(text)) return 'on';
    return /^(f|false|off)$/i.test(text) ? 'off' : invalid();
  }
  if (type === 'duration') parseInterval(text);
  if (type === 'delay') delayMs(text);
  return type !== 'integer' || /^\d+$/.test(text) ? text : invalid();
}
