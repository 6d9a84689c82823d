export { type CdktfOptions, loadCdktfProject } from './cdktf';
export { loadHclProject } from './hcl';
export type { LoadedStack } from './loaded-stack';
