import { HeadwaterError } from '../../core/errors';

/** One command of a testdrive (`.td`) file. */
export type Command = Directive | Check;

interface Located {
  readonly line: number;
  /** The server versions that it applies to, as `mz_version_num()` gives them. */
  readonly versions?: { readonly min: number; readonly max: number };
}

/** `$ name key=value …`, and the lines under it. */
export interface Directive extends Located {
  readonly type: 'directive';
  readonly name: string;
  readonly args: Readonly<Record<string, string>>;
  readonly input: readonly string[];
}

/** A statement with its expected outcome. */
export interface Check extends Located {
  readonly type: 'check';
  readonly sql: string;
  readonly expected: Expectation;
}

export type Expectation =
  | {
      readonly type: 'rows';
      readonly columns?: readonly string[];
      readonly rows: readonly (readonly string[])[];
    }
  | { readonly type: 'hash'; readonly count: number; readonly md5: string }
  | {
      readonly type: 'error';
      readonly match: 'contains' | 'exact' | 'regex';
      readonly text: string;
      readonly detail?: string;
      readonly hint?: string;
    }
  | { readonly type: 'timeout' }
  | { readonly type: 'plan' };

export class ScriptError extends HeadwaterError {
  override name = 'ScriptError';

  constructor(line: number, problem: string) {
    super(`line ${line}: ${problem}`);
  }
}

interface Block {
  readonly line: number;
  head: string;
  readonly body: string[];
}

const ESCAPES: Readonly<Record<string, string>> = { n: '\n', t: '\t', r: '\r', 0: '\0' };

export function parseScript(text: string): Command[] {
  return blocks(text).map(command);
}

/** A command's line goes on for as long as the next is indented; the lines after that are its body. */
function blocks(text: string): Block[] {
  const found: Block[] = [];
  let continues = false;
  for (const [index, line] of text
    .replace(/^\uFEFF/, '')
    .split(/\r\n?|\n/)
    .entries()) {
    const block = found.at(-1);
    if (/^[$>!?]/.test(line)) {
      found.push({ line: index + 1, head: line, body: [] });
      continues = true;
    } else if (block && continues && line.startsWith('  ')) {
      block.head += (block.head.startsWith('$') ? ' ' : '\n') + line.slice(2);
    } else {
      continues = false;
      if (line.startsWith('#') || line.trim() === '') continue;
      if (!block) throw new ScriptError(index + 1, 'expected a command, which starts with $, >, ! or ?');
      block.body.push(line.replace(/^\\/, ''));
    }
  }
  return found;
}

function command({ line, head, body }: Block): Command {
  const [start = '', guard] = /^.(?:\[([^\]]*)\])?/.exec(head) ?? [];
  const rest = head.slice(start.length).trim();
  const located = { line, versions: guard === undefined ? undefined : versions(guard, line) };
  if (head.startsWith('$')) {
    const [name = '', ...pairs] = splitArguments(rest);
    const args = Object.fromEntries(
      pairs.map((pair) => [pair.replace(/=.*/s, ''), pair.replace(/^[^=]*=?/, '')]),
    );
    return { type: 'directive', ...located, name, args, input: body };
  }
  const expected = head.startsWith('?')
    ? PLAN
    : head.startsWith('!')
      ? failure(body, line)
      : result(body, line);
  return { type: 'check', ...located, sql: rest, expected };
}

const PLAN: Expectation = { type: 'plan' };

function versions(guard: string, line: number): Located['versions'] {
  const [matched, low, lowSign, sign = '', bound] =
    /^(?:(\d+)(<=?))?version(?:([<>]=?|=)(\d+))?$/.exec(guard) ?? [];
  if (!matched) throw new ScriptError(line, `expected a guard such as [version>=2600000], found [${guard}]`);
  const floor = low === undefined ? 0 : Number(low) + (lowSign === '<' ? 1 : 0);
  const edge = Number(bound) + (sign === '>' ? 1 : sign === '<' ? -1 : 0);
  return { min: /^[>=]/.test(sign) ? edge : floor, max: /^[<=]/.test(sign) ? edge : Infinity };
}

/** Spaces separate arguments, except inside quotes, braces or brackets. */
function splitArguments(text: string): string[] {
  const found: string[] = [];
  let [current, depth, quoted] = ['', 0, false];
  for (const character of `${text} `) {
    if (character === '"' && depth === 0) quoted = !quoted;
    else if (character === ' ' && depth === 0 && !quoted) {
      if (current) found.push(current);
      current = '';
    } else {
      if (!quoted) depth += '{['.includes(character) ? 1 : '}]'.includes(character) ? -1 : 0;
      current += character;
    }
  }
  return current ? [...found, current.trimEnd()] : found;
}

function splitRow(row: string, line: number): string[] {
  return [...row.matchAll(/([^\s"]*)"((?:[^"\\]|\\.)*)("?)|[^\s"]+/g)].map(
    ([bare, prefix, quoted, close]) => {
      if (quoted === undefined) return bare;
      if (!close) throw new ScriptError(line, `a quote is not closed in the expected row ${row}`);
      return `${prefix ?? ''}${quoted.replace(/\\(.)/g, (_, letter: string) => ESCAPES[letter] ?? letter)}`;
    },
  );
}

function result(body: readonly string[], line: number): Expectation {
  const [first = '', second = ''] = body;
  const [, count, md5] = /^(\d+) values hashing to (\S+)$/.exec(first) ?? [];
  if (md5 && body.length === 1) return { type: 'hash', count: Number(count), md5 };
  const rows = body.map((row) => splitRow(row, line));
  return /^-{3,}$/.test(second)
    ? { type: 'rows', columns: rows[0], rows: rows.slice(2) }
    : { type: 'rows', rows };
}

function failure([first = '', ...rest]: readonly string[], line: number): Expectation {
  if (first === 'timeout') return { type: 'timeout' };
  const match = (['contains', 'exact', 'regex'] as const).find((word) => first.startsWith(`${word}:`));
  if (!match)
    throw new ScriptError(line, 'expected contains:, exact:, regex: or timeout under the statement');
  const value = (text: string): string => text.slice(text.indexOf(':') + 1).trim();
  const [detail, hint] = ['detail:', 'hint:'].map(
    (label) => rest.filter((text) => text.startsWith(label)).map(value)[0],
  );
  return { type: 'error', match, text: value(first), detail, hint };
}
