import { randomUUID } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import type { Handlers } from '../plugin/protocol/messages';
import { decodeValues, encodeValues } from '../plugin/protocol/values';
import { RESOURCE_TYPES, typeNamed } from '../plugin/resource-types';
import { UNKNOWN, type Values, holdsUnknown, providerBlock, withDefaults } from '../schema';
import { mapValues } from '../schema/values';
import { withDerived } from './loaded-stack';
import { RECORD_MARK, type Recorded } from './records';

/**
 * The provider as `headwater plan` has Terraform run it. It plans nothing, and writes down each configuration
 * that Terraform has evaluated: a plan file would lack write-only values, and the provider's own block.
 */
export function recording(handlers: Handlers, file: string): Handlers {
  const write = (record: Recorded): void => appendFileSync(file, `${JSON.stringify(record, serializable)}\n`);
  const session = randomUUID();
  return {
    ...handlers,

    ConfigureProvider(request) {
      write({ id: session, session, ...snapshot(decodeValues(providerBlock.block, request.config) ?? {}) });
      return handlers.ConfigureProvider(request);
    },

    PlanResourceChange({ typeName, config: encoded }) {
      const type = typeNamed(RESOURCE_TYPES, typeName);
      const config = decodeValues(type.block, encoded);
      if (!config) return { plannedState: encodeValues(type.block, null), legacyTypeSystem: true };
      const { in_sync, ...own } = config;
      const id = RECORD_MARK + randomUUID();
      write({ id, session, ...snapshot(own) });
      const known = holdsUnknown(config) ? withDefaults(type.block, config) : withDerived(type, config);
      const attributes = mapValues(type.block.attributes, ({ computed, writeOnly }, name) =>
        writeOnly ? null : (known[name] ?? (computed ? UNKNOWN : null)),
      );
      return {
        plannedState: encodeValues(type.block, { ...known, ...attributes, id }),
        legacyTypeSystem: true,
      };
    },
  };
}

/** An id that stands in a plan for the real one is as good as unknown. */
function snapshot(values: Values): Pick<Recorded, 'values' | 'unknown'> {
  const unknown = Object.keys(values).filter(
    (name) =>
      holdsUnknown(values[name]) || JSON.stringify([values[name]], serializable).includes(RECORD_MARK),
  );
  return { values, unknown };
}

function serializable(_: string, value: unknown): unknown {
  return typeof value === 'bigint' ? String(value) : value;
}
