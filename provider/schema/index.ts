export * from './description';
export { RESOURCES, declarationOf, descriptionOf, resourceOfType } from './lookup';
export {
  type ProviderSettings,
  declaredBy,
  providerBlock,
  providerSettings,
  stackTarget,
} from './provider-block';
export { formatProblem, holdsUnknown } from './validate';
export { defaultOf, fromOfficialState, mapAttributes, withDefaults } from './values';
