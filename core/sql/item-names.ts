import type { ItemName } from './ast/parts';

function isPlain(node: unknown): node is Record<string, unknown> {
  if (typeof node !== 'object' || node === null) return false;
  const prototype: unknown = Object.getPrototypeOf(node);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

function isItemName(node: unknown): node is ItemName {
  return isPlain(node) && node.type === 'item' && Array.isArray(node.parts);
}

/** Every `ItemName` inside any plain data, in order. The text of queries and expressions is not looked into. */
export function itemNames(node: unknown): ItemName[] {
  if (isItemName(node)) return [node];
  if (Array.isArray(node)) return node.flatMap(itemNames);
  return isPlain(node) ? Object.values(node).flatMap(itemNames) : [];
}

/** A copy of plain data with every `ItemName` replaced. */
export function mapItemNames<Node>(node: Node, replace: (name: ItemName) => ItemName): Node {
  const visit = (value: unknown): unknown => {
    if (isItemName(value)) return replace(value);
    if (Array.isArray(value)) return value.map(visit);
    if (!isPlain(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, visit(child)]));
  };
  return visit(node) as Node;
}

/** The names of the options inside any plain data that were kept without being understood. */
export function unknownOptionNames(node: unknown): string[] {
  if (Array.isArray(node)) return node.flatMap(unknownOptionNames);
  if (!isPlain(node)) return [];
  return node.unknown === true ? [String(node.name)] : Object.values(node).flatMap(unknownOptionNames);
}
