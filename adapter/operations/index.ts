import type { Members } from '../context/context';
import type { Database } from '../database/database';
import type { Value } from '../jinja';
import type { Namer } from '../project/naming';
import { clusterOperations } from './clusters';
import type { Operator } from './operator';
import { readinessOperations } from './readiness';
import { tagOperations } from './tags';

export const OPERATION_NAMES =
  `create_cluster create_unmanaged_cluster alter_cluster_auto_scaling_strategy drop_cluster
  is_cluster_ready are_clusters_ready await_cluster_ready cluster_exists schema_exists
  set_cluster_ci_tag set_schema_ci_tag check_cluster_ci_tag check_schema_ci_tag`.split(/\s+/);

/** The macros that dbt-materialize has for managing clusters. While a project is parsed, each gives an empty text. */
export function operationMembers(namer: Namer, database: Database | undefined): Members {
  const operation = (name: string, environment: Operator['environment']): Value => {
    if (!database) return () => '';
    const operator = { database, namer, environment };
    return (
      { ...clusterOperations(operator), ...readinessOperations(operator), ...tagOperations(operator) }[
        name
      ] ?? null
    );
  };
  return Object.fromEntries(
    OPERATION_NAMES.map((name): [string, Members[string]] => [
      name,
      ({ environment }) => operation(name, environment),
    ]),
  );
}
