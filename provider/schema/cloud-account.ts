import type { ProviderSettings } from './provider-block';

/** What the official provider assumes in Materialize Cloud when nothing names a region. */
export const DEFAULT_CLOUD_REGION = 'aws/us-east-1';

/** What it takes to look up a server in Materialize Cloud. */
export interface CloudAccount {
  readonly appPassword: string;
  readonly region: string;
  readonly endpoint: string;
  readonly cloudEndpoint: string;
}

/** Only an app password is ever sent to Cloud: a self-managed server's must not be, when a job loses its host. */
export function cloudAccountOf(settings: ProviderSettings): CloudAccount | undefined {
  const { host, sandbox, password } = settings;
  if (host || sandbox || !password?.startsWith('mzp_')) return undefined;
  return {
    appPassword: password,
    region: settings.default_region ?? DEFAULT_CLOUD_REGION,
    endpoint: settings.endpoint ?? 'https://admin.cloud.materialize.com',
    cloudEndpoint: settings.cloud_endpoint ?? 'https://api.cloud.materialize.com',
  };
}
