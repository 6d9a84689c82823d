/** The messages of Terraform's plugin protocol 6 that we use, as `service.ts` decodes and encodes them. */

export interface DynamicValue {
  readonly msgpack: Uint8Array;
}

export interface RawState {
  readonly json: Uint8Array;
}

export const Severity = { error: 1, warning: 2 } as const;

export type PathStep = { readonly attributeName: string } | { readonly elementKeyInt: number };

export interface Diagnostic {
  readonly severity: (typeof Severity)[keyof typeof Severity];
  readonly summary: string;
  readonly detail: string;
  readonly attribute?: { readonly steps: readonly PathStep[] };
}

export interface SchemaAttribute {
  readonly name: string;
  /** The type, as JSON. */
  readonly type: Uint8Array;
  readonly description: string;
  readonly required: boolean;
  readonly optional: boolean;
  readonly computed: boolean;
  readonly sensitive: boolean;
  readonly writeOnly: boolean;
}

export const Nesting = { list: 2, set: 3 } as const;

export interface SchemaBlock {
  readonly attributes: readonly SchemaAttribute[];
  readonly blockTypes: readonly {
    readonly typeName: string;
    readonly block: SchemaBlock;
    readonly nesting: (typeof Nesting)[keyof typeof Nesting];
    readonly minItems: number;
    readonly maxItems: number;
  }[];
  readonly description: string;
}

export interface Schema {
  readonly version: number;
  readonly block: SchemaBlock;
}

interface Call<Request, Response> {
  readonly request: Request;
  readonly response: Response & { readonly diagnostics?: readonly Diagnostic[] };
}

interface Typed {
  readonly typeName: string;
}

interface Configured {
  readonly config: DynamicValue;
}

export interface Calls {
  GetProviderSchema: Call<
    object,
    {
      provider: Schema;
      resourceSchemas: Record<string, Schema>;
      dataSourceSchemas: Record<string, Schema>;
      serverCapabilities: Record<'planDestroy' | 'getProviderSchemaOptional' | 'moveResourceState', boolean>;
    }
  >;
  ValidateProviderConfig: Call<Configured, object>;
  ValidateResourceConfig: Call<Typed & Configured, object>;
  ValidateDataResourceConfig: Call<Typed & Configured, object>;
  ConfigureProvider: Call<Configured, object>;
  UpgradeResourceState: Call<
    Typed & { version: number; rawState: RawState },
    { upgradedState: DynamicValue }
  >;
  ReadResource: Call<Typed & { currentState: DynamicValue }, { newState: DynamicValue }>;
  PlanResourceChange: Call<
    Typed & Configured & { priorState: DynamicValue },
    { plannedState: DynamicValue; plannedPrivate?: Uint8Array; legacyTypeSystem: boolean }
  >;
  ApplyResourceChange: Call<
    Typed &
      Configured & { priorState: DynamicValue; plannedState: DynamicValue; plannedPrivate?: Uint8Array },
    { newState: DynamicValue; legacyTypeSystem: boolean }
  >;
  ImportResourceState: Call<
    Typed & { id: string },
    { importedResources: { typeName: string; state: DynamicValue }[] }
  >;
  MoveResourceState: Call<
    { sourceTypeName: string; sourceSchemaVersion: number; sourceState: RawState; targetTypeName: string },
    { targetState: DynamicValue }
  >;
  ReadDataSource: Call<Typed & Configured, { state: DynamicValue }>;
  StopProvider: Call<object, object>;
}

export type Handlers = {
  readonly [Name in keyof Calls]: (
    request: Calls[Name]['request'],
  ) => Calls[Name]['response'] | Promise<Calls[Name]['response']>;
};
