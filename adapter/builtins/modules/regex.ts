import { Script, createContext } from 'node:vm';
import { messageOf } from '../../../core/errors';
import { fail, spend, spendOnText } from '../../jinja';

export const FLAGS = { IGNORECASE: 2, MULTILINE: 8, DOTALL: 16, UNICODE: 32, VERBOSE: 64, ASCII: 256 };
export const FLAG_LETTERS = {
  i: FLAGS.IGNORECASE,
  m: FLAGS.MULTILINE,
  s: FLAGS.DOTALL,
  u: FLAGS.UNICODE,
  x: FLAGS.VERBOSE,
  a: FLAGS.ASCII,
};

/** Where a pattern must match: anywhere, at the start, or over the whole text. */
export type Anchor = 'anywhere' | 'start' | 'whole';

const TIME_LIMIT_SECONDS = 2;
const END = '(?![^])';
const WORD = String.raw`\p{L}\p{N}_`;
const PIECE = /\\[^]|\[\^?\]?(?:\\[^]|[^\]\\])*\]|\(\?P=\w+\)|\(\?P<|\{\d*,\d*\}|\{\d+\}|[^]/g;

/** A pattern in Python's syntax, for JavaScript's engine. */
export function translate(pattern: string, givenFlags: number, anchor: Anchor): RegExp {
  const [inline = ''] = /^(?:\(\?[aimsux]+\))+/.exec(pattern) ?? [];
  const flags = Object.entries(FLAG_LETTERS).reduce(
    (all, [letter, flag]) => (inline.includes(letter) ? all | flag : all),
    givenFlags,
  );
  const word = flags & FLAGS.ASCII ? String.raw`\w` : WORD;
  const special = new Map(
    Object.entries({
      '\\A': '(?<![^])',
      '\\Z': END,
      '\\w': `[${word}]`,
      '\\W': `[^${word}]`,
      '\\b': `(?:(?<=[${word}])(?![${word}])|(?<![${word}])(?=[${word}]))`,
      '(?P<': '(?<',
      $: flags & FLAGS.MULTILINE ? '$' : `(?=\\n?${END})`,
    }),
  );
  const convert = (piece: string): string => {
    if (piece.startsWith('(?P=')) return `\\k<${piece.slice(4, -1)}>`;
    if (piece.startsWith('{,')) return `{0${piece.slice(1)}`;
    if (piece.length > 1 && piece.startsWith('[')) return convertClass(piece, word);
    return special.get(piece) ?? (/^[{}\]]$/.test(piece) ? `\\${piece}` : convertEscape(piece));
  };
  const written = pattern.slice(inline.length);
  const compact =
    flags & FLAGS.VERBOSE ? written.replace(/(\\[^]|\[(?:\\[^]|[^\]\\])*\])|\s+|#.*/g, '$1') : written;
  const source = compact.replace(PIECE, convert);
  const modes = (['i', 'm', 's'] as const).filter((letter) => flags & FLAG_LETTERS[letter]).join('');
  try {
    return new RegExp(
      anchor === 'whole' ? `(?:${source})${END}` : source,
      `dgu${modes}${anchor === 'anywhere' ? '' : 'y'}`,
    );
  } catch (error) {
    return fail(`'${pattern}' is not a regular expression: ${messageOf(error).split(': ').at(-1) ?? ''}`);
  }
}

function convertClass(piece: string, word: string): string {
  return piece
    .replace(/^(\[\^?)\]/, '$1\\]')
    .replace(/\\[^]/g, (escape) => (escape === '\\w' ? word : convertEscape(escape)));
}

/** Python lets any punctuation be escaped; JavaScript only what is special. */
function convertEscape(piece: string): string {
  return /^\\[^a-z\d]$/i.test(piece) ? `\\u{${piece.charCodeAt(1).toString(16)}}` : piece;
}

let guard: { script: Script; context: object } | undefined;

/** Up to `limit` matches. Only a timer can stop a pattern that backtracks without end, and only `vm` has one. */
export function findMatches(regex: RegExp, text: string, limit: number): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  const search = (): void => {
    for (const match of text.matchAll(regex)) {
      spend(1);
      if (matches.push(match) >= limit) return;
    }
  };
  spend(200);
  spendOnText(text.length);
  guard ??= { script: new Script('search()'), context: createContext() };
  try {
    guard.script.runInContext(Object.assign(guard.context, { search }), {
      timeout: TIME_LIMIT_SECONDS * 1000,
    });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    fail(
      `a regular expression ran for more than ${TIME_LIMIT_SECONDS} seconds. Look for a repetition inside a repetition.`,
    );
  }
  return matches;
}
