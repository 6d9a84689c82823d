import { sortedBy } from '../collections';
import { stringOption } from '../model';
import { type Option, parseStatement } from '../sql';
import type { Directory } from './directory';
import type { LiveObject } from './live';
import type { CatalogRows, Row } from './rows';

const COMPRESSION = 'EXPERIMENTAL ARRANGEMENT COMPRESSION';

/** The objects outside schemas. They have no stored SQL, so their options come from columns. */
export function readContainers(rows: CatalogRows, directory: Directory): LiveObject[] {
  return [
    ...rows.roles.map((row): LiveObject => {
      const [login, superuser] = [row.rolcanlogin === 'true', row.rolsuper === 'true'];
      return { kind: 'role', ...directory.describe('role', row), login, superuser };
    }),
    ...rows.policies.map((row): LiveObject => {
      const own = rows.policyRules.filter((rule) => rule.policy_id === row.id);
      const rules = sortedBy(own, (rule) => rule.name).map(({ policy_id, ...rule }) => rule);
      return { kind: 'network-policy', ...directory.describe('network-policy', row), rules };
    }),
    ...rows.clusters.map((row): LiveObject => {
      const resize = rows.resizes.find(({ cluster_id }) => cluster_id === row.id);
      return {
        kind: 'cluster',
        ...directory.describe('cluster', row),
        options: [...clusterOptions(row, rows), ...shownOptions(row, rows)],
        ...(resize && { resizingTo: resizeOptions(resize.target) }),
      };
    }),
    ...rows.replicas.map((row): LiveObject => {
      const options = [...text('SIZE', row.size), ...text('AVAILABILITY ZONE', row.availability_zone)];
      return {
        kind: 'replica',
        ...directory.describe('replica', row),
        options: [...options, ...flag('DISK', row.disk)],
      };
    }),
    ...rows.databases.map((row): LiveObject => ({
      kind: 'database',
      ...directory.describe('database', row),
    })),
    ...rows.schemas.map((row): LiveObject => ({ kind: 'schema', ...directory.describe('schema', row) })),
  ];
}

function clusterOptions(row: Row<'clusters'>, rows: CatalogRows): Option[] {
  if (row.managed !== 'true') return [];
  const schedule = rows.schedules.find(({ cluster_id }) => cluster_id === row.id);
  const zones = row.availability_zones.match(/[^{},"]+/g) ?? [];
  const options: Option[] = [
    ...text('SIZE', row.size),
    ...count('REPLICATION FACTOR', row.replication_factor),
    ...flag('DISK', row.disk),
    ...flag('INTROSPECTION DEBUGGING', row.introspection_debugging),
    ...text('INTROSPECTION INTERVAL', row.introspection_interval),
    zonesOption(zones),
  ];
  if (schedule?.type !== 'on-refresh')
    return [...options, { name: 'SCHEDULE', value: { type: 'schedule', on: 'manual' } }];
  const hydrationTimeEstimate = schedule.refresh_hydration_time_estimate || undefined;
  return [
    ...options,
    { name: 'SCHEDULE', value: { type: 'schedule', on: 'refresh', hydrationTimeEstimate } },
  ];
}

/** The options of a cluster that no column holds. One that is off is left out, as on servers that lack it. */
function shownOptions({ id }: Row<'clusters'>, { shown }: CatalogRows): Option[] {
  const sql = shown.find((row) => row.type === 'cluster' && row.id === id)?.create_sql;
  const statement = sql === undefined ? undefined : parseStatement(sql, { unknownOptions: true });
  if (statement?.type !== 'create-cluster') return [];
  return statement.options.filter(
    ({ name, value, unknown }) =>
      (unknown ?? (name === 'AUTO SCALING STRATEGY' || name === COMPRESSION)) &&
      !(value?.type === 'boolean' && !value.value),
  );
}

interface ResizeTarget {
  readonly arrangement_compression?: boolean;
  readonly size?: string;
  readonly replication_factor?: number;
  readonly availability_zones?: readonly string[];
  readonly logging?: { log_logging: boolean; interval: { secs: number; nanos: number } | null };
}

function resizeOptions(target: string): Option[] {
  const {
    size = '',
    replication_factor = '',
    availability_zones,
    logging,
    arrangement_compression = '',
  } = JSON.parse(target) as ResizeTarget;
  const { secs = 0, nanos = 0 } = logging?.interval ?? {};
  return [
    ...text('SIZE', size),
    ...count('REPLICATION FACTOR', String(replication_factor)),
    ...(availability_zones ? [zonesOption(availability_zones)] : []),
    ...flag('INTROSPECTION DEBUGGING', String(logging?.log_logging ?? '')),
    ...text('INTROSPECTION INTERVAL', logging ? `${secs * 1000 + nanos / 1e6}ms` : ''),
    ...flag(COMPRESSION, String(arrangement_compression)),
  ];
}

function zonesOption(zones: readonly string[]): Option {
  const values = zones.map((value) => ({ type: 'string' as const, value }));
  return { name: 'AVAILABILITY ZONES', value: { type: 'list', values } };
}

function text(name: string, value: string): Option[] {
  return value === '' ? [] : [stringOption(name, value)];
}

function count(name: string, value: string): Option[] {
  return value === '' ? [] : [{ name, value: { type: 'number', value } }];
}

function flag(name: string, value: string): Option[] {
  return value === '' ? [] : [{ name, value: { type: 'boolean', value: value === 'true' } }];
}
