export * from './address';
export * from './from-statement';
export * from './indexes';
export * from './left-out';
export * from './name';
export * from './options';
export * from './references';
export type * from './resources';
export * from './sources';
