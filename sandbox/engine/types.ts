import type { DataType, ItemName } from '../../core/sql';
import type { Catalog } from '../catalog/catalog';
import { definitionOf } from '../catalog/definition';
import type { ItemEntry } from '../catalog/entries';
import { storedName } from '../catalog/names';
import { findOption } from '../catalog/options';
import { asBuiltinType, builtinType, findBuiltinType, typeOid } from '../catalog/types';
import { ELEMENT_TYPES, listType, mapType } from './prelude/types';

/** A type as the wire protocol gives it. */
export interface WireType {
  readonly oid: number;
  readonly size: number;
  readonly modifier: number;
}

export interface Field {
  readonly name: string;
  readonly type: WireType;
  readonly dataType: DataType;
}

/** Finds a user's type by the name that a query gives it. */
export type TypeResolver = (name: ItemName) => ItemEntry;

const NUMERIC_PRECISION = 39;
const MODIFIER_OFFSET = 4;

/** PGlite's name for a type. A user's row type is `data.<id>`, and a list or map type is what it stands for. */
export function engineType(dataType: DataType, resolve: TypeResolver): string {
  switch (dataType.type) {
    case 'array':
      return `${engineType(dataType.element, resolve)}[]`;
    case 'list':
      return listOf(engineType(dataType.element, resolve));
    case 'map':
      return mapOf(engineType(dataType.value, resolve));
    case 'named': {
      const builtin = asBuiltinType(dataType);
      if (builtin)
        return (
          builtinName(builtin.element ?? builtin.name, dataType.modifiers) + (builtin.element ? '[]' : '')
        );
      return userType(resolve(dataType.name), resolve);
    }
  }
}

function builtinName(name: string, modifiers: readonly number[]): string {
  if (name === 'char') return '"char"';
  if (modifiers.length === 0) return name;
  // Materialize keeps the scale of a numeric, and ignores its precision.
  return name === 'numeric'
    ? `numeric(${NUMERIC_PRECISION}, ${modifiers[1] ?? 0})`
    : `${name}(${modifiers.join()})`;
}

function listOf(element: string): string {
  if (element.endsWith(' list"')) return element;
  return ELEMENT_TYPES.includes(element) ? listType(element) : `${element}[]`;
}

/** The values of any other map are held as text. */
function mapOf(value: string): string {
  const name = value.replace(/\(.*/, '');
  return mapType(ELEMENT_TYPES.includes(name) ? name : 'text');
}

function userType(item: ItemEntry, resolve: TypeResolver): string {
  const definition = definitionOf(item);
  if (definition?.type !== 'create-type' || definition.category === 'row') return `data.${item.id}`;
  const isList = definition.category === 'list';
  const held = findOption(definition.options, isList ? 'ELEMENT TYPE' : 'VALUE TYPE')?.value;
  const element = held?.type === 'data-type' ? engineType(held.dataType, resolve) : 'text';
  return isList ? listOf(element) : mapOf(element);
}

/** The way back: what PGlite calls `typeName`, with the modifier of its row description. */
export function materializeType(catalog: Catalog, typeName: string, modifier = -1): DataType {
  const element = /^(\w+) list$/.exec(typeName)?.[1];
  if (element) return { type: 'list', element: builtinType(element) };
  const value = /^map\[text=>(\w+)]$/.exec(typeName)?.[1];
  if (value) return { type: 'map', key: builtinType('text'), value: builtinType(value) };
  if (findBuiltinType(typeName)) return builtinType(typeName, modifiersOf(typeName, modifier));
  if (/^_u\d+$/.test(typeName)) return { type: 'list', element: materializeType(catalog, typeName.slice(1)) };
  const item = catalog.find('item', typeName);
  return item ? { type: 'named', name: storedName(catalog, item), modifiers: [] } : builtinType('text');
}

function modifiersOf(typeName: string, modifier: number): number[] {
  if (modifier < 0) return [];
  if (typeName === 'numeric') return [NUMERIC_PRECISION, (modifier - MODIFIER_OFFSET) & 0x7ff];
  if (typeName === 'varchar' || typeName === 'bpchar') return [modifier - MODIFIER_OFFSET];
  return typeName === 'timestamp' || typeName === 'timestamptz' ? [modifier] : [];
}

export function wireType(dataType: DataType, size = -1, modifier = -1): WireType {
  const hasModifier = dataType.type === 'named' && dataType.modifiers.length > 0;
  return { oid: typeOid(dataType), size, modifier: hasModifier ? modifier : -1 };
}

export function textField(name: string): Field {
  const dataType = builtinType('text');
  return { name, dataType, type: wireType(dataType) };
}
