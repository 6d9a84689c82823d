import {
  type Edit,
  editedPart,
  insertion,
  type Labels,
  removal,
  type TableForm,
  Unrewritable,
} from '../../core/emit';
import { defaultProgressName, type Export, hasSingleOutput, lastPart, sameName } from '../../core/model';
import type { Span } from '../../core/sql';
import { DECODING } from '../schema/kinds/decoding';
import { TABLE_TYPES } from '../schema/lookup';
import { type HclNode, itemsOf, labelsOf, nameOf, valueOf } from '../stack/hcl-tree';
import { commentsIn, extentOf, realigned, replacement, spanOf, subjectOf, unitOf } from './hcl-editing';
import { Expression, hclValue } from './hcl-syntax';
import { type Restated, restate } from './rewrite-table-blocks';

/** A legacy source's resource, as a source and its tables. */
export interface RewrittenBlock {
  readonly text: string;
  /** The source's address from now on. */
  readonly address: string;
  /** The resource of each table, and its instance's key if it has several. */
  readonly tables: readonly { readonly table: Export; readonly address: string; readonly key: string }[];
  /** What Terraform used to work out, and is now written as it came out. */
  readonly frozen: readonly string[];
}

const COLUMN_LISTS = {
  textColumns: ['text_columns'],
  excludeColumns: ['exclude_columns', 'ignore_columns'],
} as const;

const OF_THE_DATA = [...Object.keys(DECODING), 'comment'];

const OBSOLETE = ['all_tables', 'expose_progress', 'no_tables'];

/** What a table has as its source had, unless it says otherwise. */
const INHERITED = ['schema_name', 'database_name', 'ownership_role'];

/** Splits one resource. The user's expressions and comments go along with what they are about. */
export class SourceSplitter {
  readonly #type: string;
  readonly #label: string;
  readonly #unit: string;
  readonly #isSingle: boolean;
  readonly #edits: Edit[] = [];
  readonly #taken = new Set<number>();
  readonly #frozen: string[] = [];

  constructor(
    private readonly form: TableForm,
    private readonly block: HclNode,
    private readonly text: string,
    /** The labels that are free in the module, for a resource type. */
    private readonly labelsFor: (type: string) => Labels,
  ) {
    const [type = '', label = ''] = labelsOf(block);
    this.#type = type;
    this.#unit = unitOf(block, text);
    this.#isSingle = hasSingleOutput(form.legacy.ingestion);
    // Its name is another now, so a reference that was missed must fail, and not read the wrong rows.
    this.#label = this.#isSingle ? labelsFor(type).take(`${label}_source`) : label;
  }

  async split(): Promise<RewrittenBlock> {
    const { block, text } = this;
    const ignored = itemsOf(block, 'lifecycle').map(
      (lifecycle) => valueOf(lifecycle, 'ignore_changes')?.text ?? '',
    );
    const word = ignored
      .join()
      .match(/\w+/g)
      ?.find((one) => this.#leaves(one) || ['all', 'name'].includes(one));
    if (word) throw new Unrewritable(`its ignore_changes has \`${word}\`. Remove that, and rewrite again`);

    const groups = this.#isSingle ? this.#primary() : this.#subsources();
    const resources = groups.map((group) => this.#resource(group));
    for (const item of itemsOf(block).filter(
      (one) => this.#leaves(subjectOf(one)) && !this.#taken.has(one.id),
    ))
      this.#remove(item);
    const kept = itemsOf(block).filter((item) => !this.#leaves(subjectOf(item)));
    const anchor = kept.findLast((item, index) => kept.slice(0, index + 1).every(isOnOneLine)) ?? kept[0];
    if (anchor)
      this.#edits.push(insertion(extentOf(anchor, block, text).end, `\n${this.#unit}no_tables = true`));

    const source = editedPart(text, spanOf(block), this.#edits);
    const wasAligned = (await realigned(block.text)) === block.text;
    const texts = [wasAligned ? await realigned(source) : source];
    for (const resource of resources) texts.push(await realigned(resource.text));
    return {
      text: texts.join('\n\n'),
      address: `${this.#type}.${this.#label}`,
      tables: resources.flatMap(({ tables }) => tables),
      frozen: this.#frozen,
    };
  }

  /** Whether an attribute or a block has no place in the source from now on. */
  #leaves(name: string): boolean {
    const moved: string[] = this.#isSingle ? OF_THE_DATA : Object.values(COLUMN_LISTS).flat();
    return [...OBSOLETE, 'table', ...moved].includes(name);
  }

  /** Takes an item out with its comments, for another place. */
  #take(item: HclNode): Span {
    const extent = extentOf(item, this.block, this.text);
    this.#taken.add(item.id);
    this.#edits.push(removal(extent));
    return extent;
  }

  /** Takes an item out, and leaves its comments. */
  #remove(item: HclNode): void {
    const comments = commentsIn(spanOf(item), this.block).map(({ text }) => text);
    this.#edits.push(
      comments.length > 0 ? replacement(item, comments.join(`\n${this.#unit}`)) : removal(spanOf(item)),
    );
  }

  /** The table gets the source's name and its decoding, and the source the name of its progress. */
  #primary(): Restated[] {
    const { block, form } = this;
    const name = valueOf(block, 'name');
    const label = block.children[2];
    if (!name || !label) throw new Unrewritable('it has no name');
    const isUsual = sameName(form.source.name, defaultProgressName(form.legacy.name));
    const suffixed = /^"[^]*"$/.test(name.text)
      ? `${name.text.slice(0, -1)}_progress"`
      : `"\${${name.text}}_progress"`;
    this.#edits.push(replacement(label, `"${this.#label}"`));
    this.#edits.push(replacement(name, isUsual ? suffixed : hclValue(lastPart(form.source.name))));
    ['database_name', 'schema_name'].forEach((attribute, index) => {
      const [wanted, given] = [hclValue(form.source.name[index]), valueOf(block, attribute)];
      if (form.source.name[index] === form.legacy.name[index]) return;
      const line = `${attribute} = ${wanted}\n${this.#unit}`;
      this.#edits.push(given ? replacement(given, wanted) : insertion(name.parent?.startIndex ?? 0, line));
    });
    return [{ tables: form.tables, lines: [`name = ${name.text}`], stated: ['name'] }];
  }

  #subsources(): Restated[] {
    const { tables, legacy } = this.form;
    const blocks = itemsOf(this.block).filter((item) => subjectOf(item) === 'table');
    const unwanted = legacy.ingestion.connector === 'load-generator' ? ['upstream_schema_name'] : [];
    const restated = restate(blocks, tables, this.text, unwanted);
    if (restated) return restated;
    if (blocks.length > 0) this.#frozen.push('its `table` blocks');
    return tables.map((table) => {
      const { name, reference } = table;
      const values = {
        name: lastPart(name),
        schema_name: name[1] === legacy.name[1] ? undefined : name[1],
        database_name: name[0] === legacy.name[0] ? undefined : name[0],
        upstream_name: lastPart(reference),
        upstream_schema_name: unwanted.length > 0 ? undefined : reference.at(-2),
      };
      const stated = Object.entries(values).filter(([, value]) => value !== undefined);
      const lines = stated.map(([key, value]) => `${key} = ${hclValue(value)}`);
      return { tables: [table], lines, stated: stated.map(([key]) => key) };
    });
  }

  #resource(group: Restated): Pick<RewrittenBlock, 'text' | 'tables'> {
    const { block, tables, forEach } = group;
    const [first] = tables;
    const { type } = TABLE_TYPES[this.form.legacy.ingestion.connector];
    const wishes = first && !forEach ? [lastPart(first.name), first.name.slice(1).join('_')] : [this.#label];
    const label = this.labelsFor(type).take(...wishes);
    const content = block && (forEach ? itemsOf(block, 'content')[0] : block);
    const outside = (comment: HclNode): boolean =>
      !content || comment.startIndex < content.startIndex || comment.endIndex > content.endIndex;
    const comments = block ? commentsIn(this.#take(block), this.block).filter(outside) : [];
    const guard = itemsOf(this.block, 'lifecycle').flatMap((one) => itemsOf(one, 'prevent_destroy'));
    const paragraphs = [
      [...this.#copied(['provider']), ...(forEach ? [`for_each = ${forEach}`] : [])],
      [...group.lines, ...this.#missing(group), ...this.#columns(group), ...this.#decoding('attribute')],
      this.#nested('source', this.#sourceLines()),
      ...this.#decoding('block').map((text) => [text]),
      guard.length > 0
        ? this.#nested(
            'lifecycle',
            guard.map(({ text }) => text),
          )
        : [],
    ].filter((lines) => lines.length > 0);
    const body = paragraphs
      .map((lines) => lines.map((line) => line && this.#unit + line).join('\n'))
      .join('\n\n');
    return {
      text: [...comments.map(({ text }) => text), `resource "${type}" "${label}" {`, body, '}'].join('\n'),
      tables: tables.map((table) => ({
        table,
        address: `${type}.${label}`,
        key: forEach ? `[${hclValue(lastPart(table.name))}]` : '',
      })),
    };
  }

  #copied(names: readonly string[]): string[] {
    return names.flatMap((name) => itemsOf(this.block, name)).map(({ text }) => text);
  }

  /** What a `table` block took from its source. */
  #missing({ block, stated }: Restated): string[] {
    const { connector } = this.form.legacy.ingestion;
    const schema =
      connector === 'sql-server' ? '"dbo"' : (valueOf(this.block, 'schema_name')?.text ?? '"public"');
    const isImplied = block && connector !== 'load-generator' && !stated.includes('upstream_schema_name');
    return [
      ...(isImplied ? [`upstream_schema_name = ${schema}`] : []),
      ...this.#copied(INHERITED.filter((name) => !stated.includes(name))),
    ];
  }

  #columns({ tables, forEach }: Restated): string[] {
    return (['textColumns', 'excludeColumns'] as const).flatMap((list) => {
      const having = tables.filter((table) => table[list].length > 0);
      if (having.length === 0) return [];
      const given = COLUMN_LISTS[list]
        .flatMap((name) => itemsOf(this.block, name))
        .filter(({ id }) => !this.#taken.has(id));
      const computed = given.filter((item) => item.descendantsOfType('variable_expr').length > 0);
      this.#frozen.push(...computed.map((item) => `\`${nameOf(item)}\``));
      const comments = given.flatMap((item) => commentsIn(this.#take(item), this.block));
      const byName = Object.fromEntries(having.map((table) => [lastPart(table.name), table[list]]));
      const value = forEach
        ? new Expression(`lookup(${hclValue(byName)}, each.key, null)`)
        : having[0]?.[list];
      return [
        ...comments.map(({ text }) => text),
        ...`${COLUMN_LISTS[list][0]} = ${hclValue(value)}`.split('\n'),
      ];
    });
  }

  #sourceLines(): string[] {
    const { source, legacy } = this.form;
    const places = ['schema_name', 'database_name'].filter(
      (name, index) => valueOf(this.block, name) ?? source.name[1 - index] !== legacy.name[1 - index],
    );
    const width = Math.max(...['name', ...places].map(({ length }) => length));
    return ['name', ...places].map((name) => `${name.padEnd(width)} = ${this.#type}.${this.#label}.${name}`);
  }

  /** What a source that held its data said of that. The lines after an item's first are indented already. */
  #decoding(type: 'attribute' | 'block'): string[] {
    return itemsOf(this.block)
      .filter((item) => item.type === type && this.#isSingle && OF_THE_DATA.includes(subjectOf(item)))
      .map((item) => editedPart(this.text, this.#take(item), []));
  }

  #nested(header: string, lines: readonly string[]): string[] {
    return [`${header} {`, ...lines.map((line) => this.#unit + line), '}'];
  }
}

function isOnOneLine({ type, startPosition, endPosition }: HclNode): boolean {
  return type === 'attribute' && startPosition.row === endPosition.row;
}
