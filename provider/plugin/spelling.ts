import { type Catalog, ProjectError } from '../../core';
import type { Values } from '../schema';
import { mapValues } from '../schema/values';
import { declareState, type StackType, twinOf } from './declarations';

/**
 * The configuration, in the state's spelling wherever both mean what is live: an import records the interval `1s` as
 * `00:00:01`, which is no change. A query keeps the spelling of the configuration, since it may be sent again.
 */
export function inStateSpelling(
  stackType: StackType,
  config: Values,
  state: Values,
  catalog: Catalog,
): Values {
  const { type } = stackType;
  const isLive = (values: Values): boolean => {
    try {
      return twinOf(type, declareState(stackType, values), catalog)?.equal === true;
    } catch (error) {
      // One attribute may be valid only together with another that changes too.
      if (error instanceof ProjectError) return false;
      throw error;
    }
  };
  return mapValues(config, (value, name) => {
    const attribute = type.block.attributes[name];
    const [wanted, had] = [value ?? attribute?.default, state[name]];
    const isRespelled = typeof wanted === 'string' && typeof had === 'string' && wanted !== had;
    if (!isRespelled || attribute?.unreadable || name === 'statement' || name.endsWith('name')) return value;
    return isLive({ ...state, [name]: wanted }) && isLive(state) ? had : value;
  });
}
