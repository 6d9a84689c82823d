/** Readers for the files that people write. Each gives the clean file's result, or an error that names the place. */
export { readSeed } from './seed/read-seed';
export type { Seed, SeedColumn, SeedOptions } from './seed/read-seed';
export { errorAt, readText } from './text';
export { parseYaml, readYaml } from './yaml';
export type { YamlDocument } from './yaml';
