import type { Client, Connection, FieldDef } from 'pg';

export interface DescribedColumn {
  readonly name: string;
  readonly typeOid: number;
  /** A length, precision or scale, as the protocol packs it. It is -1 where there is none. */
  readonly typeModifier: number;
}

/** Has the server plan a query and name its columns. `pg` always goes on to execute, so the messages are sent here. */
export function describeOn(client: Client, sql: string): Promise<DescribedColumn[]> {
  return new Promise((resolve, reject) => {
    let columns: DescribedColumn[] = [];
    client.query({
      submit(connection: Connection) {
        connection.parse({ name: '', text: sql, types: [] }, true);
        connection.describe({ type: 'S', name: '' }, true);
        connection.sync();
      },
      handleRowDescription({ fields }: { fields: readonly FieldDef[] }) {
        columns = fields.map(({ name, dataTypeID, dataTypeModifier }) => ({
          name,
          typeOid: dataTypeID,
          typeModifier: dataTypeModifier,
        }));
      },
      handleError: reject,
      handleReadyForQuery: () => resolve(columns),
    });
  });
}
