import { TemplateError } from './errors';
import { Source } from './syntax/source';
import { parse } from './syntax/statements';
import type { Expression } from './syntax/tree';
import { compileTemplate } from './template';
import type { Value } from './values/value';

/** The number, text, list or dict that `text` spells, like Python's `literal_eval`; nothing if it spells none. */
export function parseLiteral(text: string): Value | undefined {
  const [template, origin] = [`{{ ${text} }}`, { file: 'literal' }];
  try {
    const [only, ...others] = parse(new Source(template, origin), []);
    if (only?.kind !== 'output' || others.length > 0 || !isLiteral(only.value)) return undefined;
    return compileTemplate(template, origin).evaluate(new Map());
  } catch (error) {
    if (error instanceof TemplateError) return undefined;
    throw error;
  }
}

function isLiteral(node: Expression): boolean {
  if (node.kind === 'list' || node.kind === 'tuple') return node.items.every(isLiteral);
  if (node.kind === 'dict') return node.entries.flat().every(isLiteral);
  return (node.kind === 'negative' || node.kind === 'positive' ? node.operand : node).kind === 'constant';
}
