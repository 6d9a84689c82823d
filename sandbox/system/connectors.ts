import type { Option, OptionValue } from '../../core/sql';
import { definitionOf } from '../catalog/definition';
import type { ItemEntry } from '../catalog/entries';
import { findOption, optionList, optionText, valueText } from '../catalog/options';
import { sourceOf } from '../catalog/sources';
import type { SystemRow } from '../engine/engine';
import { connectionOptions } from './item-facts';
import { eachItem, eachUserItem } from './relation';
import type { Definitions } from './relation';

const ENVIRONMENT = 'sandbox-local-00000000-0000-0000-0000-000000000000-0';
export const AWS_PRINCIPAL = 'arn:aws:iam::000000000000:role/sandbox';

export const CONNECTORS: Definitions = {
  mz_kafka_sources: [
    'id, group_id_prefix, topic',
    eachItem('source', (item) => {
      const ingestion = sourceOf(item)?.ingestion;
      if (ingestion?.connector !== 'kafka') return undefined;
      const group = `${optionText(ingestion.options, 'GROUP ID PREFIX') ?? ''}materialize-${ENVIRONMENT}-${ingestion.connection.id ?? ''}-${item.id}`;
      return { id: item.id, group_id_prefix: group, topic: optionText(ingestion.options, 'TOPIC') };
    }),
  ],
  mz_kafka_sinks: ['id, topic', eachItem('sink', (item) => sinkOptions(item, 'kafka', ['TOPIC']))],
  mz_iceberg_sinks: [
    'id, namespace, table',
    eachItem('sink', (item) => sinkOptions(item, 'iceberg', ['NAMESPACE', 'TABLE'])),
  ],
  mz_kafka_connections: [
    'id, brokers _text, sink_progress_topic',
    eachUserItem((item) => {
      const options = connectionOptions(item, 'KAFKA');
      const topic =
        options &&
        (optionText(options, 'PROGRESS TOPIC') ?? `_materialize-progress-${ENVIRONMENT}-${item.id}`);
      return options && { id: item.id, brokers: brokersOf(options), sink_progress_topic: topic };
    }),
  ],
  mz_ssh_tunnel_connections: [
    'id, public_key_1, public_key_2',
    eachUserItem((item) => {
      const options = connectionOptions(item, 'SSH TUNNEL');
      return (
        options && {
          id: item.id,
          public_key_1: optionText(options, 'PUBLIC KEY 1'),
          public_key_2: optionText(options, 'PUBLIC KEY 2'),
        }
      );
    }),
  ],
  mz_aws_privatelink_connections: [
    'id, principal',
    eachUserItem(
      (item) =>
        connectionOptions(item, 'AWS PRIVATELINK') && {
          id: item.id,
          principal: `${AWS_PRINCIPAL}_${item.id}`,
        },
    ),
  ],
  mz_egress_ips: [
    'egress_ip, prefix_length int4, cidr',
    () => [{ egress_ip: '127.0.0.1', prefix_length: 32, cidr: '127.0.0.1/32' }],
  ],
  mz_cluster_replica_frontiers: ['object_id, replica_id, write_frontier mz_timestamp?'],
};

function sinkOptions(item: ItemEntry, connector: string, names: readonly string[]): SystemRow | undefined {
  const definition = definitionOf(item);
  if (definition?.type !== 'create-sink' || definition.output.connector !== connector) return undefined;
  return {
    id: item.id,
    ...Object.fromEntries(
      names.map((name) => [name.toLowerCase(), optionText(definition.output.options, name)]),
    ),
  };
}

function brokersOf(options: readonly Option[]): string[] {
  const address = (value?: OptionValue): string | undefined =>
    value?.type === 'broker' ? value.address : valueText(value);
  return [findOption(options, 'BROKER')?.value, ...optionList(options, 'BROKERS')].flatMap(
    (value) => address(value) ?? [],
  );
}
