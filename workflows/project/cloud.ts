import { z } from 'zod';
import { DEFAULT_PORT, type Target } from '../../core/client/target';
import { HeadwaterError, messageOf } from '../../core/errors';
import type { CloudAccount } from '../../provider/schema/cloud-account';

const TIMEOUT_SECONDS = 30;

const session = z.object({ accessToken: z.string() });

const claims = z.object({
  email: z.string().nullish(),
  metadata: z.object({ user: z.string().optional() }).nullish(),
  sub: z.string().optional(),
});

const regionList = z.object({ data: z.array(z.object({ id: z.string(), url: z.string() })) });

const regionDetails = z.object({
  regionInfo: z.object({ sqlAddress: z.string(), resolvable: z.boolean() }).nullish(),
});

/** Asks Materialize Cloud, as the official provider does, where the region is and whose the app password is. */
export async function findCloudServer(
  account: CloudAccount,
): Promise<Pick<Target, 'host' | 'port' | 'user'>> {
  const { accessToken } = await request(`${account.endpoint}/identity/resources/auth/v1/api-token`, session, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json' },
    body: JSON.stringify(credentialsOf(account.appPassword)),
  });
  const signedIn = { headers: { Authorization: `Bearer ${accessToken}` } };

  const { data: regions } = await request(`${account.cloudEndpoint}/api/cloud-regions`, regionList, signedIn);
  const region = regions.find(({ id }) => id === account.region);
  if (!region) {
    throw new HeadwaterError(
      `Materialize Cloud has no region ${account.region}. Set default_region to one of: ${regions.map(({ id }) => id).join(', ')}.`,
    );
  }
  const { regionInfo } = await request(`${region.url}/api/region`, regionDetails, signedIn);
  if (!regionInfo?.resolvable) {
    throw new HeadwaterError(
      `The region ${account.region} is not enabled for this account, or not ready yet. Enable it in the console, or set default_region to one that is.`,
    );
  }
  const [host = '', port] = regionInfo.sqlAddress.split(':');
  return { host, port: port === undefined ? DEFAULT_PORT : Number(port), user: userOf(accessToken) };
}

/** An app password is two UUIDs run together. */
function credentialsOf(appPassword: string): { clientId: string; secret: string } {
  const digits = appPassword.replace(/^mzp_/, '').replace(/[^0-9a-f]/gi, '');
  if (digits.length !== 64) {
    throw new HeadwaterError(
      `The app password has ${digits.length} hexadecimal digits after mzp_, and should have 64. Copy it again.`,
    );
  }
  const uuid = (text: string): string => text.replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
  return { clientId: uuid(digits.slice(0, 32)), secret: uuid(digits.slice(32)) };
}

/** A person's token has an email address, and a service's has the name of its role. */
function userOf(token: string): string {
  const payload = Buffer.from(token.split('.')[1] ?? '', 'base64url').toString();
  const { email, metadata, sub } = claims.safeParse(parseJson(payload)).data ?? {};
  const user = email ?? metadata?.user ?? sub;
  if (user) return user;
  throw new HeadwaterError('Materialize Cloud named no user for this app password. Set host and username.');
}

/** Errors never repeat a body, which may hold the password or the token. */
async function request<T>(url: string, shape: z.ZodType<T>, init: RequestInit): Promise<T> {
  const failure = (what: string): HeadwaterError =>
    new HeadwaterError(
      `The server's host could not be looked up in Materialize Cloud: ${url} ${what}.\nTo do without the lookup, set host and username.`,
    );
  const { status, text } = await fetch(url, {
    ...init,
    redirect: 'manual',
    signal: AbortSignal.timeout(TIMEOUT_SECONDS * 1000),
  })
    .then(async (response) => ({ status: response.status, text: await response.text() }))
    .catch((error: unknown) => {
      throw failure(`did not answer (${messageOf((error as Error).cause ?? error)})`);
    });
  if (status === 401 || status === 403)
    throw new HeadwaterError(
      'Materialize Cloud refused the app password. Check that it has not been deleted.',
    );
  if (status !== 200 && status !== 204) throw failure(`answered with status ${status}`);
  // A region that is not enabled has no details, and so no content.
  const { data } = shape.safeParse(status === 204 ? {} : parseJson(text));
  if (data === undefined) throw failure('gave an answer that headwater does not understand');
  return data;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
