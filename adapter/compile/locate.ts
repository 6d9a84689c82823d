import { diffWordsWithSpace } from 'diff';
import type { Place } from '../jinja';

/**
 * Where in a template the compiled SQL at `offset` was written. What a template holds as plain text is found
 * exactly. What Jinja printed is placed at the tag that printed it.
 */
export function locate(
  template: { readonly code: string; readonly place: Place },
  compiled: string,
  offset: number,
): Place {
  const { code, place } = template;
  let inCode = 0;
  let inCompiled = 0;
  let lastCommon = 0;
  for (const { value, added, removed } of diffWordsWithSpace(code, compiled, { timeout: 2000 }) ?? []) {
    if (!removed && inCompiled + value.length > offset) {
      inCode = added ? lastCommon : inCode + offset - inCompiled;
      break;
    }
    if (!added) inCode += value.length;
    if (!removed) inCompiled += value.length;
    if (!added && !removed) lastCommon = inCode;
  }
  const lines = code.slice(0, inCode).split('\n');
  const column = (lines.at(-1) ?? '').length + (lines.length === 1 ? place.column : 1);
  return { file: place.file, line: place.line + lines.length - 1, column };
}
