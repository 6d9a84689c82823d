import { HeadwaterError } from '../../core/errors';
import { type Attribute, type DataSourceDescription, type ResourceDescription, RESOURCES } from '../schema';
import { DATA_SOURCES } from '../schema/listings';
import { CLOUD_ADVICE } from './cloud-types';

/** Terraform applies a resource only if some attribute differs, and not all work shows in one. */
const IN_SYNC: Attribute = {
  type: 'bool',
  description:
    'Always true. It is unknown in a plan that has work which no other attribute shows, such as finishing an interrupted apply.',
  required: false,
  optional: false,
  computed: true,
  sensitive: false,
  writeOnly: false,
  unreadable: false,
  extra: true,
};

/** A description as Terraform sees it, with `in_sync`. */
function withInSync(description: ResourceDescription): ResourceDescription {
  const { block } = description;
  return {
    ...description,
    block: { ...block, attributes: { ...block.attributes, in_sync: IN_SYNC } },
    validate: ({ in_sync, ...config }) => description.validate(config),
    toModel: ({ in_sync, ...values }, context) => description.toModel(values, context),
    fromModel: (declaration) => ({ ...description.fromModel(declaration), in_sync: true }),
  };
}

export const RESOURCE_TYPES: ReadonlyMap<string, ResourceDescription> = new Map(
  RESOURCES.map((description) => [description.type, withInSync(description)]),
);

export const DATA_SOURCE_TYPES: ReadonlyMap<string, DataSourceDescription> = new Map(
  DATA_SOURCES.map((description) => [description.type, description]),
);

export function typeNamed<T>(types: ReadonlyMap<string, T>, name: string): T {
  const type = types.get(name);
  if (type) return type;
  throw new HeadwaterError(`${name} is not a type of this provider.\n${CLOUD_ADVICE}`);
}
