import type { CreateMetricSink, DataType } from '../../core/sql';
import { isRelation } from '../catalog/definition';
import { minimalName, typeInWords } from '../catalog/names';
import { optionText, requireDistinctOptions } from '../catalog/options';
import { requireFeature } from '../catalog/parameters';
import { requireRead } from '../catalog/privileges';
import { fail } from '../catalog/sql-error';
import { asBuiltinType } from '../catalog/types';
import type { Draft } from './context';
import { addItem, bindCluster, bindNames } from './new-item';
import { claim, placeOf } from './places';

const RESERVED_PREFIX = 'mz_metric_sink_';

const COLUMNS = {
  metric_name: 'text',
  metric_type: 'text',
  labels: 'map of text',
  value: 'float8',
  help: 'text',
};

/** A metric sink exists in the catalog and publishes nothing. */
export function createMetricSink(draft: Draft, written: CreateMetricSink): void {
  const { catalog, scope } = draft;
  requireFeature(catalog, 'enable_metric_sink');
  requireDistinctOptions(written.withOptions);
  checkPrefix(
    optionText(written.withOptions, 'PREFIX') ?? fail('CREATE METRIC SINK requires a PREFIX option'),
  );
  const place = placeOf(draft, written.name);
  const statement = { ...bindNames(draft, written), cluster: bindCluster(draft, written.cluster) };
  const input = catalog.get('item', statement.from.id ?? '');
  if (!isRelation(input))
    fail(
      `cannot create metric sink from ${minimalName(catalog, scope, input)} because it is a ${typeInWords(input)}`,
    );
  for (const [name, type] of Object.entries(COLUMNS)) {
    const column =
      input.columns.find((each) => each.name === name) ??
      fail(`metric sink source must expose column "${name}"`);
    if (describe(column.dataType) !== type)
      fail(`metric sink source column "${name}" is not of the required type`);
  }
  requireRead(catalog, scope.roleId, [input]);
  if (claim(draft, place, 'metric-sink', written.ifExists)) addItem(draft, place, 'metric-sink', statement);
}

function checkPrefix(prefix: string): void {
  const quoted = JSON.stringify(prefix);
  if (prefix === '') fail('metric sink prefix must not be empty');
  if (!/^[a-z_:][\w:]*$/i.test(prefix))
    fail(`metric sink prefix ${quoted} is not a valid start of a Prometheus metric name`);
  if (!prefix.startsWith(RESERVED_PREFIX))
    fail(`metric sink prefix ${quoted} must start with "${RESERVED_PREFIX}"`);
}

function describe(type: DataType): string | undefined {
  return type.type === 'map' ? `map of ${describe(type.value) ?? ''}` : asBuiltinType(type)?.name;
}
