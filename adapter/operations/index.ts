import type { Value } from '../jinja';
import { clusterOperations } from './clusters';
import type { Operator } from './operator';
import { readinessOperations } from './readiness';
import { tagOperations } from './tags';

/** The macros that dbt-materialize has for managing clusters. */
export const OPERATION_NAMES =
  `create_cluster create_unmanaged_cluster alter_cluster_auto_scaling_strategy drop_cluster
  is_cluster_ready are_clusters_ready await_cluster_ready cluster_exists schema_exists
  set_cluster_ci_tag set_schema_ci_tag check_cluster_ci_tag check_schema_ci_tag`.split(/\s+/);

export function findOperation(name: string, operator: Operator): Value | undefined {
  return { ...clusterOperations(operator), ...readinessOperations(operator), ...tagOperations(operator) }[
    name
  ];
}
