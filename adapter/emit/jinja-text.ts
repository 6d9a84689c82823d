/** Line breaks that a reader of files or of YAML would unify, and what else cannot be seen. */
const INVISIBLE = /[^\P{Cc}\n\t]|[\p{Zl}\p{Zp}\ufeff]/u;

const ESCAPES: Readonly<Record<string, string>> = { '\n': '\\n', '\r': '\\r', '\t': '\\t', '\\': '\\\\' };

/** A value as Jinja spells it. */
export function jinjaValue(value: unknown): string {
  if (typeof value === 'string') return jinjaString(value);
  if (value === null || value === undefined) return 'none';
  if (Array.isArray(value)) return `[${value.map(jinjaValue).join(', ')}]`;
  if (typeof value !== 'object') return JSON.stringify(value);
  const entries = Object.entries(value).filter(([, entry]) => entry !== undefined);
  return `{${entries.map(([key, entry]) => `${jinjaString(key)}: ${jinjaValue(entry)}`).join(', ')}}`;
}

function jinjaString(text: string): string {
  const quote = text.includes("'") && !text.includes('"') ? '"' : "'";
  const escaped = text
    .replace(/[\\\p{Cc}\p{Zl}\p{Zp}\ufeff]/gu, (mark) => ESCAPES[mark] ?? unicodeEscape(mark))
    .replaceAll(quote, `\\${quote}`);
  // dbt looks for blocks before it reads strings.
  return quote + escaped.replace(/\{(?=[%#])/g, unicodeEscape) + quote;
}

function unicodeEscape(mark: string): string {
  return `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

const SPECIAL = new RegExp(`(?:\\{[{%#]|\\{(?=${INVISIBLE.source})|${INVISIBLE.source})[{%#]*`, 'gu');

/** A template that renders as `text`. */
export function asTemplate(text: string): string {
  const escaped = text.replace(SPECIAL, (special) => `{{ ${jinjaString(special)} }}`);
  // Jinja drops a template's last line break, and dbt takes any text with one of these marks for a template.
  return /[#}%]\}/.test(escaped) ? escaped.replace(/\{?\n$/, (end) => `{{ ${jinjaString(end)} }}`) : escaped;
}

/** `{{ config(…) }}`, from keys and their values in Jinja. */
export function configCall(settings: readonly (readonly [string, string])[]): string {
  const all = settings.map(([key, value]) => `${key}=${value}`);
  const flat = `{{ config(${all.join(', ')}) }}`;
  return flat.length <= 110 ? flat : `{{ config(\n${all.map((one) => `    ${one}`).join(',\n')}\n) }}`;
}
