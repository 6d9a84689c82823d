import type { Session } from '../../core/client/session';
import { itemKey } from '../../core/model';
import { quoteString } from '../../core/sql/quote';
import type { Config } from '../project/config';
import { catalogName } from '../project/nodes';
import type { Node } from '../project/nodes';

interface ColumnRow {
  readonly database: string;
  readonly schema: string;
  readonly name: string;
  readonly type: string;
  readonly owner: string;
  readonly comment: string | null;
  readonly column_name: string;
  readonly column_type: string;
  readonly column_comment: string | null;
  readonly position: string;
}

const columnsIn = (schemas: readonly string[]): string => `
  SELECT d.name AS database, s.name AS schema, o.name, r.name AS owner, own.comment,
         CASE WHEN kind.type IN ('subsource', 'progress') THEN kind.type ELSE replace(o.type, '-', '_') END AS type,
         c.name AS column_name, c.type AS column_type, said.comment AS column_comment, c.position::text AS position
  FROM mz_catalog.mz_columns c
  JOIN mz_catalog.mz_objects o ON o.id = c.id
  JOIN mz_catalog.mz_schemas s ON s.id = o.schema_id
  JOIN mz_catalog.mz_databases d ON d.id = s.database_id
  JOIN mz_catalog.mz_roles r ON r.id = o.owner_id
  LEFT JOIN mz_catalog.mz_sources kind ON kind.id = o.id
  LEFT JOIN (SELECT * FROM mz_internal.mz_comments WHERE object_type NOT IN ${OTHER_IDS}) own
         ON own.id = o.id AND own.object_sub_id IS NULL
  LEFT JOIN mz_internal.mz_comments said ON said.id = o.id AND said.object_sub_id::text = c.position::text
  WHERE s.name IN (${schemas.map(quoteString).join(', ')})
  ORDER BY c.position`;

/** These count their ids apart from items, so the same id may name one of each. */
const OTHER_IDS = "('database', 'schema', 'role', 'cluster', 'cluster-replica', 'network-policy')";

/** dbt's docs site expects this entry even where there are no statistics. */
const NO_STATS = {
  has_stats: { id: 'has_stats', label: 'Has Stats?', value: false, include: false, description: null },
};

/** The sections of catalog.json: what the server has of each node, in one query. A node that is not built is left out. */
export async function catalogData(
  session: Session,
  nodes: readonly Node[],
): Promise<Record<'nodes' | 'sources', Config>> {
  const named = nodes.flatMap((node) =>
    'relation' in node ? { node, name: catalogName(node.relation) } : [],
  );
  const schemas = [...new Set(named.map(({ name: [, schema = ''] }) => schema))];
  const relations = new Map<string, ColumnRow[]>();
  for (const row of schemas.length > 0 ? await session.query<ColumnRow>(columnsIn(schemas)) : []) {
    const key = itemKey([row.database, row.schema, row.name]);
    relations.set(key, [...(relations.get(key) ?? []), row]);
  }
  const sections: Record<'nodes' | 'sources', Record<string, Config>> = { nodes: {}, sources: {} };
  for (const { node, name: wanted } of named) {
    const rows = relations.get(itemKey(wanted)) ?? [];
    if (!rows[0]) continue;
    const { type, database, schema, name, comment, owner } = rows[0];
    const columns = rows.map(
      (row) =>
        [
          row.column_name,
          {
            name: row.column_name,
            type: row.column_type,
            index: Number(row.position),
            comment: row.column_comment,
          },
        ] as const,
    );
    sections[node.resourceType === 'source' ? 'sources' : 'nodes'][node.id] = {
      unique_id: node.id,
      metadata: { type, database, schema, name, comment, owner },
      columns: Object.fromEntries(columns),
      stats: NO_STATS,
    };
  }
  return sections;
}
