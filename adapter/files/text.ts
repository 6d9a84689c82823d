import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { HeadwaterError, messageOf } from '../../core/errors';
import { formatPlace } from '../jinja';
import type { Place } from '../jinja';

const MAX_MEGABYTES = 64;

export function errorAt(place: Place, reason: string): HeadwaterError {
  return new HeadwaterError(`${formatPlace(place)}: ${reason}`);
}

/** A file's text, without a byte order mark and with `\n` for every line break. `file` is its name in messages. */
export function readText(path: string, file: string): string {
  const text = decode(readBytes(path, file), file).replace(/^\ufeff+/, '');
  const unified = text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
  const nul = unified.indexOf('\0');
  if (nul >= 0)
    throw errorAt(
      placeIn(unified, nul, file),
      'this is not a text file: it holds a NUL. Save it as UTF-8 text.',
    );
  return unified;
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

function decode(bytes: Buffer, file: string): string {
  const encoding = utf16Order(bytes);
  if (!encoding && isUtf8(bytes)) return bytes.toString();
  const text = new TextDecoder(encoding).decode(bytes);
  const bad = text.indexOf('\ufffd');
  if (bad < 0) return text;
  // Any byte is a letter in some old encoding, so a guess would be a silent misreading.
  throw errorAt(
    placeIn(text, bad, file),
    `this character is not valid ${encoding ? 'UTF-16' : 'UTF-8'}. Save the file as UTF-8.`,
  );
}

/** By the byte order mark, or else by the zero bytes of the first two characters. */
function utf16Order([a, b, c, d]: Buffer): 'utf-16le' | 'utf-16be' | undefined {
  if ((a === 0xff && b === 0xfe) || (a && b === 0 && c && d === 0)) return 'utf-16le';
  return (a === 0xfe && b === 0xff) || (a === 0 && b && c === 0 && d) ? 'utf-16be' : undefined;
}

function placeIn(text: string, offset: number, file: string): Place {
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  return { file, line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
}
