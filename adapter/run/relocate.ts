import { item, sameName } from '../../core/model';
import { SqlSyntaxError, retargetQuery } from '../../core/sql';
import type { Database, Locate } from '../database/database';
import type { LoadedProject } from '../project/load';
import { wholeName } from '../resources/names';

/** The query, reading each relation where it is to be found. That covers `ref`, `source` and plain names alike. */
export function relocated(query: string, project: LoadedProject, locate: Locate | undefined): string {
  if (!locate) return query;
  return retargetQuery(query, ({ parts }) => {
    const name = wholeName(project, parts);
    const found = locate(item(name));
    return sameName(found, name) ? undefined : found;
  });
}

/** A database whose queries are relocated. Any other statement is sent as it is. */
export function relocating(database: Database, project: LoadedProject, locate: Locate): Database {
  const rewrite = (sql: string): string => {
    try {
      return relocated(sql, project, locate);
    } catch (error) {
      if (error instanceof SqlSyntaxError) return sql;
      throw error;
    }
  };
  return { query: (sql) => database.query(rewrite(sql)) };
}
