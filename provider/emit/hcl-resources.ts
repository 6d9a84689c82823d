import { isIndentable, readableQuery } from '../../core/emit';
import { type Address, item } from '../../core/model';
import { printName } from '../../core/sql';
import { type Block, defaultOf } from '../schema';
import type { Plain } from '../schema/values';
import { blocksOf, namedBy, wholeName } from './attributes';
import { Expression, type HclBlock, type HclItem, indented, quotedText, templateText } from './hcl-syntax';
import type { Entry } from './outline';

export function terraformAddress({ description, label }: Pick<Entry, 'description' | 'label'>): string {
  return `${description.type}.${label}`;
}

export function resourceBlock({ description, label }: Entry, body: readonly HclItem[]): HclBlock {
  return { header: `resource "${description.type}" "${label}"`, body };
}

export function importBlock(to: string, id: string): HclBlock {
  return {
    header: 'import',
    body: [
      ['to', new Expression(to)],
      ['id', id],
    ],
  };
}

/** Writes one entry's attributes. What has a resource of its own is referred to, so that Terraform knows the order. */
export class BodyWriter {
  /** The entries that the body refers to. */
  readonly referred = new Set<Entry>();

  constructor(private readonly entryFor: (address: Address) => Entry | undefined) {}

  write(block: Block, attributes: Plain, target?: Entry): HclItem[] {
    const stated = Object.entries(attributes).filter(([name, value]) => {
      const attribute = block.attributes[name];
      // MZ_DATABASE changes what an omitted database means.
      const isImplied = attribute && value === attribute.default && value === defaultOf(attribute);
      return attribute && name !== 'statement' && !(isImplied && !attribute.required);
    });
    const { statement } = attributes;
    return [
      ...stated.map(([name, value]): HclItem => {
        if (target) return [name, this.#refer(target, name)];
        const address = namedBy(attributes, name);
        const named = address && this.entryFor(address);
        return [name, named ? this.#refer(named, 'name') : value];
      }),
      ...Object.entries(block.blocks).flatMap(([header, nested]) =>
        blocksOf(attributes, header).map((inner): HclBlock => {
          const referred = nested.reference ? this.entryFor(item(wholeName(inner))) : undefined;
          return { header, body: this.write(nested, inner, referred) };
        }),
      ),
      ...(typeof statement === 'string' ? [['statement', this.#query(statement)] as const] : []),
    ];
  }

  #refer(entry: Entry, attribute: string): Expression {
    this.referred.add(entry);
    return new Expression(`${terraformAddress(entry)}.${attribute}`);
  }

  #query(statement: string): Expression {
    const pieces = readableQuery(statement);
    const template = (escape: (text: string) => string): string =>
      pieces
        .map((piece) => {
          if (typeof piece === 'string') return escape(piece);
          const entry = this.entryFor(item(piece));
          return entry ? `\${${this.#refer(entry, 'qualified_sql_name').text}}` : escape(printName(piece));
        })
        .join('');
    return new Expression(
      isIndentable(pieces) ? `<<-SQL\n${indented(template(templateText))}\nSQL` : `"${template(quotedText)}"`,
    );
  }
}
