import { sortedBy } from '../../collections';
import {
  type Cluster,
  type Database,
  type NetworkPolicy,
  optionNamed,
  type Replica,
  type Role,
  type Schema,
  stringOption,
  withoutOptions,
} from '../../model';
import { type Option, printOption } from '../../sql';
import { sqlTarget } from '../server-kind';
import { type KindRules, mismatch } from './kind';
import { alterOptions, canonicalOptions, compareOptions, type OptionRules } from './options';

export const database: KindRules<Database> = {
  create: ({ name }) => ({ type: 'create-database', name }),
  compare: () => [],
  hasFixedName: true,
};

export const schema: KindRules<Schema> = {
  create: ({ name }) => ({ type: 'create-schema', name }),
  compare: () => [],
};

/** The server sets `DISK` by the size, and the catalog shows none of the others. */
const UNSEEN = ['DISK', 'MANAGED', 'REPLICAS', 'WORKLOAD CLASS'];

const SCALING = 'AUTO SCALING STRATEGY';
const COMPRESSION = 'EXPERIMENTAL ARRANGEMENT COMPRESSION';

/** A scaling strategy with no policy, which declares that the cluster does not scale. */
function isNoScaling({ value }: Option): boolean {
  return value?.type === 'scaling' && value.policies.length === 0;
}

/**
 * Any other option starts a resize, during which the server refuses to change these. So they go first, and in
 * this order, since a replication factor cannot be set while there is a schedule.
 */
export const FIXED_WHILE_RESIZING = ['SCHEDULE', 'REPLICATION FACTOR'];

export const cluster: KindRules<Cluster> = {
  create({ name, options }) {
    const noReplicas: Option = { name: 'REPLICAS', value: { type: 'list', values: [] } };
    const sent = options.filter((option) => !isNoScaling(option));
    return { type: 'create-cluster', name, options: sent.length > 0 ? sent : [noReplicas] };
  },
  compare(declared, live) {
    const target = sqlTarget(declared);
    const wanted = withoutOptions(declared.options, ...UNSEEN);
    if (optionNamed(wanted, 'SIZE') && live.options.length === 0) {
      const options = wanted.flatMap((option) => (isNoScaling(option) ? [] : printOption(option))).join(', ');
      return mismatch('managed', 'true', 'false', `ALTER ${target} SET (MANAGED, ${options})`);
    }
    // A resize finishes in the background, so what counts is where the cluster is going.
    const { resizingTo = [] } = live;
    const going = [...withoutOptions(live.options, ...resizingTo.map(({ name }) => name)), ...resizingTo];
    // A scheduled cluster turns its own replicas on and off.
    const schedule = optionNamed(wanted, 'SCHEDULE')?.value;
    const scheduled = schedule?.type === 'schedule' && schedule.on === 'refresh';
    // A schedule cannot be set while there is a strategy, so a strategy that goes does so first.
    const turn = (option: Option): number =>
      isNoScaling(option) ? 0 : FIXED_WHILE_RESIZING.indexOf(option.name) + 1 || 9;
    const ordered = sortedBy(scheduled ? withoutOptions(wanted, 'REPLICATION FACTOR') : wanted, (option) =>
      String(turn(option)),
    );
    const rules = { declaredOnly: true, defaults: CLUSTER_DEFAULTS };
    const changed = ordered.filter((option) => compareOptions([option], going, rules).length > 0);
    return compareOptions(changed, going, { ...rules, alter: alterCluster(declared, changed) });
  },
};

const CLUSTER_DEFAULTS = {
  'INTROSPECTION INTERVAL': '0ms',
  'INTROSPECTION DEBUGGING': 'false',
  [COMPRESSION]: 'false',
  [SCALING]: canonicalOptions([]),
};

function alterCluster(declared: Cluster, changed: readonly Option[]): OptionRules['alter'] {
  const alter = `ALTER ${sqlTarget(declared)}`;
  const list = (options: readonly Option[]): string =>
    options.map((option) => printOption(option)).join(', ');
  const { alterOptions: waiting = [] } = declared;
  // The size and the size for hydration must differ after every statement, so they change in one.
  const sizes = changed.filter(
    (option) => option.name === 'SIZE' || (option.name === SCALING && !isNoScaling(option)),
  );
  const wait = optionNamed(sizes, 'SIZE') && waiting.length > 0 ? ` WITH (${list(waiting)})` : '';
  return (name, option) => {
    if (!option || isNoScaling(option)) return `${alter} RESET (${name})`;
    return sizes.includes(option)
      ? `${alter} SET (${list(sizes)})${wait}`
      : `${alter} SET (${list([option])})`;
  };
}

export const replica: KindRules<Replica> = {
  create: ({ name, options }) => ({ type: 'create-replica', name, options }),
  compare(declared, live) {
    const seen = declared.options.filter(({ name }) => name === 'SIZE' || name === 'AVAILABILITY ZONE');
    return compareOptions(seen, live.options, { declaredOnly: true });
  },
};

function rulesOption({ rules }: NetworkPolicy): Option {
  const values = sortedBy(rules, ({ name }) => name).map(({ name, action, direction, address }) => ({
    type: 'definition' as const,
    name,
    options: [
      stringOption('ACTION', action.toLowerCase()),
      stringOption('DIRECTION', direction.toLowerCase()),
      stringOption('ADDRESS', address),
    ],
  }));
  return { name: 'RULES', value: { type: 'list', values } };
}

export const networkPolicy: KindRules<NetworkPolicy> = {
  create: (policy) => ({ type: 'create-network-policy', name: policy.name, options: [rulesOption(policy)] }),
  compare: (declared, live) =>
    compareOptions([rulesOption(declared)], [rulesOption(live)], {
      alter: alterOptions(sqlTarget(declared), () => true),
    }),
  hasFixedName: true,
};

const ROLE_FLAGS = ['login', 'superuser'] as const;

export const role: KindRules<Role> = {
  create(declared) {
    const flags = ROLE_FLAGS.filter((flag) => declared[flag]).map((flag): Option => ({
      name: flag.toUpperCase(),
      value: { type: 'boolean', value: true },
    }));
    const password: Option[] = declared.password
      ? [{ name: 'PASSWORD', value: { type: 'sensitive', value: declared.password } }]
      : [];
    return { type: 'create-role', name: declared.name, options: [...flags, ...password] };
  },
  compare: (declared, live) =>
    ROLE_FLAGS.flatMap((flag) => {
      const wanted = declared[flag] ?? live[flag];
      const alter = `ALTER ${sqlTarget(declared)} WITH ${wanted ? '' : 'NO'}${flag.toUpperCase()}`;
      return mismatch(flag, String(wanted), String(live[flag]), alter);
    }),
  hasFixedName: true,
};
