import type { RowChanges, Seed } from '../../core';
import { compareRows } from '../../core/check/seed-rows';
import type { Database } from '../database/database';
import type { LoadedProject } from '../project/load';
import type { DeclaredNode } from '../resources/declare';
import { buildConfigOf, clusterFor } from '../resources/model-config';

/** Nothing for what is not a seed. */
export function seedOf(project: LoadedProject, { node, main, rows }: DeclaredNode): Seed | undefined {
  if (main.kind !== 'table' || !rows) return undefined;
  return { table: main, rows, cluster: clusterFor(project, buildConfigOf(node).cluster) };
}

/** Nothing if the table has the rows of the file. */
export function rowChangesOf(database: Database, seed: Seed): RowChanges | undefined {
  const comparison = compareRows(seed);
  let next = comparison.next();
  while (!next.done) next = comparison.next(database.query(next.value).rows);
  return next.value;
}
