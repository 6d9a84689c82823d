/** HCL that is written as it stands, such as a reference. */
export class Expression {
  constructor(readonly text: string) {}
}

export interface HclBlock {
  /** Its type and its quoted labels. */
  readonly header: string;
  readonly body: readonly HclItem[];
}

/** An attribute, a nested block, or a whole line such as a comment. */
export type HclItem = readonly [name: string, value: unknown] | HclBlock | string;

const ESCAPES: Readonly<Record<string, string>> = {
  '"': '\\"',
  '\\': '\\\\',
  '\n': '\\n',
  '\r': '\\r',
  '\t': '\\t',
};

const MAX_LIST_WIDTH = 80;

/** Text for a template, in which it starts no interpolation and no directive. */
export function templateText(text: string): string {
  return text.replace(/([$%])\{/g, '$1$1{');
}

/** Text for the inside of a quoted string. */
export function quotedText(text: string): string {
  // After `$` or `%`, the scanner would take an escape for the end of the string.
  return templateText(text).replace(
    /[$%](?=["\\\p{Cc}\p{Zl}\p{Zp}])|["\\\p{Cc}\p{Zl}\p{Zp}\ufeff]/gu,
    (mark) => ESCAPES[mark] ?? `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function hclValue(value: unknown): string {
  if (value instanceof Expression) return value.text;
  if (typeof value === 'string') return `"${quotedText(value)}"`;
  if (typeof value !== 'object' || value === null) return String(value);
  if (!Array.isArray(value)) {
    const entries = Object.entries(value).map(([key, entry]): HclItem => [hclValue(key), entry]);
    return `{\n${indented(printBody(entries))}\n}`;
  }
  const items = value.map(hclValue);
  const flat = `[${items.join(', ')}]`;
  return flat.length <= MAX_LIST_WIDTH ? flat : `[\n${indented(items.map((one) => `${one},`).join('\n'))}\n]`;
}

export function printBlock({ header, body }: HclBlock): string {
  return body.length === 0 ? `${header} {}` : `${header} {\n${indented(printBody(body))}\n}`;
}

/** As `terraform fmt` lays it out: single lines in a run have their signs aligned, and the rest stands apart. */
export function printBody(body: readonly HclItem[]): string {
  const paragraphs: (string | [string, string][])[] = [];
  for (const entry of body) {
    if (typeof entry === 'string' || 'header' in entry) {
      paragraphs.push(typeof entry === 'string' ? entry : printBlock(entry));
      continue;
    }
    const [name, text] = [entry[0], hclValue(entry[1])];
    const run = paragraphs.at(-1);
    if (text.includes('\n')) paragraphs.push(`${name} = ${text}`);
    else if (Array.isArray(run)) run.push([name, text]);
    else paragraphs.push([[name, text]]);
  }
  return paragraphs.map((one) => (typeof one === 'string' ? one : aligned(one))).join('\n\n');
}

function aligned(run: readonly (readonly [string, string])[]): string {
  const width = Math.max(...run.map(([name]) => name.length));
  return run.map(([name, text]) => `${name.padEnd(width)} = ${text}`).join('\n');
}

export function indented(text: string): string {
  return text.replace(/(^|\n)(?=[^\n])/g, '$1  ');
}
