import type { ColumnChange } from '../plan/plan-types';
import type { Option } from '../sql';
import type { TypedColumn } from './columns';

/** What the optimizer has proved of a materialized view's rows. A replacement must agree on all of it. */
export interface Guarantees {
  readonly nullable: readonly boolean[];
  /** Sets of columns that are unique together. The empty set says that there is at most one row. */
  readonly keys: readonly (readonly string[])[];
}

/** Either a replacement view fits, or this is what stands in its way. */
export type Fit = 'fits' | Pick<ColumnChange, 'nullability' | 'keys'>;

/** The plan's root is its last line that is not indented. The server may add annotations that were not asked for. */
const ANNOTATED_ROOT = /^\S.* \/\/ \{ .*types: "\((.*)\)", keys: "\(([^"]*)\)".* \}$/gm;

/** Reads the answer to `EXPLAIN … WITH (TYPES, KEYS)`. Nothing if it has another form, which is no stable interface. */
export function guaranteesOf(
  plan: string,
  columns: readonly TypedColumn[],
  options: readonly Option[],
): Guarantees | undefined {
  const [, typeList, keyList = ''] = [...plan.matchAll(ANNOTATED_ROOT)].at(-1) ?? [];
  const types = typeList === undefined ? undefined : outermost(typeList).split(', ');
  if (types?.length !== columns.length) return undefined;
  // The server adds these after it has optimized.
  const asserted = options.filter(({ name }) => name === 'ASSERT NOT NULL').map(columnOf);
  return {
    nullable: columns.map(
      ({ name }, index) => types[index]?.endsWith('?') === true && !asserted.includes(name),
    ),
    keys: [...keyList.matchAll(/\[([\d, ]*)\]/g)].map(([, key = '']) =>
      (key.match(/\d+/g) ?? []).map((position) => columns[Number(position)]?.name ?? position),
    ),
  };
}

/** The list without what its types hold in brackets, such as the fields of a record. */
function outermost(types: string): string {
  const shorter = types.replace(/[([{][^()[\]{}]*[)\]}]/g, '');
  return shorter === types ? types : outermost(shorter);
}

function columnOf({ value }: Option): string | undefined {
  return value?.type === 'name' ? value.parts[0] : undefined;
}

/** Nothing where all that can be seen agrees, but a type has parts that cannot be seen. */
export function compareGuarantees(
  before: Guarantees,
  after: Guarantees,
  columns: readonly TypedColumn[],
): Fit | undefined {
  const nullability = columns.flatMap(({ name }, index) =>
    before.nullable[index] === after.nullable[index]
      ? []
      : { name, nullable: after.nullable[index] === true },
  );
  const asSet = ({ keys }: Guarantees): string =>
    JSON.stringify(keys.map((key) => JSON.stringify(key)).sort());
  const keepsKeys = asSet(before) === asSet(after);
  if (nullability.length === 0 && keepsKeys)
    return columns.every(({ isExact }) => isExact) ? 'fits' : undefined;
  return {
    ...(nullability.length > 0 && { nullability }),
    ...(!keepsKeys && { keys: { from: before.keys, to: after.keys } }),
  };
}
