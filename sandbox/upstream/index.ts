export { decodeDetails, encodeDetails, newSlotName, type Details } from './details';
export { endpointOf } from './endpoint';
export { generatorTables, isMultiOutput } from './generators';
export { decodedShape, progressColumns, webhookShape } from './shapes';
export * from './upstream';
export { parseUpstreamFlags, Upstreams } from './upstreams';
