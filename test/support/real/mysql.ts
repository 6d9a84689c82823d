import { createConnection } from 'mysql2/promise';
import { type Fixtures, tableElements } from './fixtures';
import { GIVEN } from './settings';

/** Tables in the default schema of Postgres or SQL Server are meant for those. */
const OTHERS = ['public', 'dbo'];

export async function loadMysql({ tables }: Fixtures) {
  const mysql = await createConnection(GIVEN.mysql);
  const quote = (name: string) => mysql.escapeId(name, true);
  try {
    await mysql.query('CREATE USER IF NOT EXISTS app');
    // The second password is for the cases that change the secret.
    await mysql.query("ALTER USER app IDENTIFIED BY 'hunter2'");
    await mysql.query("ALTER USER app IDENTIFIED BY 'hunter3' RETAIN CURRENT PASSWORD");
    await mysql.query('GRANT ALL ON *.* TO app');
    const [databases] = await mysql.query(
      "SHOW DATABASES WHERE `Database` NOT IN ('mysql', 'sys', 'information_schema', 'performance_schema')",
    );
    for (const { Database } of databases) await mysql.query(`DROP DATABASE ${quote(Database)}`);
    for (const table of tables.filter(({ schema }) => !OTHERS.includes(schema))) {
      const name = `${quote(table.schema)}.${quote(table.name)}`;
      await mysql.query(`CREATE DATABASE IF NOT EXISTS ${quote(table.schema)}`);
      await mysql.query(`CREATE TABLE ${name} (${tableElements(table, quote)})`);
      for (const row of table.rows) await mysql.query(`INSERT INTO ${name} SET ?`, [row]);
    }
  } finally {
    await mysql.end();
  }
}
