/** The model as a dbt project. */
export { asTemplate } from './jinja-text';
export { emitDbt } from './project';
export { rewriteDbt } from './rewrite';
