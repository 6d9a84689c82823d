import { z } from 'zod';
import { HeadwaterError } from '../../core/errors';

/** What `--provider` calls the provider block that has no alias. */
const UNALIASED = 'default';

/** For a provider as a resource names it, such as `materialize.west` or `module.a:materialize`. */
export function aliasOf(provider: unknown): string {
  const [, module = '', alias = UNALIASED] = /^(.*:)?[^.]*(?:\.(.+))?$/.exec(String(provider)) ?? [];
  return module + alias;
}

/** A plan is for one server, so it takes the resources of one provider block. */
export function chooseAlias(
  used: readonly string[],
  wanted: string | undefined,
): { alias: string; others: string[] } {
  const aliases = [...new Set(used)].sort();
  const alias = wanted ?? (aliases.length > 1 ? undefined : (aliases[0] ?? UNALIASED));
  if (alias !== undefined && (aliases.length === 0 || aliases.includes(alias)))
    return { alias, others: aliases.filter((other) => other !== alias) };
  const problem =
    wanted === undefined
      ? 'The resources use several materialize providers, and a plan is for one server'
      : `No resource uses the provider ${wanted}`;
  throw new HeadwaterError(`${problem}. Choose with --provider: ${aliases.join(', ')}.`);
}

export const planModule = z.object({
  resources: z.array(z.object({ address: z.string(), provider_config_key: z.string() })).default([]),
  get module_calls() {
    return z.record(z.string(), z.object({ module: planModule })).optional();
  },
});

/** The alias of each resource in the `configuration` of Terraform's plan, by address without instance keys. */
export function aliasesIn(module: z.output<typeof planModule>, prefix = ''): [string, string][] {
  return [
    ...module.resources.map((one): [string, string] => [
      prefix + one.address,
      aliasOf(one.provider_config_key),
    ]),
    ...Object.entries(module.module_calls ?? {}).flatMap(([name, call]) =>
      aliasesIn(call.module, `${prefix}module.${name}.`),
    ),
  ];
}
