import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import { SSL_MODES } from '../../core/client/target';
import type { Target } from '../../core/client/target';
import { HeadwaterError } from '../../core/errors';
import { didYouMean } from '../../core/suggest';
import { readYaml } from '../files';
import type { Globals } from '../jinja';
import { errorAt } from '../problems';
import type { Config } from './config';
import { check, mapping, optional, renderYaml, scalarText, within } from './yaml-file';
import type { Located } from './yaml-file';

export interface ProfileChoice {
  readonly profilesDir?: string;
  readonly profile?: string;
  readonly target?: string;
}

/** One output of profiles.yml. */
export interface Profile {
  readonly file: string;
  readonly name: string;
  readonly targetName: string;
  readonly database: string;
  readonly schema: string;
  readonly cluster: string | undefined;
  /** Absent where the profile names no host. */
  readonly server: Target | undefined;
  readonly sandbox: boolean;
  /** For the sandbox: where each host that a connection names really is. */
  readonly upstreams: Readonly<Record<string, string>>;
  /** What templates see as `target`. It holds no password. */
  readonly visible: Config;
  readonly warnings: readonly string[];
}

const text = optional(scalarText, undefined);
const whole = optional(z.coerce.number({ error: 'expected a number' }).int().min(0), undefined);
const texts = optional(z.record(z.string(), scalarText), {});

const outputSchema = z.object({
  type: z.literal('materialize', {
    error: 'headwater runs on Materialize alone, so this must be materialize',
  }),
  host: text,
  port: whole,
  user: text,
  password: text,
  pass: text,
  database: text,
  dbname: text,
  schema: scalarText,
  cluster: text,
  threads: whole,
  role: text,
  search_path: text,
  sslmode: optional(z.enum(SSL_MODES), 'prefer' as const),
  sslrootcert: text,
  sslcert: text,
  sslkey: text,
  connect_timeout: whole,
  keepalives_idle: whole,
  retries: whole,
  application_name: text,
  options: texts,
  sandbox: optional(z.union([z.boolean(), z.stringbool()], { error: 'expected true or false' }), false),
  sandbox_upstreams: texts,
});

type Output = z.infer<typeof outputSchema>;

/** Only the chosen output is rendered, so the others may use variables that are not set. */
export function readProfile(
  projectDir: string,
  name: string,
  choice: ProfileChoice,
  globals: Globals,
): Profile {
  const file = findProfiles(projectDir, choice.profilesDir);
  const document = readYaml(file, file === join(projectDir, 'profiles.yml') ? 'profiles.yml' : file);
  const profile = pick(document, name, 'profile');
  const named = renderYaml(within(profile, ['target'], profile.value.target), globals);
  const targetName = choice.target ?? check(optional(scalarText, 'default'), named, 'target');
  const located = pick(within(profile, ['outputs'], profile.value.outputs), targetName, 'target');
  const output = check(outputSchema, renderYaml(located, globals));
  const database = output.database ?? output.dbname ?? 'materialize';
  const { password, pass, options, sandbox, sandbox_upstreams, ...visible } = output;
  if (sandbox && output.host !== undefined) {
    throw errorAt(located.placeOf(['sandbox']), 'this target has both a host and sandbox: true; keep one');
  }
  return {
    file,
    warnings: [...document.warnings, ...roleWarnings(output, located)],
    name,
    targetName,
    database,
    schema: output.schema,
    cluster: output.cluster,
    server: serverOf(output, database),
    sandbox,
    upstreams: sandbox_upstreams,
    visible: {
      ...{ host: null, port: null, user: null, cluster: null, search_path: null, application_name: 'dbt' },
      ...{ connect_timeout: 10, keepalives_idle: 0, retries: 1 },
      ...Object.fromEntries(Object.entries(visible).filter(([, value]) => value !== undefined)),
      options: Object.keys(options).length > 0 ? options : null,
      database,
      dbname: database,
      threads: output.threads ?? 1,
      name: targetName,
      target_name: targetName,
      profile_name: name,
    },
  };
}

/** dbt-materialize sends `SET ROLE`, which the server cannot even parse. */
function roleWarnings({ role, user = 'materialize' }: Output, located: Located): string[] {
  if (!role || role === user) return [];
  const reason = `role has no effect, since Materialize has no SET ROLE: all is done as '${user}'. Connect as '${role}', or remove the setting`;
  return [errorAt(located.placeOf(['role']), reason).message];
}

function findProfiles(projectDir: string, given: string | undefined): string {
  const dirs = given === undefined ? [projectDir, process.cwd(), join(homedir(), '.dbt')] : [resolve(given)];
  const found = dirs.map((dir) => join(dir, 'profiles.yml')).find((file) => existsSync(file));
  if (found !== undefined) return found;
  throw new HeadwaterError(
    `There is no profiles.yml in ${[...new Set(dirs)].join(' or ')}. Name its folder with --profiles-dir.`,
  );
}

function pick(parent: Located, key: string, what: string): Located<Record<string, unknown>> {
  const choices = check(mapping, parent, `${what}s`);
  const known = Object.keys(choices);
  if (!known.includes(key)) {
    throw errorAt(
      parent.placeOf([]),
      `there is no ${what} '${key}', only ${known.join(', ')}.${didYouMean(key, known)}`,
    );
  }
  return within(parent, [key], check(mapping, within(parent, [key], choices[key]), key));
}

function serverOf(output: Output, database: string): Target | undefined {
  const { host, search_path, application_name } = output;
  if (!host) return undefined;
  return {
    host,
    port: output.port ?? 6875,
    user: output.user ?? 'materialize',
    password: output.password ?? output.pass,
    database,
    ssl: { mode: output.sslmode, rootCert: output.sslrootcert, cert: output.sslcert, key: output.sslkey },
    options: {
      ...(search_path && { search_path }),
      ...(application_name && { application_name }),
      ...output.options,
    },
    connectTimeoutSeconds: output.connect_timeout,
    keepalivesIdleSeconds: output.keepalives_idle,
    connectRetries: output.retries,
  };
}
