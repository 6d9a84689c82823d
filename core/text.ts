import { isUtf8 } from 'node:buffer';
import { decode } from 'whatwg-encoding';
import { HeadwaterError } from './errors';

/**
 * The text of a user's file: UTF-8, or UTF-16 where a byte order mark says so. Any byte is a letter in some other
 * encoding, so nothing is guessed, and what does not decode is an error. `file` is its name in the message.
 */
export function decodeText(bytes: Buffer, file: string): string {
  const text = decode(bytes, 'UTF-8');
  const refusal = (offset: number, reason: string): HeadwaterError => {
    const lines = text.slice(0, offset).split(/\r\n?|\n/);
    const column = (lines.at(-1)?.length ?? 0) + 1;
    return new HeadwaterError(`${file}:${lines.length}:${column}: ${reason}. Save the file as UTF-8.`);
  };
  const [undecoded, nul] = [text.indexOf('\ufffd'), text.indexOf('\0')];
  if (undecoded >= 0 && !isUtf8(bytes)) throw refusal(undecoded, 'this character is not valid UTF-8');
  if (nul >= 0)
    throw refusal(nul, 'this is not a text file: it holds a NUL, as UTF-16 without a byte order mark does');
  return text;
}
