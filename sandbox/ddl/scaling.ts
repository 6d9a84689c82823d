import type { Option } from '../../core/sql';
import type { ManagedCluster } from '../catalog/entries';
import {
  findOption,
  formatInterval,
  optionDuration,
  optionFlag,
  optionText,
  textOption,
} from '../catalog/options';
import { fail } from '../catalog/sql-error';

export const SCALING = 'AUTO SCALING STRATEGY';
export const COMPRESSION = 'EXPERIMENTAL ARRANGEMENT COMPRESSION';

/** A cluster with the scaling strategy and the compression that `options` give it. What they omit stays. */
export function withScalingAndCompression(
  config: ManagedCluster,
  options: readonly Option[],
): ManagedCluster {
  const strategy = findOption(options, SCALING)?.value;
  const onHydration = strategy?.type === 'scaling' ? hydrationPolicy(strategy.policies) : config.onHydration;
  if (onHydration?.size === config.size) {
    fail(`HYDRATION SIZE must differ from the cluster SIZE ('${config.size}')`, {
      detail: 'A burst replica at the same size as the steady replicas would not accelerate hydration.',
    });
  }
  if (onHydration && config.hydrationTimeEstimateMs !== undefined)
    fail(`${SCALING} cannot be combined with a SCHEDULE other than MANUAL`);
  const isCompressed = optionFlag(options, COMPRESSION) ?? config.compressed;
  return { ...config, onHydration, compressed: isCompressed ? true : undefined };
}

function hydrationPolicy(policies: readonly Option[]): ManagedCluster['onHydration'] {
  const policy = findOption(policies, 'ON HYDRATION')?.value;
  if (policy?.type !== 'definition') return undefined;
  const { options } = policy;
  return {
    size: optionText(options, 'HYDRATION SIZE') ?? '',
    lingerMs: optionDuration(options, 'LINGER DURATION'),
  };
}

/** The strategy as `SHOW CREATE CLUSTER` has it. */
export function scalingOptions({ onHydration }: ManagedCluster): Option[] {
  if (!onHydration) return [];
  const { size, lingerMs } = onHydration;
  const options = [textOption('HYDRATION SIZE', size)];
  if (lingerMs !== undefined) {
    const sql = `INTERVAL '${formatInterval(lingerMs)}'`;
    options.push({ name: 'LINGER DURATION', value: { type: 'expression', sql } });
  }
  const policy: Option = { name: 'ON HYDRATION', value: { type: 'definition', name: '', options } };
  return [{ name: SCALING, value: { type: 'scaling', policies: [policy] } }];
}
