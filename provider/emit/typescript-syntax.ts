import { indented } from './hcl-syntax';

/** TypeScript that is written as it stands, such as a variable. */
export class Code {
  constructor(readonly text: string) {}
}

const WIDTH = 110;

const ESCAPES: Readonly<Record<string, string>> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

const INVISIBLE = /[\p{Cc}\p{Zl}\p{Zp}\ufeff]/gu;

function escapeInvisible(text: string): string {
  return text.replace(
    INVISIBLE,
    (mark) => ESCAPES[mark] ?? `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function stringLiteral(text: string): string {
  const quote = text.includes("'") && !text.includes('"') ? '"' : "'";
  return quote + escapeInvisible(text.replaceAll('\\', '\\\\').replaceAll(quote, `\\${quote}`)) + quote;
}

/** Text for the inside of a template literal. */
export function templateLiteralText(text: string, keepsLines: boolean): string {
  const escaped = text.replace(/[\\`]|\$(?=\{)/g, '\\$&');
  return keepsLines ? escaped.split('\n').map(escapeInvisible).join('\n') : escapeInvisible(escaped);
}

/** On one line if that takes no more than `room`. */
export function typescriptValue(value: unknown, room = WIDTH): string {
  if (value instanceof Code) return value.text;
  if (typeof value === 'string') return stringLiteral(value);
  if (typeof value === 'bigint') return `${value.toString()}n`;
  if (typeof value !== 'object' || value === null) return String(value);
  const isList = Array.isArray(value);
  const items = Object.entries(value).map(([key, entry]: [string, unknown]) => {
    const text = typescriptValue(entry, WIDTH - 10 - key.length);
    if (isList || (entry instanceof Code && text === key)) return text;
    return `${/^[a-z]\w*$/i.test(key) ? key : stringLiteral(key)}: ${text}`;
  });
  const flat = isList ? `[${items.join(', ')}]` : `{ ${items.join(', ')} }`;
  if (flat.length <= room && !flat.includes('\n')) return flat;
  const lines = indented(items.map((one) => `${one},`).join('\n'));
  return isList ? `[\n${lines}\n]` : `{\n${lines}\n}`;
}

export function construction(start: string, className: string, id: string, props: object): string {
  const head = `${start}new ${className}(stack, ${stringLiteral(id)}`;
  if (Object.keys(props).length === 0) return `${head});`;
  return `${head}, ${typescriptValue(props, WIDTH - head.length - 4)});`;
}

export function importOf(classes: readonly string[]): string {
  const names = [...new Set(classes)].sort().map((name): [string, Code] => [name, new Code(name)]);
  return `import ${typescriptValue(Object.fromEntries(names), WIDTH - 26)} from 'headwater';`;
}

/** Every object has these, so the constructs library takes them for ids that are in use. */
export const INHERITED_KEYS = Object.getOwnPropertyNames(Object.prototype);

/** What a variable of the generated program cannot be called. */
export const RESERVED_WORDS = `
  arguments await break case catch class const continue debugger default delete do else enum eval export extends
  false finally for function if implements import in instanceof interface let new null package private protected
  public return static super switch this throw true try typeof undefined var void while with yield
  exports module require app stack importExisting`
  .trim()
  .split(/\s+/);
