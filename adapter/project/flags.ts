import { parseYaml } from '../files';
import type { Config } from './config';
import { check, mapping, optional } from './yaml-file';

/** The value of `--vars` or `--args`: a mapping in YAML, or in JSON. */
export function parseMapping(flag: string, text = ''): Config {
  return check(optional(mapping, {}), parseYaml(text, flag));
}
