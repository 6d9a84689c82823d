import type { z } from 'zod';
import { type Option, quoteString, tokenize } from '../../../core/sql';
import { resource } from '../define';
import {
  block,
  choice,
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
import { attributesOf, findOption, optionsOf, textOf } from '../options';
import { atMostOne, needs } from '../rules';
import { given } from '../values';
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

const MANAGED = {
  size: size.optional(),
  replication_factor: option(
    'REPLICATION FACTOR',
    inferred(integer('How many replicas to run; 0 pauses the cluster.')),
  ),
  availability_zones: option('AVAILABILITY ZONES', inferred(texts('Where its replicas may run.'))),
  ...INTROSPECTION,
};

const scheduling = block('When the cluster runs.', {
  on_refresh: block('Run only while materialized views refresh.', {
    enabled: flag('Whether to do so.'),
    hydration_time_estimate: text('How long before a refresh to start.').optional(),
    rehydration_time_estimate: text('An older name of `hydration_time_estimate`.').optional(),
  }).optional(),
});

const autoScaling = block('Grow for a while, on servers that can.', {
  on_hydration: block('Add a larger replica while objects hydrate.', {
    hydration_size: text('Its size.'),
    linger_duration: text('How long it stays afterwards.').optional(),
  }),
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

function scalingOption({
  on_hydration: { hydration_size, linger_duration },
}: z.output<typeof autoScaling>): Option {
  const linger = given(linger_duration, (duration) => `, LINGER DURATION = ${quoteString(duration)}`) ?? '';
  const sql = `(ON HYDRATION (HYDRATION SIZE = ${quoteString(hydration_size)}${linger}))`;
  return { name: 'AUTO SCALING STRATEGY', value: { type: 'expression', sql } };
}

function scalingAttributes(sql: string): z.input<typeof autoScaling> {
  const [hydration_size = '', linger_duration] = tokenize(sql).flatMap((token) =>
    token.kind === 'string' ? [token.value] : [],
  );
  return { on_hydration: { hydration_size, linger_duration } };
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
    atMostOne('scheduling', 'replication_factor'),
    atMostOne('scheduling', 'auto_scaling_strategy'),
  ],
  toModel: (attributes) => {
    const { wait_until_ready: wait } = attributes;
    const blocks = [
      scheduleOption(attributes.scheduling ?? {}),
      given(attributes.auto_scaling_strategy, scalingOption),
    ];
    return {
      kind: 'cluster',
      ...object([attributes.name], attributes),
      options:
        attributes.size === undefined
          ? []
          : [...optionsOf(MANAGED, attributes), ...blocks.flatMap((one) => one ?? [])],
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
      auto_scaling_strategy: given(
        textOf(findOption(live.options, 'AUTO SCALING STRATEGY')),
        scalingAttributes,
      ),
    };
  },
});

const REPLICA = {
  size,
  availability_zone: option('AVAILABILITY ZONE', inferred(text('Where it runs.'))),
  introspection_interval: unreadable(INTROSPECTION.introspection_interval),
  introspection_debugging: unreadable(INTROSPECTION.introspection_debugging),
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
