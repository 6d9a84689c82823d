import { HeadwaterError } from '../../core';
import { fromOfficialState, type ResourceDescription, type Values, withDefaults } from '../schema';
import { declareState } from './declarations';
import { STATE_VERSION } from './protocol/schema';
import { decodeState } from './protocol/values';

/** State as this version writes it, from ours or the official provider's. Objects are found by name, so old ids do no harm. */
export function upgradeState(type: ResourceDescription, version: number, json: Uint8Array): Values {
  if (version > STATE_VERSION) {
    throw new HeadwaterError(`A later headwater wrote the state of this ${type.type}.\nUpgrade the package.`);
  }
  const stored = decodeState(type.block, json);
  const state =
    version === STATE_VERSION ? withDefaults(type.block, stored) : fromOfficialState(type.block, stored);
  return { ...state, in_sync: true };
}

/** For a `moved` block between types: the same object, such as the data of a Kafka source, as the other type has it. */
export function moveState(from: ResourceDescription, state: Values, to: ResourceDescription): Values {
  if (from === to) return state;
  const declaration = declareState({ type: from, exportsOf: () => [] }, state);
  const [object, ...others] = declaration.filter((resource) => to.accepts(resource));
  if (!object || others.length > 0) {
    throw new HeadwaterError(
      [
        `This ${from.type} cannot move to a ${to.type}: it has ${object ? 'several objects' : 'no object'} of that type.`,
        'Leave it where it is, and declare the new resource without a `moved` block: creating it adopts what exists.',
      ].join('\n'),
    );
  }
  return { ...to.fromModel([object]), id: state.id ?? null, region: state.region ?? null };
}
