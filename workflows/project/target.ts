import { resolve } from 'node:path';
import {
  DEFAULT_PORT,
  describeTarget,
  parseSslMode,
  parseTargetUrl,
  type Target,
} from '../../core/client/target';
import { HeadwaterError } from '../../core/errors';
import { splitConsent } from '../../core/plan/checks/consent';
import { type CloudAccount, cloudAccountOf } from '../../provider/schema/cloud-account';
import { type ProviderSettings, stackTarget } from '../../provider/schema/provider-block';

/** What the command line says of the target. */
export interface TargetFlags {
  readonly url?: string;
  readonly sandbox?: boolean;
}

/** What a project says of its target: in its provider block and `MZ_*`, or in its profile. */
export interface TargetSettings {
  readonly projectDir: string;
  readonly target?: Target;
  /** In place of `target`: an account to look the server up in, and the rest of the target. */
  readonly cloud?: { readonly account: CloudAccount; readonly rest: Omit<Target, 'host' | 'port' | 'user'> };
  readonly sandbox?: boolean;
  readonly upstreams?: Readonly<Record<string, string>>;
  /** The project's standing consent. */
  readonly allow?: readonly string[];
}

export interface ChosenTarget {
  readonly target: Target;
  readonly isSandbox: boolean;
  /** The line that every command prints, to say which server it uses and why. */
  readonly announcement: string;
  /** The consent of the project and of `HEADWATER_ALLOW`. */
  readonly allow: readonly string[];
}

/** Flags win over the project, and the project over `HEADWATER_URL`. Nothing falls back to the sandbox. */
export async function chooseTarget(flags: TargetFlags, own: TargetSettings): Promise<ChosenTarget> {
  // A model run that a stack started goes where the stack goes.
  const stack = stackTarget();
  const settings = stack ? fromProviderBlock(stack) : own;
  const allow = [...(own.allow ?? []), ...(stack?.allow ?? []), ...splitConsent(process.env.HEADWATER_ALLOW)];
  const server = (target: Target, why: string): ChosenTarget => ({
    target,
    isSandbox: false,
    announcement: `Target: ${describeTarget(target)} (from ${why})`,
    allow,
  });

  if (flags.url !== undefined) return server(parseTargetUrl(flags.url), '--url');
  if (flags.sandbox === true || settings.sandbox === true) {
    const { sharedSandboxUrl } = await import('./shared-sandbox.js');
    const url = await sharedSandboxUrl(resolve(settings.projectDir), settings.upstreams ?? {});
    const target = { ...parseTargetUrl(url), options: own.target?.options ?? {} };
    return { target, isSandbox: true, announcement: `Target: the project's sandbox, at ${url}`, allow };
  }
  if (settings.target) return server(settings.target, stack ? 'the stack' : "the project's settings");
  if (process.env.HEADWATER_URL) return server(parseTargetUrl(process.env.HEADWATER_URL), 'HEADWATER_URL');
  if (settings.cloud) {
    const { account, rest } = settings.cloud;
    const { findCloudServer } = await import('./cloud.js');
    return server({ ...rest, ...(await findCloudServer(account)) }, `Materialize Cloud's ${account.region}`);
  }
  throw new HeadwaterError(
    'No server is named. Give --url postgres://…, a host in the project (or MZ_HOST), or HEADWATER_URL. ' +
      'For Materialize Cloud, an app password (mzp_…) in the provider block will do. To rehearse without a server, use the sandbox.',
  );
}

/** The defaults are those of the official provider. */
export function fromProviderBlock(block: ProviderSettings): TargetSettings {
  const {
    host,
    port = DEFAULT_PORT,
    username = 'materialize',
    password,
    database = 'materialize',
    options = {},
  } = block;
  const ssl = { mode: parseSslMode(block.sslmode ?? 'require'), rootCert: process.env.PGSSLROOTCERT };
  const account = cloudAccountOf(block);
  return {
    projectDir: block.project_dir ?? '.',
    target: host ? { host, port, user: username, password, database, ssl, options } : undefined,
    cloud: account && { account, rest: { password, database, ssl, options } },
    sandbox: block.sandbox,
    upstreams: block.sandbox_upstreams,
    allow: block.allow,
  };
}

export async function providerTarget(block: ProviderSettings): Promise<Target> {
  const { target, isSandbox } = await chooseTarget({}, fromProviderBlock(block));
  return isSandbox
    ? { ...target, database: block.database ?? target.database, options: block.options ?? {} }
    : target;
}
