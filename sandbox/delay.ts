import { parseInterval } from './catalog/options';

/** The value of `sandbox_snapshot_delay` or `sandbox_hydration_delay`: an interval, or `forever`. */
export function delayMs(setting: string): number {
  return setting === 'forever' ? Infinity : parseInterval(setting);
}
