import { readFileSync } from 'node:fs';
import type { ConnectionOptions } from 'node:tls';
import { HeadwaterError, messageOf } from '../errors';
import type { Ssl } from './target';

/** The ways to try, in order. `false` is without TLS. */
export function tlsAttempts(ssl: Ssl): (ConnectionOptions | false)[] {
  if (ssl.mode === 'disable') return [false];
  const files = {
    ca: ssl.rootCert === 'system' ? undefined : readPem('sslrootcert', ssl.rootCert),
    cert: readPem('sslcert', ssl.cert),
    key: readPem('sslkey', ssl.key),
  };
  if (ssl.mode === 'verify-full') return [{ ...files, rejectUnauthorized: true }];
  // As in libpq, naming a root certificate makes `require` check the chain.
  if (ssl.mode === 'verify-ca' || (ssl.mode === 'require' && ssl.rootCert !== undefined)) {
    return [{ ...files, rejectUnauthorized: true, checkServerIdentity: () => undefined }];
  }
  const unverified = { ...files, rejectUnauthorized: false };
  return ssl.mode === 'require' ? [unverified] : [unverified, false];
}

function readPem(setting: string, path: string | undefined): Buffer | undefined {
  try {
    return path === undefined ? undefined : readFileSync(path);
  } catch (error) {
    throw new HeadwaterError(
      `The file that ${setting} names cannot be read (${messageOf(error)}). Check its path.`,
    );
  }
}
