import type { Catalog } from './catalog';
import { keyOf } from './entries';
import type { NamedEntry } from './entries';

export function commentId(on: NamedEntry, column?: number): string {
  return `${keyOf(on)}/${column ?? ''}`;
}

export function commentOn(catalog: Catalog, on: NamedEntry, column?: number): string | undefined {
  return catalog.find('comment', commentId(on, column))?.text;
}
