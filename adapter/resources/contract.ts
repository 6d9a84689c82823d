import { ProjectError } from '../../core/errors';
import { quoteIdentifier } from '../../core/sql';
import { translateType } from '../context/column';
import type { Database } from '../database/database';
import { describeQuery } from '../database/introspection';
import { atPlace, errorAt } from '../problems';
import { isRecord } from '../project/config';
import { labelOf } from '../project/nodes';
import type { Model, Node } from '../project/nodes';
import { asIdentifier } from './names';

export function hasContract(node: Node): node is Model {
  return (
    node.resourceType === 'model' && isRecord(node.config.contract) && node.config.contract.enforced === true
  );
}

/** Names and types must agree; their order and type modifiers need not. */
export function checkContract(
  model: Model,
  actualColumns: readonly { name: string; type: string }[],
  database: Database,
): void {
  const breach = (reason: string): string =>
    errorAt(model.place, `the contract of '${labelOf(model)}' is broken: ${reason}`).message;
  const untyped = model.columns.filter(({ data_type }) => data_type === undefined);
  if (model.columns.length === 0 || untyped.length > 0) {
    const which = untyped.map(({ name }) => name).join(', ');
    throw errorAt(
      model.place,
      `the contract of '${labelOf(model)}' must list every column with its data_type${which && `, also ${which}`}`,
    );
  }
  const casts = model.columns.map(
    ({ name, quote, data_type = '' }) =>
      `CAST(NULL AS ${translateType(data_type)}) AS ${quoteIdentifier(quote ? name : asIdentifier(name))}`,
  );
  const promised = atPlace(model.place, 'in the contract', () =>
    describeQuery(database, `SELECT ${casts.join(', ')}`),
  );
  const actual = new Map(actualColumns.map(({ name, type }) => [name, type]));
  const breaches = [
    ...promised.flatMap(({ name, type }) => {
      const found = actual.get(name);
      if (found === type) return [];
      return breach(
        found === undefined ? `the model has no column ${name}` : `column ${name} is ${found}, not ${type}`,
      );
    }),
    ...actualColumns
      .filter(({ name }) => !promised.some((column) => column.name === name))
      .map(({ name, type }) => breach(`column ${name} (${type}) is not in the contract`)),
  ];
  if (breaches.length > 0) throw new ProjectError(breaches);
}
