export * from './capture';
export { cloneInto, type OpaqueItem } from './clone';
export { replaceReferences } from '../catalog/stored-sql';
