import { type Edit, editedPart, removal } from '../../core/emit';
import { type Export, lastPart } from '../../core/model';
import { type HclNode, itemsOf, nameOf, valueOf } from '../stack/hcl-tree';
import { indentOf, literalOf, spanOf, usesOf } from './hcl-editing';

/** What one `table` block says of its tables, restated for a resource. */
export interface Restated {
  readonly block?: HclNode;
  readonly tables: readonly Export[];
  /** Its lines, with their comments and without their indentation. */
  readonly lines: readonly string[];
  /** The attributes that those set. */
  readonly stated: readonly string[];
  /** A `dynamic` block becomes a resource with an instance for each table, under the table's name. */
  readonly forEach?: string;
}

/** Pairs each `table` block with the tables that it declares. Nothing if only Terraform could tell which is which. */
export function restate(
  blocks: readonly HclNode[],
  tables: readonly Export[],
  text: string,
  unwanted: readonly string[],
): Restated[] | undefined {
  const [dynamic, ...more] = blocks.filter((block) => nameOf(block) === 'dynamic');
  const plain = blocks
    .filter((block) => nameOf(block) === 'table')
    .map((block) => ({ block, tables: tables.filter((table) => agrees(block, table)) }));
  const rest = tables.filter((table) => !plain.some((one) => one.tables.includes(table)));
  const isOneEach =
    plain.every((one) => one.tables.length === 1) && plain.length + rest.length === tables.length;
  if (!isOneEach || more.length > 0 || (!dynamic && rest.length > 0)) return undefined;

  const restated = plain.map(({ block, tables: own }): Restated => {
    const name = valueOf(block, 'name') ? [] : [`name = ${valueOf(block, 'upstream_name')?.text ?? ''}`];
    return { block, tables: own, ...contentOf(block, name, text, unwanted) };
  });
  if (!dynamic) return restated;
  const repeated = restateDynamic(dynamic, rest, text, unwanted);
  return repeated && [...restated, repeated];
}

function agrees(block: HclNode, { name, reference }: Export): boolean {
  const values = {
    name: lastPart(name),
    schema_name: name[1],
    database_name: name[0],
    upstream_name: lastPart(reference),
    upstream_schema_name: reference.at(-2),
  };
  const isNamed = valueOf(block, 'name') !== undefined || values.name === values.upstream_name;
  return (
    isNamed && Object.entries(values).every(([key, value]) => (literalOf(block, key) ?? value) === value)
  );
}

function restateDynamic(
  block: HclNode,
  tables: readonly Export[],
  text: string,
  unwanted: readonly string[],
): Restated | undefined {
  const [content] = itemsOf(block, 'content');
  const collection = valueOf(block, 'for_each');
  if (!content || !collection || new Set(tables.map(({ name }) => lastPart(name))).size < tables.length)
    return undefined;
  const iterator = valueOf(block, 'iterator')?.text ?? 'table';
  const isPair = usesOf(iterator, content).some(({ name }) => name === 'key');
  const renamed = (node: HclNode, spell: (name: string) => string): Edit[] =>
    usesOf(iterator, node).map((use) => ({ ...use, text: spell(use.name) }));
  const keys = ['name', 'upstream_name']
    .flatMap((attribute) => valueOf(content, attribute) ?? [])
    .map((value) => editedPart(text, spanOf(value), renamed(value, String)));
  const key = keys.length > 1 ? `coalesce(${keys.join(', ')})` : keys.join('');
  const [bound, element] = isPair ? ['key, value', '{ key = key, value = value }'] : ['value', 'value'];
  return {
    block,
    tables,
    forEach: `{ for ${bound} in ${collection.text} : ${key} => ${element} }`,
    ...contentOf(content, ['name = each.key'], text, [...unwanted, 'name'], (item) =>
      renamed(item, (name) => (isPair ? `each.value.${name}` : 'each.value')),
    ),
  };
}

function contentOf(
  block: HclNode,
  first: readonly string[],
  text: string,
  unwanted: readonly string[],
  editsOf: (item: HclNode) => Edit[] = () => [],
): Pick<Restated, 'lines' | 'stated'> {
  const items = itemsOf(block);
  const edits = items.flatMap((item) =>
    unwanted.includes(nameOf(item)) ? removal(spanOf(item)) : editsOf(item),
  );
  const start = block.children.find(({ type }) => type === 'block_start')?.endIndex ?? 0;
  const indent = items[0] ? indentOf(items[0], text) : '';
  const lines = editedPart(text, { start, end: block.endIndex - 1 }, edits)
    .trim()
    .split('\n');
  return {
    lines: [...first, ...lines.map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line))],
    stated: ['name', ...items.map(nameOf)],
  };
}
