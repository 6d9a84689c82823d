/** The model as a Terraform project. Everything here derives from the descriptions in provider/schema. */
export { emitCdktf } from './cdktf';
export { emitHcl } from './hcl';
export { Outline } from './outline';
export { rewriteCdktf } from './rewrite-cdktf';
export { rewriteHcl } from './rewrite-hcl';
