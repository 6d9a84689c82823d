/** Only `CREATE TABLE … FROM SOURCE` checks these, and the catalog does not show whether they hold. */
export const MYSQL_TABLES =
  'Creating a table on a MySQL source needs MySQL 8.0.1 or later with binlog_row_metadata = FULL, which subsources do not. ' +
  "The server's migration does not check this, but a cutover does, and so does each table that is added or replaced afterwards.";
