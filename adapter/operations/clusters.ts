import { quoteIdentifier, quoteString } from '../../core/sql/quote';
import { textOrNothing } from '../context/relation';
import { defineFunction, fail, isTruthy, toText } from '../jinja';
import type { Value } from '../jinja';
import { asIdentifier } from '../resources/names';
import { say } from './operator';
import type { Operator } from './operator';
import { findContainer, hasTag, setTag } from './tags';

const required = (value: Value, name: string): string =>
  textOrNothing(value) || fail(`${name} must not be empty`);

export function clusterOperations(operator: Operator): Record<string, Value> {
  const { database } = operator;
  return {
    create_cluster: defineFunction(
      'create_cluster',
      [
        'cluster_name',
        'size',
        'replication_factor?',
        'schedule_type?',
        'refresh_hydration_time_estimate?',
        'ignore_existing_objects?',
        'force_deploy_suffix?',
        'auto_scaling_strategy?',
      ],
      (name, size, factor, schedule, estimate, ignoresObjects, hasSuffix, scaling) => {
        const options = [
          `SIZE = ${quoteString(required(size, 'size'))}`,
          ...scheduleOptions(schedule, factor, estimate),
          ...(isTruthy(scaling) ? [scalingOption(scaling ?? null)] : []),
        ];
        return create(operator, name, hasSuffix, ignoresObjects, () => `(${options.join(', ')})`);
      },
    ),
    create_unmanaged_cluster: defineFunction(
      'create_unmanaged_cluster',
      ['cluster_name', 'origin_cluster', 'ignore_existing_objects?', 'force_deploy_suffix?'],
      (name, origin, ignoresObjects, hasSuffix) =>
        create(operator, name, hasSuffix, ignoresObjects, () =>
          replicasLike(operator, required(origin, 'origin_cluster')),
        ),
    ),
    alter_cluster_auto_scaling_strategy: defineFunction(
      'alter_cluster_auto_scaling_strategy',
      ['cluster_name', 'auto_scaling_strategy?'],
      (given, scaling = null) => {
        const name = required(given, 'cluster_name');
        const change = scaling === null ? 'RESET (AUTO SCALING STRATEGY)' : `SET (${scalingOption(scaling)})`;
        database.query(`ALTER CLUSTER ${quoteIdentifier(name)} ${change}`);
        say(operator, `Changed the autoscaling of cluster ${name}.`);
        return '';
      },
    ),
    drop_cluster: defineFunction('drop_cluster', ['cluster_name'], (given) => {
      const name = clusterToDrop(given);
      const held = countObjects(operator, name);
      if (held > 0) {
        fail(
          `objects still run on the cluster ${name}, and no drop cascades. ` +
            'Drop them first, or call drop_cluster with run-operation, which takes consent for them',
        );
      }
      database.query(`DROP CLUSTER IF EXISTS ${quoteIdentifier(name)}`);
      say(operator, `Dropped cluster ${name}.`);
      return '';
    }),
  };
}

/** Unlike the other operations, this one takes its name as SQL text. */
export function clusterToDrop(given: Value): string {
  return asIdentifier(required(given, 'cluster_name'));
}

/** Gives the cluster's name. One that exists is kept if it is empty, if this CI job made it, or if the caller says so. */
function create(
  operator: Operator,
  given: Value,
  hasSuffix: Value | undefined,
  ignoresObjects: Value | undefined,
  definition: () => string,
): string {
  const name = operator.namer.cluster(required(given, 'cluster_name'), isTruthy(hasSuffix)) ?? '';
  if (!findContainer(operator, 'cluster', name)) {
    operator.database.query(`CREATE CLUSTER ${quoteIdentifier(name)} ${definition()}`);
    setTag(operator, 'cluster', name);
    say(operator, `Created cluster ${name}.`);
  } else if (
    countObjects(operator, name) === 0 ||
    hasTag(operator, 'cluster', name) ||
    isTruthy(ignoresObjects)
  ) {
    say(operator, `The cluster ${name} exists already, and is left as it is.`);
  } else {
    fail(
      `the cluster ${name} exists already, and objects run on it. To use it all the same, pass ignore_existing_objects: true`,
    );
  }
  return name;
}

function countObjects({ database }: Operator, cluster: string): number {
  const { rows } = database.query(
    `SELECT count(*) FROM mz_catalog.mz_objects o JOIN mz_catalog.mz_clusters c ON c.id = o.cluster_id
     WHERE c.name = ${quoteString(cluster)} AND o.id LIKE 'u%'`,
  );
  return Number(rows[0]?.[0]);
}

function scheduleOptions(...given: readonly (Value | undefined)[]): string[] {
  const [schedule = 'manual', factor, estimate] = given.map(textOrNothing);
  if (schedule === 'on-refresh')
    return [
      `SCHEDULE = ON REFRESH${estimate ? ` (HYDRATION TIME ESTIMATE = ${quoteString(estimate)})` : ''}`,
    ];
  if (schedule !== 'manual') fail(`schedule_type is manual or on-refresh, not '${schedule}'`);
  if (factor === undefined) return [];
  return /^\d+$/.test(factor)
    ? [`REPLICATION FACTOR = ${factor}`]
    : fail(`replication_factor is a whole number, not '${factor}'`);
}

/** An empty mapping switches autoscaling off. */
function scalingOption(strategy: Value): string {
  if (strategy instanceof Map && strategy.size === 0) return 'AUTO SCALING STRATEGY = ()';
  const onHydration =
    strategy instanceof Map && strategy.size === 1 ? strategy.get('on_hydration') : undefined;
  const words = new Map<Value, string>([
    ['hydration_size', 'HYDRATION SIZE'],
    ['linger_duration', 'LINGER DURATION'],
  ]);
  if (
    !(onHydration instanceof Map) ||
    !onHydration.has('hydration_size') ||
    [...onHydration.keys()].some((key) => !words.has(key))
  )
    return fail(
      "write auto_scaling_strategy as {on_hydration: {hydration_size: '800cc', linger_duration: '15s'}}",
    );
  const settings = [...words].flatMap(([key, word]) => {
    const value = onHydration.get(key) ?? null;
    return value === null ? [] : `${word} = ${quoteString(toText(value))}`;
  });
  return `AUTO SCALING STRATEGY = (ON HYDRATION (${settings.join(', ')}))`;
}

function replicasLike(operator: Operator, origin: string): string {
  if (!findContainer(operator, 'cluster', origin)) fail(`there is no cluster ${origin} to copy`);
  const { rows } = operator.database.query(
    `SELECT r.name, r.size, r.availability_zone
     FROM mz_catalog.mz_cluster_replicas r JOIN mz_catalog.mz_clusters c ON c.id = r.cluster_id
     WHERE c.name = ${quoteString(origin)} AND r.id NOT IN (SELECT id FROM mz_internal.mz_internal_cluster_replicas)
     ORDER BY r.name`,
  );
  const replicas = rows.map(([name, size, zone]) => {
    const sized = size ?? fail(`the replica ${origin}.${name ?? ''} has no size, so it cannot be copied`);
    return `${quoteIdentifier(name ?? '')} (SIZE ${quoteString(sized)}${zone ? `, AVAILABILITY ZONE ${quoteString(zone)}` : ''})`;
  });
  return `REPLICAS (${replicas.join(', ')})`;
}
