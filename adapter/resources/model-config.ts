import { z } from 'zod';
import type { LoadedProject } from '../project/load';
import type { Node } from '../project/nodes';
import { check, optional, scalarText } from '../project/yaml-file';
import { asIdentifier } from './names';

const text = optional(scalarText, undefined);
const flag = optional(z.boolean(), false);
const textList = optional(
  z.union([z.string().transform((one) => [one]), z.array(z.string())], { error: 'expected a list of texts' }),
  [],
);

const index = z
  .strictObject({ columns: textList, default: flag, name: text, cluster: text })
  .refine(
    (given) => given.default !== given.columns.length > 0,
    'an index needs either columns or default: true',
  );

const schema = z.object({
  cluster: text,
  indexes: optional(z.array(index), []),
  refresh_interval: optional(
    z.strictObject({ at: text, at_creation: flag, every: text, aligned_to: text, on_commit: flag }),
    undefined,
  ),
  retain_history: text,
  partition_by: textList,
  contract: optional(z.object({ enforced: flag }), { enforced: false }),
  persist_docs: optional(z.object({ relation: flag, columns: flag }), { relation: false, columns: false }),
  grants: optional(z.record(z.string(), textList), {}),
  full_refresh: optional(z.boolean(), undefined),
  column_types: optional(z.record(z.string(), z.string()), {}),
  delimiter: text,
  quote_columns: optional(z.boolean(), true),
});

/** The settings that decide what is built. */
export type BuildConfig = z.infer<typeof schema>;

/** Many nodes share one config. */
const checked = new WeakMap<Node['config'], BuildConfig>();

export function buildConfigOf({ config, place }: Node): BuildConfig {
  const built = checked.get(config) ?? check(schema, { value: config, placeOf: () => place }, 'config');
  checked.set(config, built);
  return built;
}

/** The cluster for what was configured, or else the profile's, as the naming macros have it. */
export function clusterFor(
  { namer, profile }: LoadedProject,
  configured: string | undefined,
): string | undefined {
  const name = namer.cluster(configured ?? profile.cluster);
  return name && asIdentifier(name);
}
