import { quoteIdentifier, quoteString } from '../../core/sql/quote';
import { defineFunction, fail, toText } from '../jinja';
import type { Value } from '../jinja';
import type { Operator } from './operator';

type Kind = 'cluster' | 'schema';

const OWNERS = {
  cluster: 'mz_catalog.mz_clusters o',
  schema:
    'mz_catalog.mz_schemas o JOIN mz_catalog.mz_databases d ON d.id = o.database_id AND d.name = current_database()',
};

/** Nothing if there is no such cluster or schema. */
export function findContainer(
  { database }: Operator,
  kind: Kind,
  name: string,
): { comment: string | null } | undefined {
  const [row] = database.query(
    `SELECT c.comment FROM ${OWNERS[kind]}
     LEFT JOIN mz_internal.mz_comments c ON c.id = o.id AND c.object_type = '${kind}'
     WHERE o.name = ${quoteString(name)}`,
  ).rows;
  return row && { comment: row[0] ?? null };
}

/** A CI job names itself in CI_TAG, and leaves that as the comment of what it creates. */
export function setTag({ database }: Operator, kind: Kind, name: string, tag = process.env.CI_TAG): void {
  if (tag) database.query(`COMMENT ON ${kind.toUpperCase()} ${quoteIdentifier(name)} IS ${quoteString(tag)}`);
}

/** Whether this job created it. It is an error if another did. */
export function hasTag(operator: Operator, kind: Kind, name: string, tag = process.env.CI_TAG): boolean {
  const comment = tag ? findContainer(operator, kind, name)?.comment : undefined;
  if (!comment) return false;
  return (
    comment === tag ||
    fail(
      `the ${kind} ${name} belongs to another CI job, '${comment}'. Wait for that one, or use another name`,
    )
  );
}

export function tagOperations(operator: Operator): Record<string, Value> {
  const operationsOf = (kind: Kind): Record<string, Value> => {
    const tagOf = (given: Value | undefined): string | undefined =>
      given === undefined ? undefined : toText(given);
    return {
      [`${kind}_exists`]: defineFunction(
        `${kind}_exists`,
        [kind],
        (name) => findContainer(operator, kind, toText(name)) !== undefined,
      ),
      [`set_${kind}_ci_tag`]: defineFunction(`set_${kind}_ci_tag`, [kind, 'ci_tag?'], (name, tag) => {
        setTag(operator, kind, toText(name), tagOf(tag));
        return '';
      }),
      [`check_${kind}_ci_tag`]: defineFunction(`check_${kind}_ci_tag`, [kind, 'ci_tag?'], (name, tag) =>
        hasTag(operator, kind, toText(name), tagOf(tag)),
      ),
    };
  };
  return { ...operationsOf('cluster'), ...operationsOf('schema') };
}
