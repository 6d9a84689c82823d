import type { Column, Option } from '../../core/sql';
import type { Catalog } from '../catalog/catalog';
import { findOption, optionDuration, optionTexts, parseInterval } from '../catalog/options';
import { parameter, requireFeature } from '../catalog/parameters';
import { fail } from '../catalog/sql-error';

const MIN_HISTORY_MS = 1000;

/** The `WITH` options that sources, tables, materialized views and indexes share. */
export function checkCollectionOptions(
  catalog: Catalog,
  options: readonly Option[],
  columns: readonly Column[],
): void {
  if (findOption(options, 'RETAIN HISTORY')) {
    requireFeature(catalog, 'enable_logical_compaction_window');
    const history = optionDuration(options, 'RETAIN HISTORY') ?? 0;
    if (history < MIN_HISTORY_MS && parameter(catalog, 'enable_unlimited_retain_history') !== 'on') {
      fail(
        history === 0
          ? 'RETAIN HISTORY cannot be disabled or set to 0'
          : `RETAIN HISTORY cannot be set lower than ${MIN_HISTORY_MS}ms`,
      );
    }
  }
  const interval = optionDuration(options, 'TIMESTAMP INTERVAL');
  const [min = 0, max = 0] = ['min', 'max'].map((bound) =>
    parseInterval(parameter(catalog, `${bound}_timestamp_interval`)),
  );
  if (interval !== undefined && (interval < min || interval > max)) {
    fail(`invalid timestamp interval of ${interval}ms, must be in the range [${min}ms, ${max}ms]`);
  }
  optionTexts(options, 'PARTITION BY').forEach((name, index) => {
    requireFeature(catalog, 'enable_collection_partition_by');
    const expected = columns[index]?.name ?? '';
    if (name !== expected) {
      fail(
        `PARTITION BY columns should be a prefix of the relation's columns (expected ${expected} at index ${index}, got ${name})`,
      );
    }
  });
}
