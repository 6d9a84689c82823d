import type { DataType, Option } from '../../core/sql';
import type { Catalog } from '../catalog/catalog';
import { isBuiltin } from '../catalog/entries';
import { fullName } from '../catalog/names';
import { findOption, optionFlag } from '../catalog/options';
import { asBuiltinType } from '../catalog/types';
import type { Body } from '../ddl/views';
import { upstreamOf } from '../engine/assembly';

/** How the server represents a type, where that is not its own name. */
const REPRESENTATIONS: Partial<Record<string, string>> = {
  int2: 'int16',
  int4: 'int32',
  int8: 'int64',
  uint2: 'uint16',
  uint4: 'uint32',
  uint8: 'uint64',
  oid: 'uint32',
  char: 'uint8',
  float4: 'float32',
  float8: 'float64',
  bytea: 'bytes',
  text: 'string',
  varchar: 'string',
  bpchar: 'string',
  name: 'string',
};

/** The sandbox has no optimizer, so a plan is one operator over what the query reads, annotated as the server's root is. */
export function planText(
  catalog: Catalog,
  { columns, keys, inputs }: Body,
  options: readonly Option[],
  title?: string,
): string {
  // The arity is shown unless it is turned off.
  const isShown = (option: string): boolean =>
    findOption(options, option) ? optionFlag(options, option) === true : option === 'ARITY';
  const annotations = Object.entries({
    ARITY: `arity: ${columns.length}`,
    TYPES: `types: "(${columns.map(({ dataType, notNull }) => representation(dataType) + (notNull ? '' : '?')).join(', ')})"`,
    KEYS: `keys: "(${keys.map((key) => `[${key.join(', ')}]`).join(', ')})"`,
  }).flatMap(([option, text]) => (isShown(option) ? text : []));
  const reads = upstreamOf(catalog, inputs, ({ type }) => type === 'view')
    .filter((item) => item.type !== 'view' || isBuiltin(item))
    .map((item) => `  ReadStorage ${fullName(catalog, item)}`);
  const lines = [
    `Evaluate${annotations.length > 0 ? ` // { ${annotations.join(', ')} }` : ''}`,
    ...reads.sort(),
  ];
  return `${(title === undefined ? lines : [`${title}:`, ...lines.map((line) => `  ${line}`)]).join('\n')}\n`;
}

function representation(dataType: DataType): string {
  if (dataType.type === 'list') return `r_list(${representation(dataType.element)})`;
  if (dataType.type === 'map') return `r_map(${representation(dataType.value)})`;
  const { name = 'record', element = name } = asBuiltinType(dataType) ?? {};
  const scalar = `r_${REPRESENTATIONS[element] ?? element}`;
  return element === name ? scalar : `r_array(${scalar})`;
}
