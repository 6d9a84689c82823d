import type { CreateCluster, CreateReplica } from '../ast/create';
import type { Option, OptionValue } from '../ast/parts';
import { compact, type Cursor, type Reader } from './cursor';
import { intervalText, optionalLiteral } from './literals';
import { identifier, ifNotExists, replicaName } from './names';
import { assigned, definitions, forDuration, option, options, type OptionTable, plain } from './options';

const REPLICA_OPTIONS = plain(
  'AVAILABILITY ZONE',
  'BILLED AS',
  'COMPUTE ADDRESSES',
  'COMPUTECTL ADDRESSES',
  'DISK',
  'EXPERIMENTAL ARRANGEMENT COMPRESSION',
  'INTERNAL',
  'INTROSPECTION DEBUGGING',
  'INTROSPECTION INTERVAL',
  'SIZE',
  'STORAGE ADDRESSES',
  'STORAGECTL ADDRESSES',
  'WORKERS',
);

export const CLUSTER_OPTIONS: OptionTable = {
  'AUTO SCALING STRATEGY': assigned(scaling),
  ...plain('AVAILABILITY ZONES', 'DISK', 'EXPERIMENTAL ARRANGEMENT COMPRESSION'),
  ...plain('INTROSPECTION DEBUGGING', 'INTROSPECTION INTERVAL', 'MANAGED'),
  REPLICAS: definitions(REPLICA_OPTIONS),
  ...plain('REPLICATION FACTOR', 'SIZE'),
  SCHEDULE: assigned(schedule),
  ...plain('WORKLOAD CLASS'),
};

export const WAIT_OPTIONS: OptionTable = {
  WAIT: forDuration,
  'WAIT UNTIL READY': assigned((cursor) => ({
    type: 'definition',
    name: '',
    options: options(cursor, plain('TIMEOUT', 'ON TIMEOUT')),
  })),
};

const FEATURES = plain(
  'REOPTIMIZE IMPORTED VIEWS',
  'ENABLE NEW OUTER JOIN LOWERING',
  'ENABLE EAGER DELTA JOINS',
  'ENABLE VARIADIC LEFT JOIN LOWERING',
  'ENABLE LETREC FIXPOINT ANALYSIS',
  'ENABLE JOIN PRIORITIZE ARRANGED',
  'ENABLE PROJECTION PUSHDOWN AFTER RELATION CSE',
);

function schedule(cursor: Cursor): OptionValue {
  if (cursor.oneOf('MANUAL', 'ON REFRESH') === 'MANUAL') return { type: 'schedule', on: 'manual' };
  if (!cursor.take('(')) return { type: 'schedule', on: 'refresh' };
  cursor.expect('HYDRATION TIME ESTIMATE');
  const hydrationTimeEstimate = assigned(intervalText)(cursor);
  cursor.expect(')');
  return { type: 'schedule', on: 'refresh', hydrationTimeEstimate };
}

function scaling(cursor: Cursor): OptionValue {
  const policies = cursor.take('( )') ? [] : options(cursor, { 'ON HYDRATION': onHydration });
  if (policies.filter(({ name }) => name === 'ON HYDRATION').length > 1)
    cursor.refuse('ON HYDRATION specified more than once');
  return { type: 'scaling', policies };
}

/** The size comes first, and only it is required. */
function onHydration(cursor: Cursor): OptionValue {
  const literal: Reader<OptionValue> = () => optionalLiteral(cursor) ?? cursor.expected('a value');
  // The server shows the duration as an interval.
  const linger = assigned((): OptionValue =>
    cursor.take('INTERVAL') ? { type: 'string', value: intervalText(cursor) } : literal(cursor),
  );
  const settings = options(cursor, { 'HYDRATION SIZE': assigned(literal), 'LINGER DURATION': linger });
  const names = settings.flatMap(({ name, unknown }) => (unknown ? [] : name)).join();
  if (names !== 'HYDRATION SIZE' && names !== 'HYDRATION SIZE,LINGER DURATION')
    cursor.refuse('Expected HYDRATION SIZE, and then at most a LINGER DURATION');
  return { type: 'definition', name: '', options: settings };
}

/** Here the parentheses may be left out. */
function looseOptions(cursor: Cursor, table: OptionTable): Option[] {
  return cursor.at('(') ? options(cursor, table) : cursor.list(() => option(cursor, table));
}

export function createCluster(cursor: Cursor): CreateCluster {
  return compact({
    type: 'create-cluster',
    ifExists: ifNotExists(cursor),
    name: [identifier(cursor)],
    options: looseOptions(cursor, CLUSTER_OPTIONS),
    features: cursor.after('FEATURES', () => options(cursor, FEATURES)),
  });
}

export function createReplica(cursor: Cursor): CreateReplica {
  return compact({
    type: 'create-replica',
    ifExists: ifNotExists(cursor),
    name: replicaName(cursor),
    options: looseOptions(cursor, REPLICA_OPTIONS),
  });
}
