import { ServerError } from '../../core';
import { itemKey } from '../../core/model';
import { quoteIdentifier } from '../../core/sql';
import { translateType } from '../context/column';
import { readOnly } from '../database/database';
import type { Database } from '../database/database';
import { describeQuery } from '../database/introspection';
import type { TypedColumn } from '../database/introspection';
import { catalogName, isEphemeral } from '../project/nodes';
import type { RelationNode } from '../project/nodes';
import { asIdentifier } from '../resources/names';
import type { Rollout } from './rollout';
import { Undeployed } from './undeployed';

type Rows = readonly Readonly<Record<string, unknown>>[];

/**
 * The columns that a unit test's rows are cast to. They are those that the input has in the project, deployed or not.
 * Behind a source that does not exist yet, they come from the properties files, and failing that, from the rows.
 */
export function fixtureColumns(
  rollout: Rollout,
  database: Database,
  input: RelationNode,
  rows: Rows,
): TypedColumn[] {
  const { compiler, catalog } = rollout.setting;
  const { graph } = rollout.project;
  const query =
    input.resourceType === 'model' && isEphemeral(input)
      ? compiler.compile(input, readOnly(database))
      : `SELECT * FROM ${compiler.relationOf(input).toString()}`;
  const undeployed = new Undeployed(rollout, 'columns');
  const onServer = describeIfThere(database, undeployed.inline(query));
  if (onServer) return onServer;

  const documented = new Map(
    [...graph.ofType('source'), ...graph.ofType('model')]
      .filter((node) => node !== input && documentedColumns(node).length > 0)
      .map((node) => [itemKey(catalogName(node.relation)), documentedColumns(node)]),
  );
  const onDocumented = undeployed.inline(query, (name) => {
    const casts = (catalog.item(name) ? undefined : documented.get(itemKey(name)))?.map(
      (column) => `CAST(NULL AS ${column.type}) AS ${quoteIdentifier(column.name)}`,
    );
    return casts && { query: `SELECT ${casts.join(', ')}` };
  });
  return describeIfThere(database, onDocumented) ?? guessColumns(input, rows);
}

/** The server's words for a relation that is missing, or a column that the properties files leave out. */
const MISSING = /^(unknown (catalog item|schema|database)|column .* does not exist)/;

function describeIfThere(database: Database, query: string): TypedColumn[] | undefined {
  try {
    return describeQuery(database, query);
  } catch (error) {
    if (error instanceof ServerError && MISSING.test(error.message)) return undefined;
    throw error;
  }
}

function documentedColumns({ columns }: RelationNode): TypedColumn[] {
  return columns.flatMap(({ name, quote, data_type }) =>
    data_type === undefined
      ? []
      : { name: quote ? name : asIdentifier(name), type: translateType(data_type) },
  );
}

function guessColumns(input: RelationNode, rows: Rows): TypedColumn[] {
  const columns = new Map(documentedColumns(input).map((column) => [column.name.toLowerCase(), column]));
  for (const name of [...input.columns.map((column) => column.name), ...rows.flatMap(Object.keys)]) {
    if (columns.has(name.toLowerCase())) continue;
    const values = rows.map((row) => row[name] ?? null).filter((value) => value !== null);
    columns.set(name.toLowerCase(), { name: asIdentifier(name), type: guessType(values) });
  }
  return [...columns.values()];
}

/** The first that fits every value. A fixture in CSV has only text, so it goes by the spelling. */
const SPELLINGS = [
  ['boolean', /^(true|false)$/i],
  ['integer', /^-?(0|[1-9]\d{0,8})$/],
  ['numeric', /^-?(0|[1-9]\d*)(\.\d+)?$/],
  ['date', /^\d{4}-\d\d-\d\d$/],
  ['timestamp', /^\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:[\d.]+)?)?$/],
  ['jsonb', /^[[{]/],
] as const;

function guessType(values: readonly unknown[]): string {
  const texts = values.map((value) => (typeof value === 'string' ? value : JSON.stringify(value)));
  const [type = 'text'] = SPELLINGS.find(([, form]) => texts.every((text) => form.test(text))) ?? [];
  return texts.length > 0 ? type : 'text';
}
