import type { MethodDefinition, ServiceDefinition } from '@grpc/grpc-js';
import { type IField, type IMapField, type IType, Root } from 'protobufjs/light';
import type { Calls } from './messages';

/**
 * A message's fields, each as its number and type; `T[]` is repeated and `T{}` is a map by string.
 * Only numbers and wire types have to match Terraform's, and fields that are not listed are skipped.
 */
type Fields = Record<string, readonly [id: number, type: string]>;

const SHARED: Record<string, Fields> = {
  Value: { msgpack: [1, 'bytes'] },
  RawState: { json: [1, 'bytes'] },
  Diagnostic: {
    severity: [1, 'int32'],
    summary: [2, 'string'],
    detail: [3, 'string'],
    attribute: [4, 'Path'],
  },
  Path: { steps: [1, 'Step[]'] },
  Step: { attributeName: [1, 'string'], elementKeyInt: [3, 'int32'] },
  Schema: { version: [1, 'int32'], block: [2, 'Block'] },
  Block: { attributes: [2, 'Attribute[]'], blockTypes: [3, 'NestedBlock[]'], description: [4, 'string'] },
  Attribute: {
    name: [1, 'string'],
    type: [2, 'bytes'],
    description: [3, 'string'],
    required: [4, 'bool'],
    optional: [5, 'bool'],
    computed: [6, 'bool'],
    sensitive: [7, 'bool'],
    writeOnly: [11, 'bool'],
  },
  NestedBlock: {
    typeName: [1, 'string'],
    block: [2, 'Block'],
    nesting: [3, 'int32'],
    minItems: [4, 'int32'],
    maxItems: [5, 'int32'],
  },
  Capabilities: {
    planDestroy: [1, 'bool'],
    getProviderSchemaOptional: [2, 'bool'],
    moveResourceState: [3, 'bool'],
  },
  Imported: { typeName: [1, 'string'], state: [2, 'Value'] },
};

const typeName = [1, 'string'] as const;
const diagnostics = (id: number): Fields => ({ diagnostics: [id, 'Diagnostic[]'] });

const CALLS: Record<keyof Calls, readonly [request: Fields, response: Fields]> = {
  GetProviderSchema: [
    {},
    {
      provider: [1, 'Schema'],
      resourceSchemas: [2, 'Schema{}'],
      dataSourceSchemas: [3, 'Schema{}'],
      ...diagnostics(4),
      serverCapabilities: [6, 'Capabilities'],
    },
  ],
  ValidateProviderConfig: [{ config: [1, 'Value'] }, diagnostics(2)],
  ValidateResourceConfig: [{ typeName, config: [2, 'Value'] }, diagnostics(1)],
  ValidateDataResourceConfig: [{ typeName, config: [2, 'Value'] }, diagnostics(1)],
  ConfigureProvider: [{ config: [2, 'Value'] }, diagnostics(1)],
  UpgradeResourceState: [
    { typeName, version: [2, 'int32'], rawState: [3, 'RawState'] },
    { upgradedState: [1, 'Value'], ...diagnostics(2) },
  ],
  ReadResource: [
    { typeName, currentState: [2, 'Value'] },
    { newState: [1, 'Value'], ...diagnostics(2) },
  ],
  PlanResourceChange: [
    {
      typeName,
      priorState: [2, 'Value'],
      config: [4, 'Value'],
    },
    {
      plannedState: [1, 'Value'],
      plannedPrivate: [3, 'bytes'],
      ...diagnostics(4),
      legacyTypeSystem: [5, 'bool'],
    },
  ],
  ApplyResourceChange: [
    {
      typeName,
      priorState: [2, 'Value'],
      plannedState: [3, 'Value'],
      config: [4, 'Value'],
      plannedPrivate: [5, 'bytes'],
    },
    { newState: [1, 'Value'], ...diagnostics(3), legacyTypeSystem: [4, 'bool'] },
  ],
  ImportResourceState: [
    { typeName, id: [2, 'string'] },
    { importedResources: [1, 'Imported[]'], ...diagnostics(2) },
  ],
  MoveResourceState: [
    {
      sourceTypeName: [2, 'string'],
      sourceSchemaVersion: [3, 'int32'],
      sourceState: [4, 'RawState'],
      targetTypeName: [5, 'string'],
    },
    { targetState: [1, 'Value'], ...diagnostics(2) },
  ],
  ReadDataSource: [
    { typeName, config: [2, 'Value'] },
    { state: [1, 'Value'], ...diagnostics(2) },
  ],
  StopProvider: [{}, {}],
};

function field([id, type]: Fields[string]): IField | IMapField {
  if (type.endsWith('[]')) return { id, type: type.slice(0, -2), rule: 'repeated' };
  if (type.endsWith('{}')) return { id, type: type.slice(0, -2), keyType: 'string' };
  return { id, type };
}

function message(fields: Fields): IType {
  // In proto2 a field that is set is always written, which the index 0 of a path step needs.
  return {
    edition: 'proto2',
    fields: Object.fromEntries(Object.entries(fields).map(([name, spec]) => [name, field(spec)])),
  };
}

function method(path: string, request: Fields, response: Fields): MethodDefinition<object, object> {
  let root: Root | undefined;
  const types = (): Root => {
    const all = Object.entries({ ...SHARED, Request: request, Response: response });
    return (root ??= Root.fromJSON({
      nested: Object.fromEntries(all.map(([name, of]) => [name, message(of)])),
    }));
  };
  const encoder = (name: string) => (value: object) =>
    // The schema comes encoded already.
    Buffer.from(value instanceof Uint8Array ? value : types().lookupType(name).encode(value).finish());
  const decoder = (name: string) => (bytes: Buffer) => types().lookupType(name).decode(bytes);
  return {
    path,
    requestStream: false,
    responseStream: false,
    requestSerialize: encoder('Request'),
    requestDeserialize: decoder('Request'),
    responseSerialize: encoder('Response'),
    responseDeserialize: decoder('Response'),
  };
}

export const providerService: ServiceDefinition = Object.fromEntries(
  Object.entries(CALLS).map(([name, shapes]) => [name, method(`/tfplugin6.Provider/${name}`, ...shapes)]),
);

export const controllerService: ServiceDefinition = {
  Shutdown: method('/plugin.GRPCController/Shutdown', {}, {}),
};
