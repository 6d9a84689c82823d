import { createWriteStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { extract } from 'tar';
import { checkNotStopped, pause, stoppable } from '../../core/client/limits';
import { HeadwaterError, messageOf } from '../../core/errors';

const ATTEMPTS = 3;
const TIMEOUT_MS = 120_000;
const MAX_BYTES = 2 ** 30;

/** A request that failed. Its message leaves out the address, which may hold a token. */
export class DownloadError extends HeadwaterError {
  constructor(
    message: string,
    /** Absent if the server did not answer, or broke off. */
    readonly status?: number,
  ) {
    super(message);
  }
}

/** Gets `url` and reads the answer. It tries again where the fault may pass. */
export async function download<T>(url: string, read: (response: Response) => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await stoppable(async (stop) => {
        const timeout = AbortSignal.timeout(TIMEOUT_MS);
        const response = await request(url, stop ? AbortSignal.any([stop, timeout]) : timeout);
        if (response.ok) return read(response);
        throw new DownloadError(
          `the server answered ${response.status} ${response.statusText}`,
          response.status,
        );
      });
    } catch (error) {
      checkNotStopped();
      const { cause } = error as Error;
      const failure =
        error instanceof DownloadError
          ? error
          : new DownloadError(messageOf(cause ?? error).replaceAll(url, 'the address'));
      if (attempt === ATTEMPTS || (failure.status ?? 500) < 500) throw failure;
      await pause(250 * attempt);
    }
  }
}

/** `fetch` takes a user and a password only as a header. */
function request(address: string, signal: AbortSignal): Promise<Response> {
  const url = new URL(address);
  const login = decodeURIComponent(`${url.username}:${url.password}`);
  [url.username, url.password] = ['', ''];
  return fetch(url, {
    signal,
    headers: login === ':' ? {} : { authorization: `Basic ${Buffer.from(login).toString('base64')}` },
  });
}

/** Unpacks the one folder of the tarball at `url` into `folder`. Links are left out, since they could lead outside. */
export async function unpack(url: string, folder: string): Promise<void> {
  const file = `${folder}.tar`;
  let [received, unpacked] = [0, 0];
  const tooLarge = new DownloadError('it is larger than 1 GB', 200);
  await download(url, (response) =>
    pipeline(
      Readable.from(response.body ?? []),
      async function* (chunks: AsyncIterable<Uint8Array>) {
        for await (const chunk of chunks) {
          if ((received += chunk.length) > MAX_BYTES) throw tooLarge;
          yield chunk;
        }
      },
      createWriteStream(file),
    ),
  );
  await extract({
    file,
    cwd: folder,
    strip: 1,
    strict: true,
    preserveOwner: false,
    filter: (_path, entry) =>
      'type' in entry && /File|Directory/.test(entry.type) && (unpacked += entry.size) <= MAX_BYTES,
  }).catch((error: unknown) =>
    Promise.reject(new DownloadError(`it is not a sound tarball (${messageOf(error)})`, 200)),
  );
  await rm(file);
  if (unpacked > MAX_BYTES) throw tooLarge;
}
