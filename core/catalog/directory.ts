import { groupBy } from '../collections';
import type { Name, Namespace } from '../model';
import type { CatalogRows, Row } from './rows';

export const COMMENT_NAMESPACES: Readonly<Record<string, Namespace>> = {
  database: 'database',
  schema: 'schema',
  cluster: 'cluster',
  'cluster-replica': 'replica',
  'network-policy': 'network-policy',
  role: 'role',
};

/** Turns ids into names. Each namespace numbers by itself, so `u1` alone means nothing. */
export class Directory {
  readonly #names = new Map<string, Name>([['role p', ['PUBLIC']]]);
  readonly #comments: Map<string, Row<'comments'>[]>;

  constructor(rows: CatalogRows) {
    const add = (
      namespace: Namespace,
      { id, name }: { id: string; name: string },
      parent: Name = [],
    ): void => {
      this.#names.set(`${namespace} ${id}`, [...parent, name]);
    };
    for (const row of rows.roles) add('role', row);
    for (const row of rows.policies) add('network-policy', row);
    for (const row of rows.clusters) add('cluster', row);
    for (const row of rows.replicas) add('replica', row, this.name('cluster', row.cluster_id));
    for (const row of rows.databases) add('database', row);
    for (const row of rows.schemas) add('schema', row, this.name('database', row.database_id));
    for (const row of rows.items) add('item', row, this.name('schema', row.schema_id));
    this.#comments = groupBy(
      rows.comments,
      (row) => `${COMMENT_NAMESPACES[row.object_type] ?? 'item'} ${row.id}`,
    );
  }

  /** Empty for an id that names nothing of a user's. */
  name(namespace: Namespace, id: string): Name {
    return this.#names.get(`${namespace} ${id}`) ?? [];
  }

  role(id: string): string {
    return this.name('role', id)[0] ?? id;
  }

  comments(namespace: Namespace, id: string): readonly Row<'comments'>[] {
    return this.#comments.get(`${namespace} ${id}`) ?? [];
  }

  /** What every kind of object has. */
  describe(
    namespace: Namespace,
    row: { readonly id: string; readonly owner_id?: string; readonly type?: string },
  ): { id: string; name: Name; owner?: string; comment: string | null; reads: []; shape: [] } {
    const own = this.comments(namespace, row.id).filter((comment) => comment.object_sub_id === '');
    // The server's migration leaves a comment under the old type, where a later one does not overwrite it.
    const comment = own.find(({ object_type }) => object_type === row.type) ?? own[0];
    return {
      id: row.id,
      name: this.name(namespace, row.id),
      ...(row.owner_id !== undefined && { owner: this.role(row.owner_id) }),
      comment: comment?.comment ?? null,
      reads: [],
      shape: [],
    };
  }
}
