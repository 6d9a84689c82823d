/** What the front ends share to turn the model back into a project. */
export * from './edits';
export * from './emitted';
export * from './labels';
export * from './readable';
export * from './rewriting';
export * from './table-form';
