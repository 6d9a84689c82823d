import type { ResourceDescription } from './description';
import { mapValues } from './values';

/** Computed attributes that are text columns of a catalog relation, in the row of the object's id. */
export function detailsFrom(relation: string, ...columns: string[]): ResourceDescription['details'] {
  return async (query, id) => {
    const [row = {}] = await query(`SELECT ${columns.join(', ')} FROM ${relation} WHERE id = $1`, [id]);
    return mapValues(row, (value) => (typeof value === 'string' ? value : null));
  };
}
