import { execFile } from 'node:child_process';
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { tempFolder, writeFiles } from '../support/folders';
import { type Materialize } from '../support/materialize';
import { CLI } from '../support/sandbox';
import { QUIET_ENV, ROOT, toolPath } from '../support/tools';

export const SHOP = join(ROOT, 'test', 'fixtures', 'dbt-shop');

/** The hosts that `CONNECTIONS` name, for `startMaterialize`. */
export const SHOP_UPSTREAMS = { 'db.test': join(SHOP, 'upstream'), 'kafka.test': join(SHOP, 'upstream') };

export async function createConnections(sandbox: Materialize) {
  await sandbox.query(
    "CREATE CONNECTION pg_connection TO POSTGRES (HOST 'db.test', USER 'postgres', DATABASE 'postgres')",
  );
  await sandbox.query(
    "CREATE CONNECTION kafka TO KAFKA (BROKER 'kafka.test:9092', SECURITY PROTOCOL 'PLAINTEXT')",
  );
}

interface Finished {
  code: number;
  stdout: string;
  /** Both streams. */
  output: string;
}

function execute(program: string, args: string[], cwd: string, env: object) {
  return new Promise<Finished>((resolve) => {
    execFile(
      program,
      args,
      { cwd, env: { ...process.env, ...QUIET_ENV, FORCE_COLOR: '0', ...env } },
      (error, stdout, stderr) =>
        resolve({ code: error ? Number(error.code ?? -1) : 0, stdout, output: stderr + stdout }),
    );
  });
}

const DDL = /^\s*(CREATE|ALTER|DROP|GRANT|REVOKE|COMMENT|INSERT|DELETE|UPDATE)\b/i;

let count = 0;

interface Options {
  /** Without one, the profile names no server. */
  sandbox?: Materialize;
  copyOf?: string;
  schema?: string;
  profile?: string;
}

/** A dbt project in a folder of its own, which builds into a schema of its own. */
export function dbtProject(
  files: Record<string, string | Buffer>,
  { sandbox, copyOf, profile = 'shop', schema = `s${++count}` }: Options = {},
) {
  const server = sandbox ? `host: 127.0.0.1, port: ${sandbox.port}, user: materialize, password: none, ` : '';
  const dir = tempFolder({ 'dbt_project.yml': 'name: shop\nprofile: shop\n' });
  if (copyOf) cpSync(copyOf, dir, { recursive: true });
  const output = (name: string) =>
    `{ type: materialize, ${server}database: materialize, schema: ${name}, cluster: quickstart }`;
  writeFiles(dir, {
    'profiles.yml': `${profile}:\n  target: dev\n  outputs:\n    dev: ${output(schema)}\n    other: ${output(`${schema}_other`)}\n`,
    ...files,
  });

  /** Also gives the statements that changed something meanwhile. */
  async function watched(program: string, args: string[], env = {}) {
    const before = sandbox?.statements().length;
    const finished = await execute(program, args, dir, env);
    return {
      ...finished,
      changes: (sandbox?.statements().slice(before) ?? []).filter((sql) => DDL.test(sql)),
    };
  }
  const succeeding = async (running: ReturnType<typeof watched>) => {
    const finished = await running;
    if (finished.code !== 0) throw new Error(`exit code ${finished.code}:\n${finished.output}`);
    return finished;
  };
  const attempt = (args: string[], env = {}) => watched(process.execPath, [CLI, ...args], env);
  const read = (path: string) => readFileSync(join(dir, path), 'utf8');
  const json = (path: string) => JSON.parse(read(path));

  return {
    dir,
    schema,
    read,
    json,
    attempt,
    /** These two fail the test unless the command succeeds. */
    headwater: (...args: string[]) => succeeding(attempt(args)),
    dbt: (...args: string[]) => succeeding(watched(toolPath('dbt'), args)),
    write: (changed: Record<string, string | Buffer>) => writeFiles(dir, changed),
    remove: (path: string) => rmSync(join(dir, path)),
    async plan(...args: string[]) {
      const { stdout, changes } = await succeeding(attempt(['plan', '--json', ...args]));
      expect(changes).toEqual([]);
      return JSON.parse(stdout) as {
        steps: { action: string; kind: string; name: string; sql: string[]; hazards: { type: string }[] }[];
        notes: { code: string; object: string; message: string }[];
        pending?: string[];
      };
    },
    /** The last run's status by node name. */
    statuses: () =>
      Object.fromEntries(
        json('target/run_results.json').results.map((result: { unique_id: string; status: string }) => [
          result.unique_id.split('.')[2],
          result.status,
        ]),
      ),
    /** The catalog ids of the schema's objects, by name. */
    async ids() {
      const rows = await sandbox!.query(
        'SELECT o.name, o.id FROM mz_objects o JOIN mz_schemas s ON s.id = o.schema_id WHERE s.name = $1',
        [schema],
      );
      return Object.fromEntries(rows.map(({ name, id }) => [name, id]));
    },
  };
}
