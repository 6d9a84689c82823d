import type { z } from 'zod';
import type { Option, OptionValue, Tunnel } from '../../../core/sql';
import type { Attributes } from '../define';
import { block, choice, integer, option, port, repeated, text } from '../fields';
import { itemName, reference, referenceTo, secretReference } from '../names';
import { attributesOf, findOption, listed, optionsOf, textOf, textOrSecret } from '../options';
import { atMostOne, exactlyOne, needs } from '../rules';
import { given } from '../values';
import { TLS, connection, sshTunnel } from './connection';

type Broker = Extract<OptionValue, { type: 'broker' }>;

const privateLink = reference('The AWS PrivateLink connection to go through.');

const ENDPOINT = {
  target_group_port: option('PORT', port('The port of the PrivateLink service.')).optional(),
  availability_zone: option('AVAILABILITY ZONE', text('The zone that the broker is in.')).optional(),
};

const ROUTED = {
  ...ENDPOINT,
  privatelink_connection: privateLink.optional(),
  ssh_tunnel: reference('An SSH tunnel connection to go through.').optional(),
};

const DEFAULT_LINK = {
  privatelink_connection: privateLink,
  privatelink_connection_port: option('PORT', port('The port of the PrivateLink service.')),
};

const BROKERS = {
  kafka_broker: repeated(
    block(
      'A bootstrap broker.',
      { broker: text('Its `host:port`.'), ...ROUTED },
      atMostOne('privatelink_connection', 'ssh_tunnel'),
    ),
  ).optional(),
  broker_matching_rule: repeated(
    block('A route for the brokers whose address matches.', {
      pattern: text('An address, which may start or end with `*`.'),
      ...ENDPOINT,
      privatelink_connection: privateLink,
    }),
  ).optional(),
  aws_privatelink: block('Reach every broker through one PrivateLink service.', DEFAULT_LINK).optional(),
};

function tunnelOf(route: Attributes<typeof ROUTED>, fields: z.ZodRawShape = ENDPOINT): Tunnel | undefined {
  const { privatelink_connection: link, ssh_tunnel: ssh } = route;
  if (link)
    return { through: 'AWS PRIVATELINK', connection: itemName(link), options: optionsOf(fields, route) };
  return ssh && { through: 'SSH TUNNEL', connection: itemName(ssh), options: [] };
}

function write({
  kafka_broker = [],
  broker_matching_rule = [],
  aws_privatelink,
}: Attributes<typeof BROKERS>): Option[] {
  if (aws_privatelink) {
    return [
      { name: 'AWS PRIVATELINK', value: { type: 'broker', tunnel: tunnelOf(aws_privatelink, DEFAULT_LINK) } },
    ];
  }
  const values = [
    ...kafka_broker.map((entry): Broker => ({
      type: 'broker',
      address: entry.broker,
      tunnel: tunnelOf(entry),
    })),
    ...broker_matching_rule.map((rule): Broker => ({
      type: 'broker',
      matching: true,
      address: rule.pattern,
      tunnel: tunnelOf(rule),
    })),
  ];
  return [{ name: 'BROKERS', value: { type: 'list', values } }];
}

function read(options: readonly Option[]): object {
  const route = ({ tunnel }: Broker, fields: z.ZodRawShape = ENDPOINT): object | undefined =>
    tunnel && {
      [tunnel.through === 'SSH TUNNEL' ? 'ssh_tunnel' : 'privatelink_connection']: referenceTo(
        tunnel.connection,
      ),
      ...attributesOf(fields, tunnel.options),
    };
  const brokers = listed(findOption(options, 'BROKERS') ?? findOption(options, 'BROKER')).map(
    (value): Broker => (value.type === 'broker' ? value : { type: 'broker', address: textOf(value) }),
  );
  return {
    kafka_broker: brokers
      .filter((entry) => !entry.matching)
      .map((entry) => ({ broker: entry.address, ...route(entry) })),
    broker_matching_rule: brokers
      .filter((rule) => rule.matching)
      .map((rule) => ({ pattern: rule.address, ...route(rule) })),
    aws_privatelink: given(findOption(options, 'AWS PRIVATELINK'), (link) =>
      link.type === 'broker' ? route(link, DEFAULT_LINK) : undefined,
    ),
  };
}

export const kafkaConnection = connection({
  type: 'kafka',
  connectionType: 'KAFKA',
  summary: 'A connection to a Kafka cluster.',
  attributes: {
    ...BROKERS,
    ssh_tunnel: sshTunnel,
    security_protocol: option(
      'SECURITY PROTOCOL',
      choice(['PLAINTEXT', 'SASL_PLAINTEXT', 'SSL', 'SASL_SSL'], 'If omitted, the other options imply it.'),
    ).optional(),
    progress_topic: option(
      'PROGRESS TOPIC',
      text('The topic in which sinks record their progress.'),
    ).optional(),
    progress_topic_replication_factor: option(
      'PROGRESS TOPIC REPLICATION FACTOR',
      integer('Its replication factor.'),
    ).optional(),
    ...TLS,
    sasl_mechanisms: option(
      'SASL MECHANISMS',
      choice(['PLAIN', 'SCRAM-SHA-256', 'SCRAM-SHA-512'], 'How to log in.'),
    ).optional(),
    sasl_username: option('SASL USERNAME', textOrSecret('The user to log in as.')).optional(),
    sasl_password: option('SASL PASSWORD', secretReference('The secret that holds the password.')).optional(),
    aws_connection: option(
      'AWS CONNECTION',
      reference('An AWS connection, for IAM authentication to MSK.'),
    ).optional(),
  },
  rules: [
    exactlyOne('kafka_broker', 'aws_privatelink'),
    needs('broker_matching_rule', 'kafka_broker'),
    needs('sasl_mechanisms', 'sasl_username', 'sasl_password'),
  ],
  write,
  read,
});
