import { quoteIdentifier } from '../../core/sql';
import type { Drop } from '../../core/sql';
import { isBuiltin, keyOf } from '../catalog/entries';
import type { ItemEntry, NamedEntry } from '../catalog/entries';
import { fullName, minimalName, TEMPORARY_SCHEMA_NAME, typeInWords } from '../catalog/names';
import { parameter } from '../catalog/parameters';
import { requireSchemaUsage } from '../catalog/privileges';
import { fail } from '../catalog/sql-error';
import { requireUnmanaged } from './clusters';
import { SINCE } from './context';
import type { Draft } from './context';
import { requireControl, targetOf } from './lookup';
import { removeWithDependents } from './remove';
import { requireRoleDroppable } from './roles';

const CASCADE_HINT = 'Use DROP ... CASCADE to drop the dependent objects too.';

export function drop(draft: Draft, { kind, names, ifExists, cascade }: Drop): void {
  if (kind === 'function') fail('DROP FUNCTION not yet supported', { code: '0A000' });
  if (kind === 'schema' && names.some((name) => name.at(-1) === TEMPORARY_SCHEMA_NAME)) {
    fail(`cannot drop schema ${TEMPORARY_SCHEMA_NAME} because it is a temporary schema`);
  }
  const targets = names.flatMap((name) => targetOf(draft, 'DROP', { kind, name, ifExists }) ?? []);
  const alongside = draft.version >= SINCE.dropsMayDependOnEachOther ? targets : [];
  for (const target of targets) {
    requireDroppable(draft, target);
    if (!cascade) requireUnused(draft, target, alongside);
  }
  dropEntries(draft, targets);
}

export function dropEntries(draft: Draft, targets: readonly NamedEntry[]): void {
  const { catalog, scope, notices } = draft;
  const after = catalog.fork();
  const named = new Set(targets.map(keyOf));
  const removed = removeWithDependents(after, targets);
  const others = removed.filter((entry) => entry.kind === 'item' && !named.has(keyOf(entry)));
  if (others.length > 0) {
    notices.push({
      message: `drop cascades to ${others.length} other objects`,
      detail: others
        .map((entry) => `drop cascades to ${typeInWords(entry)} ${fullName(catalog, entry)}`)
        .join('\n'),
    });
  }
  for (const { kind, name } of targets) {
    if ((kind === 'database' || kind === 'cluster') && scope[kind] === name) {
      notices.push({ message: `active ${kind} ${quoteIdentifier(name)} has been dropped` });
    }
  }
  catalog.apply(after.changes());
}

function requireDroppable(draft: Draft, entry: NamedEntry): void {
  const { catalog, scope } = draft;
  if (entry.kind === 'role') {
    requireRoleDroppable(draft, entry);
    return;
  }
  if (isBuiltin(entry) && (entry.kind === 'item' || entry.kind === 'schema')) {
    const name = entry.kind === 'item' ? minimalName(catalog, scope, entry) : entry.name;
    fail(`cannot drop ${typeInWords(entry)} ${name} because it is required by the database system`);
  }
  if (entry.kind === 'network-policy' && entry.name === parameter(catalog, 'network_policy')) {
    fail('network policy is currently in use');
  }
  requireControl(draft, entry);
  requireSchemaUsage(catalog, scope.roleId, entry);
  if (entry.kind === 'replica') requireUnmanaged(catalog.get('cluster', entry.clusterId));
}

function requireUnused(draft: Draft, entry: NamedEntry, alongside: readonly NamedEntry[]): void {
  const { catalog } = draft;
  if (entry.kind === 'item') requireNoDependents(draft, entry, alongside);
  if (entry.kind === 'database' && catalog.within(entry, 'schema').length > 0) {
    fail(`database '${entry.name}' cannot be dropped with RESTRICT while it contains schemas`);
  }
  if (entry.kind === 'schema' && catalog.within(entry, 'item').length > 0) {
    fail(`schema '${fullName(catalog, entry)}' cannot be dropped without CASCADE while it contains objects`);
  }
  if (entry.kind === 'cluster' && catalog.within(entry, 'item').length > 0) {
    fail(`cannot drop cluster ${quoteIdentifier(entry.name)} because other objects depend on it`, {
      hint: CASCADE_HINT,
    });
  }
}

/** Indexes go with their relation, and are no obstacle. */
export function requireNoDependents(
  { catalog, scope }: Draft,
  item: ItemEntry,
  alongside: readonly NamedEntry[] = [],
): void {
  const dependent = catalog
    .dependents(item.id)
    .find((other) => (other.type !== 'index' || item.type === 'type') && !alongside.includes(other));
  if (!dependent) return;
  const describe = (entry: ItemEntry): string =>
    `${typeInWords(entry)} ${quoteIdentifier(minimalName(catalog, scope, entry))}`;
  fail(`cannot drop ${describe(item)}: still depended upon by ${describe(dependent)}`, {
    hint: CASCADE_HINT,
  });
}
