import type { ItemEntry } from '../../catalog/item-index';
import type { LiveObject } from '../../catalog/live';
import type { Limit } from '../../catalog/rows';
import { formatName, type Name, parentOf, type Setting } from '../../model';
import type { Context, Desired } from '../context';
import { serverKind } from '../server-kind';

/** By the server's word for an object, or a connection's type. */
const OWN_LIMITS: Readonly<Record<string, Limit>> = {
  table: 'max_tables',
  subsource: 'max_sources',
  sink: 'max_sinks',
  secret: 'max_secrets',
  'materialized-view': 'max_materialized_views',
  database: 'max_databases',
  cluster: 'max_clusters',
  role: 'max_roles',
  'network-policy': 'max_network_policies',
  KAFKA: 'max_kafka_connections',
  POSTGRES: 'max_postgres_connections',
  MYSQL: 'max_mysql_connections',
  'SQL SERVER': 'max_sql_server_connections',
  'AWS PRIVATELINK': 'max_aws_privatelink_connections',
};

/** A limit, and the schema, database or cluster within which it counts. */
type Quota = readonly [limit: Limit, within: Name];

/** What one object counts against. A source counts only if it holds data itself. */
function quotasOf(object: Desired | LiveObject): Quota[] {
  if (object.kind === 'schema') return [['max_schemas_per_database', parentOf(object.name)]];
  if (object.kind === 'replica') return [['max_replicas_per_cluster', parentOf(object.name)]];
  if ('id' in object && !object.id.startsWith('u')) return [];
  const kind = object.kind === 'connection' ? object.connectionType : serverKind(object);
  const holdsData = kind === 'source' && (object.kind === 'webhook' || object.primary !== undefined);
  return quotasFor(holdsData ? 'max_sources' : OWN_LIMITS[kind], object.name);
}

function quotasFor(own: Limit | undefined, name: Name): Quota[] {
  return [
    ...(own ? [[own, []] as const] : []),
    ...(name.length === 3 ? [['max_objects_per_schema', parentOf(name)] as const] : []),
  ];
}

/**
 * Notes each of the server's limits that the plan would pass, so that an apply can refuse before its first statement.
 * All that is `created` exists at once, beside the predecessors; only what is `discarded` goes before it.
 */
export function noteLimits(
  created: readonly Desired[],
  discarded: readonly LiveObject[],
  declared: readonly Setting[],
  context: Context,
): void {
  if (created.length === 0) return;
  const { catalog } = context;
  const allowed = new Map(catalog.rows.limits.map(({ name, value }) => [name, value]));
  for (const setting of declared) {
    if (setting.kind === 'parameter' && setting.role === undefined)
      allowed.set(setting.parameter.toLowerCase(), setting.value);
  }

  const tallies = new Map<string, { quota: Quota; count: number; firstOver?: Name }>();
  const count = (object: Desired | LiveObject, change: number, isNew = false): void => {
    tallyUp(quotasOf(object), change, isNew ? object.name : undefined);
  };
  const tallyUp = (quotas: readonly Quota[], change: number, newcomer?: Name): void => {
    for (const quota of quotas) {
      const tally = tallies.get(JSON.stringify(quota)) ?? { quota, count: 0 };
      tallies.set(JSON.stringify(quota), tally);
      tally.count += change;
      if (newcomer && tally.count > parseInt(allowed.get(quota[0]) ?? '')) tally.firstOver ??= newcomer;
    }
  };
  // The type of most items says what they count against, so they need not be parsed.
  const needsParsing = ({ type }: ItemEntry): boolean => type === 'source' || type === 'connection';
  for (const live of [...catalog.containers, ...catalog.itemsWhere(needsParsing)]) count(live, 1);
  for (const entry of catalog.entries())
    if (!needsParsing(entry)) tallyUp(quotasFor(OWN_LIMITS[entry.type], entry.name), 1);
  for (const live of discarded) count(live, -1);
  for (const object of created) count(object, 1, true);

  for (const { quota, count: needed, firstOver } of tallies.values()) {
    if (!firstOver) continue;
    const [limit, within] = quota;
    const place = within.length > 0 ? ` in ${formatName(within)}` : '';
    context.note(
      'over-limit',
      firstOver,
      `The server's ${limit} is ${allowed.get(limit) ?? ''}, and this plan needs ${needed}${place}, counting what it builds beside ` +
        `the objects that it replaces. Drop something first, or have an administrator run: ALTER SYSTEM SET ${limit} = ${needed}`,
    );
  }
}
