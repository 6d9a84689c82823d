import { quoteName } from '../../../core/sql';
import { withClient } from '../clients';

/** What the emulator starts with. The default cluster is small, since tests put little on it. */
const NEW_ENVIRONMENT = [
  'CREATE DATABASE materialize',
  "CREATE CLUSTER quickstart (SIZE '25cc')",
  'GRANT ALL ON SYSTEM TO materialize',
  ...['DATABASE materialize', 'SCHEMA materialize.public', 'CLUSTER quickstart'].flatMap((object) => [
    `GRANT USAGE ON ${object} TO PUBLIC`,
    `GRANT ALL ON ${object} TO materialize`,
  ]),
];

/** The comment on the default network policy of a server that the suites have taken for their own. */
const MARK = 'The tests of headwater empty this server.';

/** Makes the server as good as new. One that holds anything is refused, unless the suites left it there. */
export const emptyServer = (systemUrl: string) =>
  withClient(systemUrl, async (query) => {
    await claim(query);
    const names = async (relation: string) =>
      (await query(`SELECT name FROM ${relation} WHERE id LIKE 'u%'`)).map(({ name }) => quoteName([name]));

    await query('ALTER SYSTEM RESET ALL');
    for (const name of await names('mz_databases')) await query(`DROP DATABASE ${name} CASCADE`);
    for (const name of await names('mz_clusters')) await query(`DROP CLUSTER ${name} CASCADE`);
    const roles = (await names('mz_roles')).join(', ');
    if (roles !== '') {
      await query(`DROP OWNED BY ${roles} CASCADE`);
      await query(`DROP ROLE ${roles}`);
    }
    for (const sql of ['CREATE ROLE materialize', ...NEW_ENVIRONMENT]) await query(sql);
  });

async function claim(query) {
  if ((await query('SELECT 1 FROM mz_internal.mz_comments WHERE comment = $1', [MARK])).length > 0) return;
  const [held] = await query("SELECT name FROM mz_objects WHERE id LIKE 'u%' LIMIT 1");
  if (held)
    throw new Error(
      `The server of HEADWATER_TEST_URL holds "${held.name}", and the tests drop everything. Give them a new one.`,
    );
  await query(`COMMENT ON NETWORK POLICY "default" IS '${MARK}'`);
}
