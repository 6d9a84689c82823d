import { isRecord, listOf, tagsOf } from '../project/config';
import type { Config } from '../project/config';
import type { Graph } from '../project/graph';
import type { Model } from '../project/nodes';
import type { ColumnProperties, Constraint } from '../project/property-schemas';

/** Columns in dbt's words, by name. Their `meta` and `tags` may be written beside `config` or in it, and show in both. */
export function columnsData(columns: readonly ColumnProperties[]): Config {
  return Object.fromEntries(
    columns.map(({ tests, data_tests, config, ...column }) => {
      const meta = { ...column.meta, ...(isRecord(config.meta) && config.meta) };
      const tags = tagsOf(column.tags, config.tags);
      const { data_type = null, quote = null, granularity = null } = column;
      const constraints = column.constraints.map(constraintData);
      return [
        column.name,
        { ...column, data_type, quote, granularity, constraints, meta, tags, config: { meta, tags } },
      ];
    }),
  );
}

export function modelConstraintsData(constraints: readonly Constraint[]): Config[] {
  return constraints.map((constraint) => ({ ...constraintData(constraint), columns: constraint.columns }));
}

function constraintData(constraint: Constraint): Config {
  const { type, name = null, expression = null, to = null, to_columns = [] } = constraint;
  const { warn_unenforced = true, warn_unsupported = true } = constraint;
  return { type, name, expression, warn_unenforced, warn_unsupported, to, to_columns };
}

/** As dbt infers it: from a constraint, or else from the tests of uniqueness, those with a test for NULL first. */
export function primaryKeyOf(model: Model, graph: Graph): string[] {
  const isKey = ({ type }: Constraint): boolean => type === 'primary_key';
  const declared =
    model.constraints.find(isKey)?.columns ??
    model.columns.find((column) => column.constraints.some(isKey))?.name;
  if (declared) return [declared].flat();
  const testedBy = (...names: string[]): string[] =>
    graph.childrenOf(model).flatMap((child) => {
      const test = child.resourceType === 'test' ? child.generic : undefined;
      if (test?.subject !== model.id || !names.includes(test.name)) return [];
      return listOf(test.arguments.column_name ?? test.arguments.combination_of_columns).map(String);
    });
  const unique = [...new Set(testedBy('unique', 'unique_combination_of_columns'))].sort();
  const notNull = unique.filter((column) => testedBy('not_null').includes(column));
  return notNull.length > 0 ? notNull : unique;
}
