/** The catalog id of each item in a database. An id that stays shows that nothing was dropped or built again. */
export async function itemIds(sandbox, database = 'materialize'): Promise<Record<string, string>> {
  const rows = await sandbox.query(
    `SELECT o.name, o.id FROM mz_objects o JOIN mz_schemas s ON s.id = o.schema_id
     JOIN mz_databases d ON d.id = s.database_id WHERE d.name = $1`,
    [database],
  );
  return Object.fromEntries(rows.map(({ name, id }) => [name, id]));
}

/** The same for all that users have made, outside schemas too. */
export async function catalogIds(sandbox): Promise<Record<string, string>> {
  const selects = ['objects', 'databases', 'schemas', 'clusters', 'roles'].map(
    (kind) => `SELECT '${kind} ' || id AS id, name FROM mz_${kind} WHERE id LIKE 'u%'`,
  );
  return Object.fromEntries(
    (await sandbox.query(selects.join(' UNION ALL '))).map(({ name, id }) => [id, name]),
  );
}

/** The DDL and transaction control that the server received, the lease aside. */
export async function ddlDuring(sandbox, action: () => Promise<unknown>): Promise<string[]> {
  const before = (await sandbox.statements()).length;
  await action();
  const statements: string[] = (await sandbox.statements()).slice(before);
  return statements.filter(
    (sql) => /^\s*(CREATE|ALTER|DROP|GRANT|REVOKE|COMMENT|BEGIN|COMMIT)/i.test(sql) && !/_lease/i.test(sql),
  );
}
