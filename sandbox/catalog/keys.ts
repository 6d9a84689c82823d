import { definitionOf } from './definition';
import type { ItemEntry } from './entries';

/** A relation's unique keys, as positions of columns. An empty key means that it has at most one row. */
export function keysOf(item: ItemEntry): readonly (readonly number[])[] {
  return (
    item.keys ??
    declaredKeys(item).map((key) =>
      key.map((name) => item.columns.findIndex((column) => column.name === name)),
    )
  );
}

export function keyNamesOf(item: ItemEntry): string[][] {
  return keysOf(item).map((key) => key.map((index) => item.columns[index]?.name ?? ''));
}

/** Those up to the first constraint that lets NULLs repeat, where the server stops too. */
function declaredKeys(item: ItemEntry): (readonly string[])[] {
  const definition = definitionOf(item);
  if (definition?.type === 'create-source' && definition.key) return [definition.key];
  const constraints = definition && 'constraints' in definition ? definition.constraints : [];
  const end = constraints.findIndex(
    ({ kind, columns, nullsNotDistinct }) =>
      kind === 'unique' &&
      !nullsNotDistinct &&
      item.columns.some(({ name, notNull }) => !notNull && columns.includes(name)),
  );
  return constraints.slice(0, end < 0 ? undefined : end).map((key) => key.columns);
}
