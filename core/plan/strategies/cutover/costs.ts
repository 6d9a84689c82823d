import type { Catalog } from '../../../catalog/catalog';
import type { LiveObject, LiveSource } from '../../../catalog/live';
import { readsDatabase } from '../../../model';
import { isLossy } from '../../dependents/leftovers';

/** Only `CREATE TABLE … FROM SOURCE` checks these, and the catalog does not show whether they hold. */
export const MYSQL_TABLES =
  'Creating a table on a MySQL source needs MySQL 8.0.1 or later with binlog_row_metadata = FULL, which subsources do not. ' +
  "The server's migration does not check this, but a cutover does, and so does each table that is added or replaced afterwards.";

/** Only a database can be read again in full. A topic may have lost its start, and a generator begins anew. */
export function losesRows(live: LiveObject, newSource: boolean, catalog: Catalog): boolean {
  const source = newSource && live.kind === 'export' ? catalog.item(live.source) : undefined;
  return isLossy(live) || (source?.kind === 'source' && !readsDatabase(source.ingestion));
}

export function lossMessage(live: LiveObject): string {
  if (live.kind !== 'source')
    return 'A webhook table starts empty: a cutover loses every request that this source has received.';
  return live.ingestion.connector === 'kafka'
    ? 'A new source reads the topic again, so its table loses what the topic no longer retains.'
    : 'A new generator starts from the beginning, so its tables lose the rows that this one has made.';
}

/** What it costs that two sources run side by side. */
export function secondSourceMessage({ ingestion: { connector } }: LiveSource): string {
  const upstream = {
    postgres:
      'Postgres needs room for a second replication slot and WAL sender, and for a temporary slot during the snapshot',
    mysql: 'MySQL serves its binary log twice',
    'sql-server': 'SQL Server has its change tables read twice',
    kafka: 'The topic has a second consumer group',
    'load-generator': 'The generator runs twice',
  }[connector];
  return `Until --finish, a new source runs beside this one, so each table is ingested and stored twice.\n${upstream}.\nEnd the cutover before the server migrates, or it will fail to boot.`;
}
