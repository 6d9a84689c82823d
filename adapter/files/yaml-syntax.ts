import { LineCounter, parseDocument, visit } from 'yaml';
import type { Document, YAMLError } from 'yaml';
import type { Place } from '../jinja';
import { errorAt } from './text';

export interface YamlTree {
  readonly document: Document;
  readonly placeAt: (offset: number) => Place;
}

/** Deeper than any real file is indented. */
const MARGIN = ' '.repeat(120);
/** Characters that may be parsed again to take in lines that lack their indentation. */
const REPAIR_BUDGET = 3_000_000;

const HINTS: Partial<Record<YAMLError['code'], string>> = {
  TAB_AS_INDENT: 'YAML is indented with spaces, not tabs',
  MULTIPLE_DOCS: 'a second document starts here. Remove this line, or split the file.',
  BLOCK_AS_IMPLICIT_KEY:
    "this value holds ': ', or the next line is indented too far. Put text that holds ': ' in quotes.",
  RESOURCE_EXHAUSTION: 'the file nests too deeply',
};

/** As text copied from a web page has. YAML takes such a space for a letter, and so misses the indentation or the key. */
export const ODD_SPACE = /^(?:-|[\w+-]+:)?[\u00a0\u2000-\u200b\u3000]/;
export const ODD_SPACE_HINT = 'this line has a no-break or other special space. Use plain spaces.';
export const JINJA_HINT = 'a value that starts with {{ or {% must be in quotes';

/**
 * PyYAML lets quoted text and `[...]` run on over lines that are not indented, and projects rely on that.
 * Leading spaces mean nothing there, so such lines are indented, one at a time, until the text is standard YAML.
 */
export function parseYamlSyntax(original: string, file: string): YamlTree {
  const indentedLines = new Set<number>();
  let firstError: Error | undefined;
  for (let text = original; ;) {
    const lineCounter = new LineCounter();
    const document = parseDocument(text, {
      schema: 'failsafe',
      uniqueKeys: false,
      prettyErrors: false,
      lineCounter,
    });
    const placeAt = (offset: number): Place => {
      const { line, col } = lineCounter.linePos(offset);
      return { file, line, column: Math.max(1, col - (indentedLines.has(line) ? MARGIN.length : 0)) };
    };
    const error = document.errors.find(({ message }) => !message.startsWith('Comments must be separated'));
    if (!error) return { document, placeAt };
    const [offset] = error.pos;
    firstError ??= error.message.startsWith('Missing closing')
      ? errorAt(placeAt(startOfScalar(document, offset)), 'this quote is never closed')
      : errorAt(placeAt(offset), explain(error, text));
    const next = runsOn(error) ? nextLineStart(text, offset) : undefined;
    const line = next === undefined ? undefined : placeAt(next).line;
    if (line === undefined || indentedLines.has(line) || indentedLines.size * text.length > REPAIR_BUDGET)
      throw firstError;
    indentedLines.add(line);
    text = text.slice(0, next) + MARGIN + text.slice(next);
  }
}

function startOfScalar(document: Document, end: number): number {
  let start = end;
  visit(document, { Scalar: (_key, { range }) => void (start = range?.[1] === end ? range[0] : start) });
  return start;
}

function runsOn({ message }: YAMLError): boolean {
  return message.startsWith('Missing closing') || message.includes('sufficiently indented');
}

/** The start of the line that holds the first word from `offset` on. */
function nextLineStart(text: string, offset: number): number | undefined {
  const word = text.slice(offset).search(/\S/);
  return word < 0 ? undefined : text.lastIndexOf('\n', offset + word) + 1;
}

function explain({ code, message, pos: [offset] }: YAMLError, text: string): string {
  const line = text.slice(text.lastIndexOf('\n', offset - 1) + 1).split('\n', 1)[0] ?? '';
  if (/[:-]\s+\{[{%]/.test(line)) return JINJA_HINT;
  if (ODD_SPACE.test(line.replace(/^[ -]*/, ''))) return ODD_SPACE_HINT;
  if (line.startsWith('```')) return 'this line is a Markdown fence. Remove it.';
  return HINTS[code] ?? `this is not valid YAML: ${message}`;
}
