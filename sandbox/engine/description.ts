import { tokenize } from '../../core/sql';
import type { Catalog } from '../catalog/catalog';
import { isPostgresType } from './binary';
import { ELEMENT_TYPES } from './prelude/types';
import type { Step, StepResult } from './steps';
import { materializeType, wireType, type Field, type WireType } from './types';

export interface Description {
  readonly parameters: readonly WireType[];
  /** Absent for a statement that gives no rows. */
  readonly fields?: readonly Field[];
}

const NAME_LIMIT = 63;

const typeNames = (column: string): string =>
  `to_json(ARRAY(SELECT (SELECT typname FROM pg_type WHERE oid = type) FROM unnest(${column}) AS type))`;

/** A row description would give a domain's base type, which loses `uint8` and every list. */
const TYPES_OF_DESCRIBED: Step = {
  sql: `SELECT ${typeNames('parameter_types')}, ${typeNames('result_types')} FROM pg_prepared_statement()`,
};

/** The parameter types that a client named and Postgres knows. The rest are inferred. */
export function declaredTypes(oids: readonly number[]): number[] {
  return oids.map((oid) => (isPostgresType(oid) ? oid : 0));
}

export function describeSteps(sql: string, oids: readonly number[]): Step[] {
  return [{ sql, types: declaredTypes(oids), mode: 'describe' }, TYPES_OF_DESCRIBED];
}

export function readDescription(
  catalog: Catalog,
  sql: string,
  [described, types]: readonly StepResult[],
): Description {
  const [parameterNames = [], resultNames = []] = (types?.rows[0] ?? []).map(
    (json) => JSON.parse(json ?? '[]') as string[],
  );
  const fields = (described?.columns ?? []).map(({ name, size, modifier }, index): Field => {
    const dataType = materializeType(catalog, resultNames[index] ?? 'text', modifier);
    return { name: columnName(name, sql), dataType, type: wireType(dataType, size, modifier) };
  });
  return { parameters: parameterNames.map((name) => wireType(materializeType(catalog, name))), fields };
}

/** Undoes what Postgres did to a name: it cuts a long one short, and calls a list or a map by our names for them. */
function columnName(name: string, sql: string): string {
  if (name === 'mz_list' || ELEMENT_TYPES.some((element) => name === `${element} list`)) return 'list';
  if (name === 'mz_map' || name.startsWith('map[text=>')) return 'map';
  if (Buffer.byteLength(name) <= NAME_LIMIT - 4) return name;
  const isWhole = (long: string): boolean => Buffer.byteLength(long) > NAME_LIMIT && long.startsWith(name);
  return tokenize(sql).find(({ kind, value }) => kind === 'identifier' && isWhole(value))?.value ?? name;
}
