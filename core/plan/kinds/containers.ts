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
import { alterOptions, compareOptions } from './options';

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
const UNSEEN = ['DISK', 'MANAGED', 'REPLICAS', 'WORKLOAD CLASS', 'AUTO SCALING STRATEGY'];

/**
 * Any other option starts a resize, during which the server refuses to change these. So they go first, and in
 * this order, since a replication factor cannot be set while there is a schedule.
 */
export const FIXED_WHILE_RESIZING = ['SCHEDULE', 'REPLICATION FACTOR'];

export const cluster: KindRules<Cluster> = {
  create({ name, options }) {
    const noReplicas: Option = { name: 'REPLICAS', value: { type: 'list', values: [] } };
    return { type: 'create-cluster', name, options: options.length > 0 ? options : [noReplicas] };
  },
  compare(declared, live) {
    const target = sqlTarget(declared);
    const wanted = withoutOptions(declared.options, ...UNSEEN);
    if (optionNamed(wanted, 'SIZE') && live.options.length === 0) {
      const options = wanted.map((option) => printOption(option)).join(', ');
      return mismatch('managed', 'true', 'false', `ALTER ${target} SET (MANAGED, ${options})`);
    }
    // A resize finishes in the background, so what counts is where the cluster is going.
    const { resizingTo = [] } = live;
    const going = [...withoutOptions(live.options, ...resizingTo.map(({ name }) => name)), ...resizingTo];
    // A scheduled cluster turns its own replicas on and off.
    const schedule = optionNamed(wanted, 'SCHEDULE')?.value;
    const scheduled = schedule?.type === 'schedule' && schedule.on === 'refresh';
    const waiting = (declared.alterOptions ?? []).map((option) => printOption(option)).join(', ');
    const set = alterOptions(target, () => true);
    const resize = alterOptions(target, () => true, waiting && ` WITH (${waiting})`);
    const ordered = sortedBy(scheduled ? withoutOptions(wanted, 'REPLICATION FACTOR') : wanted, ({ name }) =>
      String(FIXED_WHILE_RESIZING.includes(name) ? FIXED_WHILE_RESIZING.indexOf(name) : 9),
    );
    return compareOptions(ordered, going, {
      declaredOnly: true,
      defaults: { 'INTROSPECTION INTERVAL': '0ms', 'INTROSPECTION DEBUGGING': 'false' },
      alter: (name, option) => (name === 'SIZE' ? resize : set)?.(name, option),
    });
  },
};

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
