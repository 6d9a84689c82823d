import type { Option } from '../../core/sql';
import { parseInterval } from '../catalog/options';
import { requireFeature } from '../catalog/parameters';
import { resolveExpression } from '../catalog/queries';
import { fail } from '../catalog/sql-error';
import type { Draft } from './context';

/** Freezes the moment of creation into the options that refer to it. */
export function planRefresh({ catalog, scope }: Draft, options: readonly Option[], now: string): Option[] {
  const refreshes = options.flatMap(({ value }) => (value?.type === 'refresh' ? [value] : []));
  if (refreshes.length === 0)
    return [...options, { name: 'REFRESH', value: { type: 'refresh', on: 'commit' } }];
  const onCommit = refreshes.filter((refresh) => refresh.on === 'commit').length;
  if (onCommit < refreshes.length) requireFeature(catalog, 'enable_refresh_every_mvs');
  if (onCommit > 1) fail('REFRESH ON COMMIT cannot be specified multiple times');
  if (onCommit > 0 && refreshes.length > 1)
    fail('REFRESH ON COMMIT is not compatible with any of the other REFRESH options');
  const moment = (expression = 'mz_now()'): string =>
    resolveExpression(
      catalog,
      scope,
      expression.replace(/(mz_catalog\.)?\bmz_now\(\)/gi, `${now}::mz_timestamp`),
    );
  return options.map((option): Option => {
    const { name, value } = option;
    if (value?.type !== 'refresh' || value.on === 'commit') return option;
    if (value.on !== 'interval')
      return {
        name,
        value: { type: 'refresh', on: 'time', at: moment('at' in value ? value.at : undefined) },
      };
    if (/\b\d*\s*(mon|y)/i.test(value.every))
      fail('REFRESH interval must not involve units larger than days');
    if (parseInterval(value.every) <= 0) fail(`REFRESH interval must be positive; got: ${value.every}`);
    return { name, value: { ...value, alignedTo: moment(value.alignedTo) } };
  });
}
