/** dbt's node selection, as a pure function. */
export type { SelectableNode, SelectionFacts } from './node';
export { selectNodes } from './select-nodes';
export type { Selection, SelectionRequest } from './select-nodes';
export { parseSelectors } from './selectors-file';
export type { Selectors } from './selectors-file';
export { INDIRECT_SELECTIONS } from './syntax';
export type { IndirectSelection } from './syntax';
