import type { Block, Description } from '../../schema/description';
import { Nesting, type Schema, type SchemaBlock } from './messages';

/**
 * The official provider's state is at version 0. At an equal version Terraform would strip
 * what our schema lacks before we saw it, and we could not tell its state from ours.
 */
export const STATE_VERSION = 1;

export function schemaOf({ block, summary }: Description, version = 0): Schema {
  return { version, block: wireBlock(block, summary) };
}

function wireBlock(block: Block, description: string): SchemaBlock {
  return {
    description,
    attributes: Object.entries(block.attributes).map(([name, attribute]) => ({
      name,
      type: Buffer.from(JSON.stringify(attribute.type)),
      description: attribute.description,
      required: attribute.required,
      optional: attribute.optional,
      computed: attribute.computed,
      sensitive: attribute.sensitive,
      writeOnly: attribute.writeOnly,
    })),
    blockTypes: Object.entries(block.blocks).map(([typeName, nested]) => ({
      typeName,
      block: wireBlock(nested, nested.description),
      nesting: Nesting[nested.nesting],
      minItems: nested.minItems,
      maxItems: nested.maxItems,
    })),
  };
}
