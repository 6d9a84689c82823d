import { z } from 'zod';
import { parseYaml } from '../files';
import { INDIRECT_SELECTIONS } from '../select';
import type { Config } from './config';
import { findProjectDir, readProjectFile } from './project-file';
import { check, mapping, optional, within } from './yaml-file';

/** The value of `--vars` or `--args`: a mapping in YAML, or in JSON. */
export function parseMapping(flag: string, text = ''): Config {
  return check(optional(mapping, {}), parseYaml(text, flag));
}

const flag = optional(z.boolean(), undefined);
const projectFlagsSchema = z.object({
  fail_fast: flag,
  warn_error: flag,
  write_json: flag,
  indirect_selection: optional(z.enum(INDIRECT_SELECTIONS), undefined),
  warn_error_options: optional(mapping, undefined),
});

/** The defaults that `flags:` in dbt_project.yml gives to the command line. As in dbt, they hold no Jinja. */
export function readProjectFlags(projectDir: string | undefined): z.infer<typeof projectFlagsSchema> {
  const file = readProjectFile(findProjectDir(projectDir));
  return check(projectFlagsSchema, within(file, ['flags'], check(mapping, file).flags ?? {}), 'flags');
}
