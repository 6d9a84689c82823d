import { isDeepStrictEqual } from 'node:util';
import { printDataType, printName, quoteIdentifier } from '../../core/sql';
import type { Column, ItemName } from '../../core/sql';
import { definitionOf, redefined, replacementTargetOf } from '../catalog/definition';
import { isBuiltin } from '../catalog/entries';
import type { ItemEntry } from '../catalog/entries';
import { minimalName, resolveItem, storedName, typeInWords } from '../catalog/names';
import { requireFeature } from '../catalog/parameters';
import { fail } from '../catalog/sql-error';
import type { Draft } from './context';
import { requireControl, requireKind } from './lookup';
import { removeAlone } from './remove';
import type { Body } from './views';

export function planReplacement(
  draft: Draft,
  name: ItemName,
  written: readonly string[],
  body: Body,
): ItemName {
  const { catalog, scope } = draft;
  requireFeature(catalog, 'enable_replacement_materialized_views');
  const target = resolveItem(catalog, scope, name);
  const shown = minimalName(catalog, scope, target);
  if (isBuiltin(target)) fail(`cannot replace ${shown} because it is required by the database system`);
  if (target.type !== 'materialized-view')
    fail(`cannot replace ${typeInWords(target)} ${shown} with materialized view ${printName(written)}`);
  requireControl(draft, target);
  const downstream = new Set([target]);
  for (const item of downstream) for (const reader of catalog.dependents(item.id)) downstream.add(reader);
  if (body.inputs.some((input) => downstream.has(input)))
    fail(`replacement would cause ${shown} to depend on itself`);
  const rival = catalog.dependents(target.id).find((item) => replacementTargetOf(item) === target.id);
  if (rival)
    fail(
      `cannot replace ${shown} because it already has a replacement: ${minimalName(catalog, scope, rival)}`,
    );
  const differences = schemaDifferences(target, body);
  if (differences.length > 0)
    fail('replacement schema differs from target schema', { code: '0A000', detail: differences.join('\n') });
  return storedName(catalog, target);
}

type Schema = Pick<ItemEntry, 'columns' | 'keys'>;

function schemaDifferences(target: Schema, replacement: Schema): string[] {
  const length = Math.max(target.columns.length, replacement.columns.length);
  const columns = Array.from(
    { length },
    (_, index) =>
      columnDifference(target.columns[index], replacement.columns[index], `at position ${index + 1}`) ?? [],
  ).flat();
  return isDeepStrictEqual(target.keys, replacement.keys)
    ? columns
    : [...columns, `keys differ ${sides([target, replacement], listedKeys)}`];
}

function columnDifference(
  had: Column | undefined,
  has: Column | undefined,
  where: string,
): string | undefined {
  const column = `column ${quoteIdentifier((had ?? has)?.name ?? '')} ${where}`;
  if (!had || !has) return `${had ? 'missing' : 'extra'} ${column}`;
  const mismatch = (what: string, show: (column: Column) => string): string | undefined =>
    show(had) === show(has) ? undefined : `${what} mismatch ${sides([had, has], show)}`;
  return (
    mismatch(`column ${where}: name`, ({ name }) => quoteIdentifier(name)) ??
    mismatch(`${column}: type`, ({ dataType }) => printDataType(dataType)) ??
    mismatch(`${column}: nullability`, ({ notNull }) => (notNull ? 'NOT NULL' : 'NULL'))
  );
}

function listedKeys({ columns, keys = [] }: Schema): string {
  return keys.map((key) => `{${key.map((index) => columns[index]?.name).join(', ')}}`).join(', ') || '(none)';
}

function sides<Side>([target, replacement]: [Side, Side], show: (side: Side) => string): string {
  return `(target: ${show(target)}, replacement: ${show(replacement)})`;
}

/** The target keeps its id, name and dependents, and takes the replacement's definition. */
export function applyReplacement(draft: Draft, target: ItemEntry, parts: readonly string[]): void {
  const { catalog, scope } = draft;
  requireFeature(catalog, 'enable_replacement_materialized_views');
  const replacement = resolveItem(catalog, scope, { parts });
  requireKind(draft, replacement, 'materialized-view', 'ALTER');
  const definition = definitionOf(replacement);
  if (definition?.type !== 'create-materialized-view' || definition.replacementFor?.id !== target.id) {
    const [from, to] = [minimalName(catalog, scope, target), minimalName(catalog, scope, replacement)];
    fail(`cannot replace materialized view ${from} with materialized view ${to}`);
  }
  requireControl(draft, replacement);
  removeAlone(catalog, replacement);
  catalog.put(
    redefined(target, { ...definition, name: storedName(catalog, target).parts, replacementFor: undefined }),
  );
}
