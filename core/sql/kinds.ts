// The kinds of object that SQL has words for. The grammar, the model and the planner all derive from this table.
import type { Privilege } from './ast/access';

export interface KindFacts {
  /** As in `DROP MATERIALIZED VIEW`. */
  readonly keyword: string;
  /** As in `SHOW MATERIALIZED VIEWS`. Absent where statements do not agree on one. */
  readonly plural?: string;
  /** What it can be granted with. */
  readonly privileges: readonly Privilege[];
  /** It has a namespace of its own. All other kinds are items, which share that of their schema. */
  readonly isOutsideSchemas?: true;
  /** It runs `IN CLUSTER`. */
  readonly hasCluster?: true;
  readonly hasShowCreate?: true;
  /** There is no `ALTER` and no `COMMENT` for it, so it also keeps its first owner. */
  readonly isImmutable?: true;
  /** The first version whose catalog shows it, as `mz_version_num()` gives it. */
  readonly listedSince?: number;
}

const READ = ['SELECT'] as const;
const USE = ['USAGE'] as const;
const CONTAINER = { privileges: ['USAGE', 'CREATE'], isOutsideSchemas: true } as const;
const RUNNING = { hasCluster: true, hasShowCreate: true } as const;

/** In the order in which the server's syntax errors list them. */
const FACTS = {
  table: {
    keyword: 'TABLE',
    plural: 'TABLES',
    privileges: ['INSERT', 'SELECT', 'UPDATE', 'DELETE'],
    hasShowCreate: true,
  },
  view: { keyword: 'VIEW', plural: 'VIEWS', privileges: READ, hasShowCreate: true },
  'materialized-view': {
    keyword: 'MATERIALIZED VIEW',
    plural: 'MATERIALIZED VIEWS',
    privileges: READ,
    ...RUNNING,
  },
  source: { keyword: 'SOURCE', plural: 'SOURCES', privileges: READ, ...RUNNING },
  sink: { keyword: 'SINK', plural: 'SINKS', privileges: [], ...RUNNING },
  'metric-sink': {
    keyword: 'METRIC SINK',
    plural: 'METRIC SINKS',
    privileges: [],
    ...RUNNING,
    isImmutable: true,
    listedSince: 2604100,
  },
  index: { keyword: 'INDEX', plural: 'INDEXES', privileges: [], ...RUNNING },
  type: { keyword: 'TYPE', plural: 'TYPES', privileges: USE, hasShowCreate: true },
  role: { keyword: 'ROLE', plural: 'ROLES', privileges: [], isOutsideSchemas: true },
  // Before the cluster, whose keyword starts this one.
  replica: { keyword: 'CLUSTER REPLICA', plural: 'CLUSTER REPLICAS', privileges: [], isOutsideSchemas: true },
  cluster: { keyword: 'CLUSTER', plural: 'CLUSTERS', ...CONTAINER, hasShowCreate: true },
  secret: { keyword: 'SECRET', plural: 'SECRETS', privileges: USE },
  connection: { keyword: 'CONNECTION', plural: 'CONNECTIONS', privileges: USE, hasShowCreate: true },
  database: { keyword: 'DATABASE', plural: 'DATABASES', ...CONTAINER },
  schema: { keyword: 'SCHEMA', plural: 'SCHEMAS', ...CONTAINER },
  function: { keyword: 'FUNCTION', privileges: [] },
  'network-policy': { keyword: 'NETWORK POLICY', privileges: USE, isOutsideSchemas: true },
} as const satisfies Record<string, KindFacts>;

export type ObjectKind = keyof typeof FACTS;

/** The kinds that have a namespace of their own. */
export type OuterKind = {
  [Kind in ObjectKind]: (typeof FACTS)[Kind] extends { isOutsideSchemas: true } ? Kind : never;
}[ObjectKind];

export type ItemKind = Exclude<ObjectKind, OuterKind | 'function'>;

export const KIND_FACTS: Readonly<Record<ObjectKind, KindFacts>> = FACTS;

/** Nothing for a word that is no kind of SQL's, such as `subsource`. */
export function factsOf(kind: string): KindFacts | undefined {
  return Object.hasOwn(FACTS, kind) ? KIND_FACTS[kind as ObjectKind] : undefined;
}

export function isOuterKind(kind: string): kind is OuterKind {
  return factsOf(kind)?.isOutsideSchemas === true;
}
