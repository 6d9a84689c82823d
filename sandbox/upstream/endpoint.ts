import type { ConnectionType, CreateConnection, ItemName } from '../../core/sql';
import { findOption, valueText } from '../catalog/options';
import type { Endpoint } from './upstream';

const DIALLED: Partial<Record<ConnectionType, readonly [Endpoint['connector'], number]>> = {
  POSTGRES: ['postgres', 5432],
  MYSQL: ['mysql', 3306],
  'SQL SERVER': ['sql-server', 1433],
  KAFKA: ['kafka', 9092],
  'CONFLUENT SCHEMA REGISTRY': ['schema-registry', 8081],
  'AWS GLUE SCHEMA REGISTRY': ['schema-registry', 443],
};

/** What a connection names. Tunnels, AWS and Iceberg connections have nothing that the sandbox reads. */
export function endpointOf(
  { connectionType, options }: CreateConnection,
  secretValue: (secret: ItemName) => string,
): Endpoint | undefined {
  const dialled = DIALLED[connectionType];
  if (!dialled) return undefined;
  const [connector, defaultPort] = dialled;
  const text = (name: string): string | undefined => {
    const value = findOption(options, name)?.value;
    return value?.type === 'secret' ? secretValue(value.secret) : valueText(value);
  };
  // A Glue registry has no host of its own, so its name stands for one.
  const hosts = ['HOST', 'BROKER', 'BROKERS', 'URL', 'REGISTRY']
    .flatMap((name) => findOption(options, name)?.value ?? [])
    .flatMap((value) => (value.type === 'list' ? value.values : [value]))
    .flatMap((value) => (value.type === 'broker' ? value.address : valueText(value)) ?? [])
    .map((host) => (/^\w+:\/\//.test(host) && URL.canParse(host) ? new URL(host).host : host));
  const port = text('PORT') ?? defaultPort;
  // A Kafka connection through PrivateLink alone names no broker.
  const named = hosts.length > 0 ? hosts : ['privatelink'];
  return {
    connector,
    addresses: named.map((host) => (/:\d+$/.test(host) ? host : `${host}:${port}`)),
    database: text('DATABASE') ?? '',
    user: text('USER') ?? '',
    password: text('PASSWORD'),
  };
}
