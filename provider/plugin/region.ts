import { HeadwaterError } from '../../core/errors';
import type { ProviderSettings, Value } from '../schema';

/** What the official provider records for every resource once `host` is set, wherever that host is. */
const SELF_HOSTED = 'self-hosted';

/** What it assumes in Materialize Cloud when nothing names a region. */
const CLOUD_DEFAULT = 'aws/us-east-1';

const CLOUD_HOST = /\.([a-z0-9-]+)\.([a-z]+)\.materialize\.cloud$/;

export function regionOf({ default_region, host = '' }: ProviderSettings): string {
  const [, region, cloud] = CLOUD_HOST.exec(host) ?? [];
  if (!region || !cloud) return default_region ?? SELF_HOSTED;
  const actual = `${cloud}/${region}`;
  if (default_region === undefined || default_region === actual) return actual;
  throw new HeadwaterError(
    `default_region is ${default_region}, but host is in ${actual}.\nSet host to that region's, or remove default_region.`,
  );
}

/** One provider reaches one server. Looking there for another region's object would find it missing, or find a namesake. */
export function checkRegion(region: Value | undefined, providerRegion: string): void {
  if (typeof region !== 'string' || region === SELF_HOSTED || region === providerRegion) return;
  if (providerRegion === SELF_HOSTED && region === CLOUD_DEFAULT) return;
  throw new HeadwaterError(
    [
      `This resource is in the region ${region}, and its provider is in ${providerRegion}.`,
      "Declare one provider alias for each region, and set the resource's provider to this one:",
      '',
      '  provider "materialize" {',
      `    alias          = ${JSON.stringify(region.replace(/\W/g, '_'))}`,
      `    default_region = ${JSON.stringify(region)}`,
      `    host           = "<that region's host>"`,
      '  }',
    ].join('\n'),
  );
}
