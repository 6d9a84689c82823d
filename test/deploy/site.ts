import { apply, planLive, type Session } from '../../core';
import { Deployment, type DeploymentOptions } from '../../workflows/deploy/deployment';
import { contentsOf, idsIn } from '../acceptance/inspect';
import { runScript, type Server } from '../acceptance/server';
import { sqlProject } from '../support/sql-project';

export type Site = Awaited<ReturnType<typeof siteOn>>;

/** A database of its own in which the project `sql` serves. */
export async function siteOn(server: Server, sql: string) {
  const database = await server.createDatabase();
  const session = await server.connect(database);
  // Clusters belong to no database, so each site has its own.
  const local = (text: string) => text.replaceAll('$compute', `${database}_compute`);
  const projectOf = (text: string) => sqlProject(local(text), database);
  await apply(session, projectOf(sql));

  const deployment = (text: string, options: DeploymentOptions = {}, on: Session = session) => {
    const declare = async () => ({ project: projectOf(text), scope: {}, waiting: [] });
    return new Deployment(on, { name: 'shop', settings: {}, declare, test: async () => undefined }, options);
  };
  const clusters = () =>
    session.query(`SELECT id, name FROM mz_clusters WHERE name LIKE '${database}_compute%' ORDER BY name`);
  const schemas = () =>
    session.query(`SELECT s.id, s.name FROM mz_schemas s JOIN mz_databases d ON d.id = s.database_id
                   WHERE d.name = current_database() ORDER BY s.name`);

  return {
    database,
    session,
    local,
    deployment,
    clusters,
    schemas,
    run: (script: string) => runScript(session, local(script)),
    ids: async () => Object.fromEntries(await idsIn(session)),
    contents: () => contentsOf(session),
    /** The first column of a query. */
    values: async (query: string) => (await session.query(local(query))).map((row) => Object.values(row)[0]),
    /** The names of all that a deploy has left under names of its own. */
    async leftovers() {
      const containers = [...(await schemas()), ...(await clusters())].map(({ name }) => name);
      return [...containers, ...(await idsIn(session)).keys()].filter((name) => name.includes('__hw_'));
    },
    stepsTo: async (text: string) => (await planLive(session, projectOf(text))).plan.steps,
    async close() {
      for (const { name } of await clusters()) await session.query(`DROP CLUSTER ${name} CASCADE`);
      await session.close();
      await server.dropDatabase(database);
    },
  };
}
