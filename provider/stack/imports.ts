import { applyEdits } from '../../core/emit/edits';
import { isPlain } from '../schema/values';
import { itemsOf, parseHcl, valueOf } from './hcl-tree';
import { isOurs } from './loaded-stack';

/**
 * A file of configuration less its `import` blocks for this provider, or nothing if it has none. Terraform would
 * fetch those from the provider block's server, and `ignore_changes` would then hide what the file says.
 */
export async function withoutOurImports(file: string, text: string): Promise<string | undefined> {
  if (file.endsWith('.json')) return text.includes('"import"') ? fromJson(text) : undefined;
  if (!/\bimport\s*\{/.test(text)) return undefined;
  const ours = itemsOf(await parseHcl(text), 'import').filter((block) =>
    isOurAddress(valueOf(block, 'to')?.text),
  );
  // Terraform's messages name lines, so those stay.
  const blanks = ours.map((block) => ({
    start: block.startIndex,
    end: block.endIndex,
    text: block.text.replace(/[^\n]+/g, ''),
  }));
  return ours.length > 0 ? applyEdits(text, blanks) : undefined;
}

function fromJson(text: string): string | undefined {
  try {
    const root: unknown = JSON.parse(text);
    if (!isPlain(root) || !('import' in root)) return undefined;
    const others = [root.import].flat().filter((block) => !isPlain(block) || !isOurAddress(block.to));
    return JSON.stringify({ ...root, import: others });
  } catch {
    // Terraform says where the mistake is.
    return undefined;
  }
}

function isOurAddress(address: unknown): boolean {
  return typeof address === 'string' && address.split('.').slice(0, -1).some(isOurs);
}
