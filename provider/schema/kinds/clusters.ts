import type { z } from 'zod';
import type { Option } from '../../../core/sql';
import { resource } from '../define';
import {
  block,
  choice,
  extra,
  flag,
  identifier,
  inferred,
  integer,
  option,
  text,
  texts,
  unreadable,
  withDefault,
} from '../fields';
import { COMMENTED, OWNED, RENAMED, object, objectAttributes } from '../names';
import { attributesOf, findOption, optionsOf } from '../options';
import { atMostOne, needs } from '../rules';
import { identifyByName } from './namespaces';

const size = option('SIZE', identifier('The size of a replica, such as `25cc`.'));

const disk = unreadable(inferred(flag('Has no effect: the size decides whether a replica has a disk.')));

const INTROSPECTION = {
  introspection_interval: option(
    'INTROSPECTION INTERVAL',
    withDefault(text('How often to collect introspection data; `0` for never.'), '1s'),
  ),
  introspection_debugging: option(
    'INTROSPECTION DEBUGGING',
    withDefault(flag('Whether introspection covers itself.'), false),
  ),
};

const compression = extra(
  option(
    'EXPERIMENTAL ARRANGEMENT COMPRESSION',
    flag('Whether indexes and other arrangements are compressed in memory.'),
  ),
);

const MANAGED = {
  size: size.optional(),
  replication_factor: option(
    'REPLICATION FACTOR',
    inferred(integer('How many replicas to run; 0 pauses the cluster.')),
  ),
  availability_zones: option('AVAILABILITY ZONES', inferred(texts('Where its replicas may run.'))),
  ...INTROSPECTION,
  arrangement_compression: inferred(compression),
};

const scheduling = block('When the cluster runs.', {
  on_refresh: block('Run only while materialized views refresh.', {
    enabled: flag('Whether to do so.'),
    hydration_time_estimate: text('How long before a refresh to start.').optional(),
    rehydration_time_estimate: text('An older name of `hydration_time_estimate`.').optional(),
  }).optional(),
});

const ON_HYDRATION = {
  hydration_size: option('HYDRATION SIZE', text('Its size.')),
  linger_duration: option('LINGER DURATION', text('How long it stays afterwards.')).optional(),
};

const autoScaling = block('Grow for a while, on servers from v26.34. If omitted, the cluster does not.', {
  on_hydration: block('Add a larger replica while objects hydrate.', ON_HYDRATION),
});

const WAIT = {
  enabled: withDefault(flag('Whether to wait.'), false),
  timeout: option('TIMEOUT', withDefault(text('How long, such as `10m`.'), '0s')),
  on_timeout: option(
    'ON TIMEOUT',
    withDefault(choice(['COMMIT', 'ROLLBACK'], 'What to do after that.'), 'COMMIT'),
  ),
};

function scheduleOption({ on_refresh }: z.output<typeof scheduling>): Option {
  if (!on_refresh?.enabled) return { name: 'SCHEDULE', value: { type: 'schedule', on: 'manual' } };
  const hydrationTimeEstimate = on_refresh.hydration_time_estimate ?? on_refresh.rehydration_time_estimate;
  return { name: 'SCHEDULE', value: { type: 'schedule', on: 'refresh', hydrationTimeEstimate } };
}

function scalingOption(strategy: z.output<typeof autoScaling> | undefined): Option {
  const policies = [strategy?.on_hydration ?? []].flat().map((policy): Option => ({
    name: 'ON HYDRATION',
    value: { type: 'definition', name: '', options: optionsOf(ON_HYDRATION, policy) },
  }));
  return { name: 'AUTO SCALING STRATEGY', value: { type: 'scaling', policies } };
}

function scalingAttributes(options: readonly Option[]): z.input<typeof autoScaling> | undefined {
  const strategy = findOption(options, 'AUTO SCALING STRATEGY');
  const policy = strategy?.type === 'scaling' ? findOption(strategy.policies, 'ON HYDRATION') : undefined;
  if (policy?.type !== 'definition') return undefined;
  return { on_hydration: { hydration_size: '', ...attributesOf(ON_HYDRATION, policy.options) } };
}

export const cluster = resource({
  type: 'cluster',
  kind: 'cluster',
  summary: 'A cluster. With a `size` the server manages its replicas; without one, you declare them.',
  attributes: {
    name: identifier('The name.'),
    ...OWNED,
    ...RENAMED,
    ...MANAGED,
    disk,
    scheduling: scheduling.optional(),
    auto_scaling_strategy: autoScaling.optional(),
    wait_until_ready: unreadable(
      block('Resize without downtime: keep the old replicas until the new are ready.', WAIT),
    ).optional(),
    identify_by_name: identifyByName,
  },
  rules: [
    ...['replication_factor', 'availability_zones', 'scheduling', 'auto_scaling_strategy'].map((name) =>
      needs(name, 'size'),
    ),
    needs('arrangement_compression', 'size'),
    atMostOne('scheduling', 'replication_factor'),
    atMostOne('scheduling', 'auto_scaling_strategy'),
  ],
  toModel: (attributes) => {
    const { wait_until_ready: wait } = attributes;
    const blocks = [
      scheduleOption(attributes.scheduling ?? {}),
      scalingOption(attributes.auto_scaling_strategy),
    ];
    return {
      kind: 'cluster',
      ...object([attributes.name], attributes),
      options: attributes.size === undefined ? [] : [...optionsOf(MANAGED, attributes), ...blocks],
      alterOptions: wait?.enabled
        ? [
            {
              name: 'WAIT UNTIL READY',
              value: { type: 'definition', name: '', options: optionsOf(WAIT, wait) },
            },
          ]
        : undefined,
    };
  },
  fromModel: (live) => {
    const schedule = findOption(live.options, 'SCHEDULE');
    const scheduled = schedule?.type === 'schedule' && schedule.on === 'refresh';
    return {
      ...objectAttributes(live),
      ...attributesOf(MANAGED, live.options),
      // The schedule, and not the user, sets a scheduled cluster's replication factor.
      ...(scheduled && {
        replication_factor: undefined,
        scheduling: {
          on_refresh: { enabled: true, hydration_time_estimate: schedule.hydrationTimeEstimate },
        },
      }),
      auto_scaling_strategy: scalingAttributes(live.options),
    };
  },
});

const REPLICA = {
  size,
  availability_zone: option('AVAILABILITY ZONE', inferred(text('Where it runs.'))),
  introspection_interval: unreadable(INTROSPECTION.introspection_interval),
  introspection_debugging: unreadable(INTROSPECTION.introspection_debugging),
  arrangement_compression: unreadable(compression),
};

export const clusterReplica = resource({
  type: 'cluster_replica',
  kind: 'replica',
  summary: 'A replica of a cluster that has no `size`.',
  attributes: {
    name: identifier('The name.'),
    cluster_name: identifier('Its cluster.'),
    ...COMMENTED,
    ...REPLICA,
    disk,
  },
  toModel: (attributes) => ({
    kind: 'replica',
    ...object([attributes.cluster_name, attributes.name], attributes),
    options: optionsOf(REPLICA, attributes),
  }),
  fromModel: (live) => ({
    ...objectAttributes(live),
    cluster_name: live.name[0],
    ...attributesOf(REPLICA, live.options),
  }),
});
