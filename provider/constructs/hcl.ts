import { DefaultTokenResolver, StringConcat, Tokenization } from 'cdktf';
import type { Construct } from 'constructs';
import type { Block } from '../schema';
import { isPlain, mapValues, type Plain } from '../schema/values';

// For `cdktf synth --hcl`. cdktf's own printing of a string changes it: backslashes go unescaped, and one of several
// lines gains a line break. So values are printed here, from the JSON form, and handed to cdktf as finished text.

type Blocks = Pick<Block, 'blocks'>;

const NO_BLOCKS: Blocks = { blocks: {} };

/** Arguments that are references or keywords, and so have no quotes. */
const UNQUOTED = ['depends_on', 'provider', 'ignore_changes', 'replace_triggered_by', 'from', 'to'];

const META_BLOCKS = ['lifecycle', 'precondition', 'postcondition'];

const ESCAPES: Readonly<Record<string, string>> = { '"': '\\"', '\\': '\\\\', '\n': '\\n', '\r': '\\r' };

interface Fragment {
  readonly resource?: Record<string, Record<string, Plain>>;
  readonly data?: Record<string, Record<string, Plain>>;
  readonly provider?: Record<string, Plain[]>;
  readonly moved?: Plain[];
  readonly import?: Plain[];
}

/** What `toHclTerraform` gives, from what `toTerraform` gives. */
export function hclFragment(scope: Construct, json: object, schema = NO_BLOCKS): object {
  const resolver = new DefaultTokenResolver(new StringConcat());
  const fragment = Tokenization.resolve(json, { scope, resolver }) as Fragment;
  const byAddress = (types: Fragment['resource']): unknown =>
    types && mapValues(types, (named) => mapValues(named, (one) => body(one, schema)));
  return {
    ...fragment,
    resource: byAddress(fragment.resource),
    data: byAddress(fragment.data),
    provider: fragment.provider && mapValues(fragment.provider, (all) => all.map((one) => body(one, schema))),
    moved: fragment.moved?.map((one) => body(one, NO_BLOCKS)),
    import: fragment.import?.map((one) => body(one, NO_BLOCKS)),
  };
}

function body(attributes: Plain, schema: Blocks): Plain {
  return mapValues(attributes, (value, name) => {
    if (name === '//') return value;
    if (name === 'provisioner')
      return (value as Record<string, Plain>[]).map((one) => mapValues(one, (own) => body(own, NO_BLOCKS)));
    if (name === 'dynamic') {
      return mapValues(value as Record<string, Plain>, (repeated, block) => ({
        ...repeated,
        content: body(repeated.content as Plain, schema.blocks[block] ?? NO_BLOCKS),
      }));
    }
    const nested = META_BLOCKS.includes(name) ? NO_BLOCKS : schema.blocks[name];
    if (nested) {
      const blocks = [value].flat().filter(isPlain);
      return { isBlock: true, type: 'list', value: blocks.map((one) => body(one, nested)) };
    }
    // In a list, since cdktf would put quotes around a string that has `${`.
    return { type: 'reference', value: [expression(value, UNQUOTED.includes(name) ? reference : quoted)] };
  });
}

function expression(value: unknown, text: (template: string) => string): string {
  if (typeof value === 'string') return text(value);
  if (Array.isArray(value)) return `[${value.map((item) => expression(item, text)).join(', ')}]`;
  if (!isPlain(value)) return String(value);
  const entries = Object.entries(value).map(([key, item]) => `${quoted(key)} = ${expression(item, text)}`);
  return `{\n${entries.join('\n')}\n}`;
}

function reference(template: string): string {
  return template.replace(/^\$\{(.*)\}$/s, '$1');
}

/** A template of the JSON syntax as one of HCL: its text is escaped, and its expressions stay as they are. */
function quoted(template: string): string {
  const open: ('expression' | 'string')[] = [];
  const escaped = template.replace(/\$\$\{|%%\{|[$%]\{|[{}"\\\n\r]/g, (mark, at: number) => {
    const inside = open.at(-1);
    if (/^[$%]\{$/.test(mark) || (mark === '{' && inside === 'expression')) open.push('expression');
    else if (inside === undefined) return ESCAPES[mark] ?? mark;
    else if (mark === '"' && inside === 'expression') open.push('string');
    else if (mark === '}' ? inside === 'expression' : mark === '"' && !isEscaped(template, at)) open.pop();
    return mark;
  });
  return `"${escaped}"`;
}

function isEscaped(text: string, at: number): boolean {
  let start = at;
  while (text[start - 1] === '\\') start--;
  return (at - start) % 2 === 1;
}
