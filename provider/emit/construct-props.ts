import { isIndentable, readableQuery } from '../../core/emit';
import { type Address, item, type Name } from '../../core/model';
import { printName } from '../../core/sql';
import type { Block, NestedBlock } from '../schema';
import { NAMING_ITEMS, propName } from '../schema/prop-names';
import type { Plain } from '../schema/values';
import { blocksOf, namedBy, wholeName } from './attributes';
import { indented } from './hcl-syntax';
import { Code, templateLiteralText } from './typescript-syntax';

/** Turns attributes into a construct's props, in their shortest form. It is the inverse of `PropReader`. */
export class PropWriter {
  constructor(
    /** The provider's. */
    private readonly database: string,
    /** The variable that holds an object's construct, if it has one. */
    private readonly variableOf: (address: Address) => Code | undefined,
  ) {}

  write(block: Block, attributes: Plain): Record<string, unknown> {
    const implied = this.#implied(block, attributes);
    const props = Object.entries(attributes)
      .filter(([name]) => !implied.includes(name))
      .map(([name, value]): [string, unknown] => {
        const nested = block.blocks[name];
        if (!nested) return [propName(block, name), this.#value(attributes, name, value)];
        const items = blocksOf(attributes, name).map((inner) => this.#block(nested, inner));
        return [propName(block, name), nested.single ? items[0] : items];
      });
    return Object.fromEntries(
      props.sort(([a], [b]) => Number(a === 'statement') - Number(b === 'statement')),
    );
  }

  /** A schema and a database go unsaid where another prop holds them, or they are the default. */
  #implied({ attributes: { schema_name, database_name } }: Block, attributes: Plain): string[] {
    if (Object.keys(attributes).some((name) => name in NAMING_ITEMS)) return ['schema_name', 'database_name'];
    const hasDefault = database_name?.default !== undefined || schema_name?.required === true;
    const isHome = hasDefault && attributes.database_name === this.database;
    if (isHome && schema_name?.default !== undefined && attributes.schema_name === 'public')
      return ['schema_name', 'database_name'];
    const schema = namedBy(attributes, 'schema_name');
    return isHome || (schema && this.variableOf(schema)) ? ['database_name'] : [];
  }

  #value(attributes: Plain, name: string, value: unknown): unknown {
    if (name === 'statement') return this.#query(String(value));
    const address = namedBy(attributes, name);
    if (address?.namespace === 'item') return this.#reference(address.name);
    return (address && this.variableOf(address)) ?? value;
  }

  #block(block: NestedBlock, attributes: Plain): unknown {
    if (block.reference) return this.#reference(wholeName(attributes));
    const props = this.write(block, attributes);
    const [only, ...more] = Object.entries(attributes);
    if (!only || more.length > 0) return props;
    const [name, value] = only;
    const required = Object.keys(block.attributes).find((key) => block.attributes[key]?.required);
    if ('secret' in block.blocks && props.secret instanceof Code) return props.secret;
    if ('secret' in block.blocks && 'text' in block.attributes) return name === 'text' ? value : props;
    if (name === required && typeof value === 'string') return value;
    return required === undefined && value === true ? name : props;
  }

  #reference(name: Name): Code | string {
    const outer = name[0] !== this.database ? 0 : name[1] === 'public' ? 2 : 1;
    return this.variableOf(item(name)) ?? printName(name.slice(outer));
  }

  #query(statement: string): Code {
    const pieces = readableQuery(statement);
    const keepsLines = isIndentable(pieces);
    const text = pieces
      .map((piece) => {
        const variable = typeof piece === 'string' ? undefined : this.variableOf(item(piece));
        if (variable) return `\${${variable.text}}`;
        return templateLiteralText(typeof piece === 'string' ? piece : printName(piece), keepsLines);
      })
      .join('');
    return new Code(text.includes('\n') ? `\`\n${indented(text)}\`` : `\`${text}\``);
  }
}
