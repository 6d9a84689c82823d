import type { ItemName } from '../ast/parts';
import type { Phrase } from '../ast/phrase';
import { quoteString } from '../quote';

/** A part that may be absent. */
export type Part = Phrase | undefined | false;

export const SPACE: Phrase = { type: 'break', flat: ' ' };
const TIGHT: Phrase = { type: 'break', flat: '' };

export function group(content: Phrase): Phrase {
  return { type: 'group', content };
}

export function indent(content: Phrase): Phrase {
  return { type: 'indent', content };
}

export function oneLine(content: Phrase): Phrase {
  return { type: 'one-line', content };
}

export function join(parts: readonly Part[], separator: Phrase): Phrase[] {
  const joined: Phrase[] = [];
  for (const part of parts) {
    if (part === undefined || part === false) continue;
    if (joined.length > 0) joined.push(separator);
    joined.push(part);
  }
  return joined;
}

/** Parts that never break apart. */
export function words(...parts: readonly Part[]): Phrase {
  return join(parts, ' ');
}

/** Parts on one line, or each on its own. */
export function stack(...parts: readonly Part[]): Phrase {
  return group(join(parts, SPACE));
}

/** Like `stack`, with every part after the first indented. */
export function hang(...parts: readonly Part[]): Phrase {
  return group(indent(join(parts, SPACE)));
}

export function commas(items: readonly Phrase[]): Phrase {
  return group(join(items, [',', SPACE]));
}

export function bracket(open: Phrase, content: Phrase, close: Phrase, padding = TIGHT): Phrase {
  return group([open, indent([padding, content]), padding, close]);
}

export function tuple(items: readonly Phrase[], title: Phrase = ''): Phrase {
  return bracket([title, '('], commas(items), ')');
}

export function optionalTuple(items: readonly Phrase[], title: Phrase = ''): Phrase | undefined {
  return items.length > 0 ? tuple(items, title) : undefined;
}

/** `TITLE content`, or nothing without content. */
export function clause(title: Phrase, content: Part): Phrase | undefined {
  return content === undefined || content === false ? undefined : hang(title, content);
}

export function ident(name: string): Phrase {
  return { type: 'identifier', name };
}

export function dotted(parts: readonly string[], id?: string): Phrase {
  return { type: 'name', parts, id };
}

export function text(value: string): Phrase {
  return { type: 'literal', sql: quoteString(value) };
}

export function item({ parts, id }: ItemName): Phrase {
  return dotted(parts, id);
}

export function identifiers(names: readonly string[], title: Phrase = ''): Phrase | undefined {
  return optionalTuple(names.map(ident), title);
}
