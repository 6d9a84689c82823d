import type { DataType } from '../../core/sql';
import { definitionOf } from '../catalog/definition';
import { isBuiltin } from '../catalog/entries';
import type { ItemEntry } from '../catalog/entries';
import { findOption } from '../catalog/options';
import { findBuiltinType } from '../catalog/types';
import type { SystemRow } from '../engine/engine';
import { ACL, described, HEAD, head, NULLABLE_SQL } from './item-facts';
import { eachItem } from './relation';
import type { Definitions } from './relation';

export const TYPES_AND_FUNCTIONS: Definitions = {
  mz_types: [
    `${HEAD}, category, ${ACL}, ${NULLABLE_SQL}`,
    eachItem('type', (item) => ({ ...described(item), category: typeCategory(item) })),
  ],
  mz_array_types: [
    'id, element_id',
    eachItem('type', (item) => {
      const element = isBuiltin(item) && findBuiltinType(findBuiltinType(item.name)?.element ?? '');
      return element && { id: item.id, element_id: element.id };
    }),
  ],
  mz_base_types: [
    'id',
    eachItem(
      'type',
      (item) => isBuiltin(item) && !['array', 'pseudo'].includes(typeCategory(item)) && { id: item.id },
    ),
  ],
  mz_pseudo_types: ['id', eachItem('type', (item) => typeCategory(item) === 'pseudo' && { id: item.id })],
  mz_list_types: [
    'id, element_id, element_modifiers int8 list?',
    eachItem('type', (item) => typeParts(item, ['element'])),
  ],
  mz_map_types: [
    'id, key_id, value_id, key_modifiers int8 list?, value_modifiers int8 list?',
    eachItem('type', (item) => typeParts(item, ['key', 'value'])),
  ],
  mz_functions: [
    `${HEAD}, argument_type_ids _text, variadic_argument_type_id?, return_type_id?, returns_set bool, owner_id`,
    eachItem('function', (item) => ({
      ...head(item),
      argument_type_ids: [],
      returns_set: false,
      owner_id: item.owner,
    })),
  ],
};

function typeCategory(item: ItemEntry): string {
  const definition = definitionOf(item);
  if (definition?.type === 'create-type')
    return definition.category === 'row' ? 'composite' : definition.category;
  return findBuiltinType(item.name)?.category ?? 'unknown';
}

function typeParts(item: ItemEntry, parts: readonly string[]): SystemRow | undefined {
  const definition = definitionOf(item);
  const row: Record<string, SystemRow[string]> = { id: item.id };
  for (const part of parts) {
    const value =
      definition?.type === 'create-type'
        ? findOption(definition.options, `${part.toUpperCase()} TYPE`)?.value
        : undefined;
    const type: DataType | undefined = value?.type === 'data-type' ? value.dataType : undefined;
    if (type?.type !== 'named') return undefined;
    row[`${part}_id`] = type.name.id;
    row[`${part}_modifiers`] = type.modifiers.length > 0 ? type.modifiers : undefined;
  }
  return row;
}
