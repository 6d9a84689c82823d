import { HeadwaterError } from '../../core/errors';
import type { ProviderSettings, Value } from '../schema';
import { cloudAccountOf, DEFAULT_CLOUD_REGION } from '../schema/cloud-account';

/** What the official provider records for every resource once `host` is set, wherever that host is. */
const SELF_HOSTED = 'self-hosted';

const CLOUD_HOST = /\.([a-z0-9-]+)\.([a-z]+)\.materialize\.cloud$/;

export function regionOf(settings: ProviderSettings): string {
  const { default_region, host = '' } = settings;
  const [, region, cloud] = CLOUD_HOST.exec(host) ?? [];
  if (!region || !cloud) return default_region ?? cloudAccountOf(settings)?.region ?? SELF_HOSTED;
  const actual = `${cloud}/${region}`;
  if (default_region === undefined || default_region === actual) return actual;
  throw new HeadwaterError(
    `default_region is ${default_region}, but host is in ${actual}.\nSet host to that region's, or remove default_region.`,
  );
}

/** One provider reaches one server. Looking there for another region's object would find it missing, or find a namesake. */
export function checkRegion(region: Value | undefined, providerRegion: string): void {
  if (typeof region !== 'string' || region === SELF_HOSTED || region === providerRegion) return;
  if (providerRegion === SELF_HOSTED && region === DEFAULT_CLOUD_REGION) return;
  throw new HeadwaterError(
    [
      `This resource is in the region ${region}, and its provider is in ${providerRegion}.`,
      "Declare one provider alias for each region, and set the resource's provider to this one:",
      '',
      '  provider "materialize" {',
      `    alias          = ${JSON.stringify(region.replace(/\W/g, '_'))}`,
      `    default_region = ${JSON.stringify(region)}`,
      `    host           = "<that region's host>" # not needed with an app password`,
      '  }',
    ].join('\n'),
  );
}
