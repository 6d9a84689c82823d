import { type Address, item, type Name } from '../../core/model';
import type { Block } from '../schema';
import { NAMING_ITEMS, NAMING_ROLES } from '../schema/prop-names';
import type { Plain } from '../schema/values';

const PLACE = ['database_name', 'schema_name'];

/** What a person would write of a resource's values: nothing that is computed, empty or the default. A name stays whole. */
export function statedAttributes(block: Block, values: Plain): Plain {
  const attributes = Object.entries(block.attributes).flatMap(([name, attribute]): [string, unknown][] => {
    const value = values[name] ?? null;
    if (value === null || !(attribute.required || attribute.optional)) return [];
    const isImplied = value === attribute.default || (Array.isArray(value) && value.length === 0);
    return isImplied && !attribute.required && !PLACE.includes(name) ? [] : [[name, value]];
  });
  const blocks = Object.entries(block.blocks).flatMap(([name, nested]): [string, unknown][] => {
    const items = blocksOf(values, name).map((entry) => statedAttributes(nested, entry));
    return items.length === 0 ? [] : [[name, items]];
  });
  return Object.fromEntries([...attributes, ...blocks]);
}

export function blocksOf(attributes: Plain, name: string): readonly Plain[] {
  return (attributes[name] ?? []) as readonly Plain[];
}

/** The whole name that `attribute` holds, with the schema and the database beside it. */
export function wholeName(attributes: Plain, attribute = 'name'): Name {
  return [...PLACE, attribute].map((name) => attributes[name]).filter((part) => typeof part === 'string');
}

/** The other object that an attribute names, if it names one. */
export function namedBy(attributes: Plain, attribute: string): Address | undefined {
  const value = attributes[attribute];
  if (typeof value !== 'string') return undefined;
  if (attribute in NAMING_ITEMS) return item(wholeName(attributes, attribute));
  if (attribute in NAMING_ROLES) return { namespace: 'role', name: [value] };
  if (attribute === 'cluster_name') return { namespace: 'cluster', name: [value] };
  if (attribute === 'database_name') return { namespace: 'database', name: [value] };
  if (attribute !== 'schema_name') return undefined;
  return { namespace: 'schema', name: [String(attributes.database_name), value] };
}
