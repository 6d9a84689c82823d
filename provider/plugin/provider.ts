import {
  type Block,
  type Description,
  holdsUnknown,
  providerBlock,
  providerSettings,
  type Values,
} from '../schema';
import { applyUpsert } from './apply-change';
import { CLOUD_DATA_SOURCE_SCHEMAS, CLOUD_RESOURCE_SCHEMAS } from './cloud-types';
import { type ResourceContext, createContext, required, type ResolveTarget } from './context';
import { readDataSource } from './data-source';
import type { StackType } from './declarations';
import { applyDestroy, planDestroy } from './destroy';
import { diagnosticsOf, invalid } from './diagnostics';
import { importState } from './import';
import { decodeIntent, encodeIntent } from './intent';
import { planUpsert } from './plan-change';
import type { Diagnostic, DynamicValue, Handlers, Schema } from './protocol/messages';
import { schemaOf, STATE_VERSION } from './protocol/schema';
import { decodeValues, encodeValues } from './protocol/values';
import { refresh } from './refresh';
import { DATA_SOURCE_TYPES, RESOURCE_TYPES, typeNamed } from './resource-types';
import { moveState, upgradeState } from './stored-state';

/**
 * These schemas are the official provider's, and need the tolerance that its SDK has from Terraform:
 * a plan may keep the state's spelling of an equal value, and blocks in a set may have defaults.
 */
const TOLERANT = { legacyTypeSystem: true };

/** Terraform's calls, each decoded and handed to the one lifecycle that all resource types share. */
export function createProvider(resolveTarget: ResolveTarget): Handlers {
  let context: ResourceContext | undefined;

  const resourceType = (name: string): StackType & { block: Block } => {
    const type = typeNamed(RESOURCE_TYPES, name);
    return { type, block: type.block, exportsOf: (source) => context?.exportsOf(source) ?? [] };
  };

  return {
    GetProviderSchema: () => ({
      provider: schemaOf(providerBlock),
      resourceSchemas: { ...schemasOf(RESOURCE_TYPES, STATE_VERSION), ...CLOUD_RESOURCE_SCHEMAS },
      dataSourceSchemas: { ...schemasOf(DATA_SOURCE_TYPES), ...CLOUD_DATA_SOURCE_SCHEMAS },
      serverCapabilities: { planDestroy: true, getProviderSchemaOptional: true, moveResourceState: true },
    }),

    ValidateProviderConfig: ({ config }) => validate(providerBlock, config),
    ValidateDataResourceConfig: ({ typeName, config }) =>
      validate(typeNamed(DATA_SOURCE_TYPES, typeName), config),
    ValidateResourceConfig: ({ typeName, config }) => validate(typeNamed(RESOURCE_TYPES, typeName), config),

    ConfigureProvider({ config }) {
      const values = present(providerBlock.block, config);
      context = holdsUnknown(values) ? undefined : createContext(providerSettings(values), resolveTarget);
      return {};
    },

    UpgradeResourceState({ typeName, version, rawState }) {
      const { type, block } = resourceType(typeName);
      return { upgradedState: encodeValues(block, upgradeState(type, version, rawState.json)) };
    },

    MoveResourceState({ sourceTypeName, sourceSchemaVersion, sourceState, targetTypeName }) {
      const [from, to] = [resourceType(sourceTypeName).type, resourceType(targetTypeName).type];
      const state = upgradeState(from, sourceSchemaVersion, sourceState.json);
      return { targetState: encodeValues(to.block, moveState(from, state, to)) };
    },

    async ImportResourceState({ typeName, id }) {
      const { type, block } = resourceType(typeName);
      const state = await importState(type, id, required(context));
      return { importedResources: [{ typeName, state: encodeValues(block, state) }] };
    },

    async ReadResource({ typeName, currentState }) {
      const type = resourceType(typeName);
      const state = decodeValues(type.block, currentState);
      if (!state || !context) return { newState: currentState };
      return { newState: encodeValues(type.block, await refresh(type, state, context)) };
    },

    async PlanResourceChange(request) {
      const type = resourceType(request.typeName);
      const prior = decodeValues(type.block, request.priorState);
      const config = decodeValues(type.block, request.config);
      const { state, diagnostics, intent } = config
        ? await planUpsert(type, prior, config, context)
        : await planDestroy(type, prior ?? {}, prior ? context : undefined);
      return {
        plannedState: encodeValues(type.block, state),
        plannedPrivate: encodeIntent(intent),
        diagnostics,
        ...TOLERANT,
      };
    },

    async ApplyResourceChange(request) {
      const type = resourceType(request.typeName);
      const prior = decodeValues(type.block, request.priorState);
      const planned = decodeValues(type.block, request.plannedState);
      try {
        const { state, diagnostics } = planned
          ? await applyUpsert(
              type,
              { prior, planned, config: present(type.block, request.config) },
              required(context),
            )
          : await applyDestroy(type, prior ?? {}, decodeIntent(request.plannedPrivate), required(context));
        return { newState: encodeValues(type.block, state), diagnostics, ...TOLERANT };
      } catch (error) {
        // A failed create records nothing. Terraform would taint it and drop it next time; instead it is adopted.
        return { newState: request.priorState, diagnostics: diagnosticsOf(error), ...TOLERANT };
      }
    },

    async ReadDataSource({ typeName, config }) {
      const type = typeNamed(DATA_SOURCE_TYPES, typeName);
      const state = await readDataSource(type, present(type.block, config), required(context));
      return { state: encodeValues(type.block, state) };
    },

    StopProvider() {
      context?.queue.stop();
      context?.connection.stop();
      return {};
    },
  };
}

function schemasOf(types: ReadonlyMap<string, Description>, version?: number): Record<string, Schema> {
  return Object.fromEntries([...types].map(([name, type]) => [name, schemaOf(type, version)]));
}

function present(block: Block, value: DynamicValue): Values {
  return decodeValues(block, value) ?? {};
}

function validate(description: Description, config: DynamicValue): { diagnostics: Diagnostic[] } {
  return { diagnostics: description.validate(present(description.block, config)).map(invalid) };
}
