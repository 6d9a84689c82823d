import { sortedBy } from '../../core/collections';
import {
  type Attribute,
  type AttributeType,
  type Block,
  type Description,
  type NestedBlock,
  RESOURCES,
  providerBlock,
} from '.';
import { DATA_SOURCES } from './listings';
import { constructName, propName } from './prop-names';

const NOTICE = '<!-- Generated from provider/schema by `npm run docs`. -->';

const code = (text: string | number | boolean): string => `\`${String(text)}\``;

const row = (...cells: string[]): string =>
  `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;

const table = (head: readonly string[], rows: readonly string[][]): string =>
  [head, head.map(() => '---'), ...rows].map((cells) => row(...cells)).join('\n');

const shortName = ({ type }: Description): string => type.replace(/^materialize_/, '');

/** The files of docs/reference, by path. */
export function referencePages(): Map<string, string> {
  const resources = sortedBy(RESOURCES, ({ type }) => type);
  const dataSources = sortedBy(DATA_SOURCES, ({ type }) => type);
  const link = (folder: string, one: Description): string =>
    `[${code(one.type)}](${folder}/${shortName(one)}.md)`;
  const index = [
    '# Reference',
    'Types and attributes are those of the official provider, MaterializeInc/materialize. A † marks what it lacks.',
    'A _reference_ is a block with `name`, `schema_name` (default `public`) and `database_name` (default `MZ_DATABASE`, or ' +
      '`materialize`). Its prop takes a construct, or a name as in SQL. See [cdktf](../cdktf.md) for the other short forms.',
    'The [provider block](provider.md) says where Materialize is.',
    '## Resources',
    table(
      ['Type', 'Construct', 'What it is'],
      resources.map((one) => [link('resources', one), code(constructName(one.type)), one.summary]),
    ),
    '## Data sources',
    table(
      ['Type', 'What it gives'],
      dataSources.map((one) => [link('data-sources', one), one.summary]),
    ),
  ];
  const pages: [string, string[]][] = [
    ['README.md', index],
    ['provider.md', page(providerBlock, 'MaterializeProvider')],
    ...resources.map((one): [string, string[]] => [
      `resources/${shortName(one)}.md`,
      page(one, constructName(one.type)),
    ]),
    ...dataSources.map((one): [string, string[]] => [`data-sources/${shortName(one)}.md`, page(one)]),
  ];
  return new Map(pages.map(([path, parts]) => [path, `${[NOTICE, ...parts].join('\n\n')}\n`]));
}

function page({ type, summary, block }: Description, construct?: string): string[] {
  const intro = construct === undefined ? [summary] : [summary, `Construct: ${code(construct)}.`];
  return [`# ${type}`, ...intro, ...sections(block, [], construct !== undefined, new Map())];
}

/** A block's table, and a section for each block in it. Blocks that are alike share the first one's section. */
function sections(
  block: Block,
  path: readonly string[],
  hasProps: boolean,
  seen: Map<string, string>,
): string[] {
  const nested: string[] = [];
  const blockRows = Object.entries(block.blocks).map(([name, inner]) => {
    const [title, content] = [[...path, name].join('.'), JSON.stringify([inner.attributes, inner.blocks])];
    if (!inner.reference && !seen.has(content)) {
      seen.set(content, title);
      nested.push(`## ${title}`, ...sections(inner, [...path, name], hasProps, seen));
    }
    return {
      name,
      entry: inner,
      type: blockType(inner, seen.get(content)),
      use: inner.minItems > 0 ? 'required' : 'optional',
    };
  });
  const attributeRows = Object.entries(block.attributes).map(([name, entry]) => ({
    name,
    entry,
    type: typeName(entry.type),
    use: useOf(entry),
  }));
  const rank = (use: string): string =>
    use.startsWith('required') ? '0' : use.startsWith('read-only') ? '2' : '1';
  const rows = sortedBy([...attributeRows, ...blockRows], ({ use }) => rank(use)).map(
    ({ name, entry, type, use }) => [
      code(name) + (entry.extra ? ' †' : ''),
      ...(hasProps ? [use.startsWith('read-only') || !hasProp(name) ? '' : code(propName(block, name))] : []),
      type,
      use,
      'choices' in entry && entry.choices
        ? `${entry.description} One of ${entry.choices.map(code).join(', ')}.`
        : entry.description,
    ],
  );
  return [table(['Attribute', ...(hasProps ? ['Prop'] : []), 'Type', 'Use', 'Meaning'], rows), ...nested];
}

/** Constructs set these themselves. */
const hasProp = (name: string): boolean => !/^(no_tables|project_dir|declared_)/.test(name);

function blockType({ reference, single }: NestedBlock, section = ''): string {
  return reference ? 'reference' : `[${single ? 'block' : 'blocks'}](#${section.replaceAll('.', '')})`;
}

function typeName(type: AttributeType): string {
  if (typeof type === 'string') return type;
  if (type[0] !== 'object') return `${type[0]} of ${typeName(type[1])}`;
  const fields = Object.entries(type[1]).map(
    ([name, inner]) => code(name) + (inner === 'string' ? '' : ` (${typeName(inner)})`),
  );
  return `{${fields.join(', ')}}`;
}

function useOf({ required, optional, default: fallback, env, sensitive, writeOnly }: Attribute): string {
  const defaults = [env, fallback].filter((value) => value !== undefined).map(code);
  const need = required
    ? 'required'
    : !optional
      ? 'read-only'
      : defaults.length > 0
        ? `default ${defaults.join(', or ')}`
        : 'optional';
  return [need, ...(writeOnly ? ['write-only'] : sensitive ? ['sensitive'] : [])].join(', ');
}
