import { readFileSync, statSync } from 'node:fs';
import { HeadwaterError, messageOf } from '../../core/errors';
import { decodeText } from '../../core/text';
import { formatPlace } from '../jinja';
import type { Place } from '../jinja';

const MAX_MEGABYTES = 64;

export function errorAt(place: Place, reason: string): HeadwaterError {
  return new HeadwaterError(`${formatPlace(place)}: ${reason}`);
}

/** A file's text, without a byte order mark and with `\n` for every line break. `file` is its name in messages. */
export function readText(path: string, file: string): string {
  const text = decodeText(readBytes(path, file), file).replace(/^\ufeff+/, '');
  return text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
}

function readBytes(path: string, file: string): Buffer {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new Error('it is not a regular file');
    if (stats.size > MAX_MEGABYTES * 2 ** 20)
      throw new Error(`it is larger than the limit of ${MAX_MEGABYTES} MB`);
    return readFileSync(path);
  } catch (error) {
    const reason =
      (error as NodeJS.ErrnoException).code === 'ENOENT' ? 'there is no such file' : messageOf(error);
    throw new HeadwaterError(`${file}: cannot be read: ${reason}`, { cause: error });
  }
}
