import type { ConnectionType, CreateConnection, Option } from '../../core/sql';
import {
  findOption,
  optionList,
  optionNumber,
  optionText,
  optionUnsigned,
  requireDistinctOptions,
  valueText,
} from '../catalog/options';
import { fail } from '../catalog/sql-error';

const TLS = ['SSL CERTIFICATE', 'SSL CERTIFICATE AUTHORITY', 'SSL KEY'];
const TUNNELS = ['AWS PRIVATELINK', 'SSH TUNNEL'];
const DATABASE = ['HOST', 'PORT', 'USER', 'PASSWORD', 'SSL MODE', ...TLS, ...TUNNELS];
const SASL = ['SASL MECHANISMS', 'SASL USERNAME', 'SASL PASSWORD'];
const SECRET_ONLY = ['PASSWORD', 'SASL PASSWORD', 'SECRET ACCESS KEY', 'SERVICE ACCOUNT KEY', 'SSL KEY'];
const BIGLAKE = 'https://biglake.googleapis.com/iceberg/v1/restcatalog';
export const PUBLIC_KEYS = ['PUBLIC KEY 1', 'PUBLIC KEY 2'] as const;

interface Rules {
  readonly allowed: readonly string[];
  readonly required?: readonly string[];
  readonly sslModes?: RegExp;
  readonly check?: (has: (name: string) => boolean, options: readonly Option[]) => void;
}

function invalid(problem: string): never {
  return fail(`invalid CONNECTION: ${problem}`);
}

const RULES: Readonly<Record<ConnectionType, Rules>> = {
  AWS: {
    allowed: [
      'ACCESS KEY ID',
      'SECRET ACCESS KEY',
      'SESSION TOKEN',
      'ENDPOINT',
      'REGION',
      'ASSUME ROLE ARN',
      'ASSUME ROLE SESSION NAME',
    ],
    check(has) {
      const hasKey = has('ACCESS KEY ID');
      if (hasKey !== has('SECRET ACCESS KEY') || (!hasKey && has('SESSION TOKEN'))) {
        fail('must specify both ACCESS KEY ID and SECRET ACCESS KEY with optional SESSION TOKEN');
      }
      if (has('ASSUME ROLE SESSION NAME') && !has('ASSUME ROLE ARN')) {
        fail('must specify ASSUME ROLE ARN with optional ASSUME ROLE SESSION NAME');
      }
      if (hasKey && has('ASSUME ROLE ARN')) fail('cannot specify both ACCESS KEY ID and ASSUME ROLE ARN');
      if (!hasKey && !has('ASSUME ROLE ARN'))
        fail('must specify either ASSUME ROLE ARN or ACCESS KEY ID and SECRET ACCESS KEY');
    },
  },
  'AWS GLUE SCHEMA REGISTRY': {
    allowed: ['AWS CONNECTION', 'REGISTRY'],
    required: ['AWS CONNECTION', 'REGISTRY'],
    check(_, options) {
      if (optionText(options, 'REGISTRY') === '') invalid('REGISTRY must not be empty');
    },
  },
  'AWS PRIVATELINK': {
    allowed: ['AVAILABILITY ZONES', 'PORT', 'SERVICE NAME'],
    required: ['SERVICE NAME', 'AVAILABILITY ZONES'],
  },
  'CONFLUENT SCHEMA REGISTRY': {
    allowed: ['URL', 'PORT', 'USER', 'USERNAME', 'PASSWORD', ...TLS, ...TUNNELS],
    check(_, options) {
      if (urlOf(options, 'schema registry').pathname !== '/') invalid('URL must have an empty path');
    },
  },
  GCP: { allowed: ['SERVICE ACCOUNT KEY'], required: ['SERVICE ACCOUNT KEY'] },
  'ICEBERG CATALOG': {
    allowed: ['AWS CONNECTION', 'CATALOG TYPE', 'CREDENTIAL', 'GCP CONNECTION', 'SCOPE', 'URL', 'WAREHOUSE'],
    check(has, options) {
      const type =
        optionText(options, 'CATALOG TYPE')?.toLowerCase() ??
        invalid('ICEBERG connections must specify CATALOG TYPE');
      const url = urlOf(options, 'Iceberg catalog');
      if (type === 'rest') {
        checkRestCatalog(has, url);
        return;
      }
      if (type !== 's3tablesrest') fail(`invalid CATALOG TYPE: invalid iceberg catalog type: ${type}`);
      if (has('GCP CONNECTION')) invalid('ICEBERG s3tablesrest connections do not support GCP CONNECTION');
      if (!has('WAREHOUSE')) invalid('ICEBERG s3tablesrest connections must specify WAREHOUSE');
      if (!has('AWS CONNECTION')) invalid('ICEBERG s3tablesrest connections require an AWS connection');
    },
  },
  KAFKA: {
    allowed: [
      'AWS CONNECTION',
      'BROKER',
      'BROKERS',
      'PROGRESS TOPIC',
      'PROGRESS TOPIC REPLICATION FACTOR',
      'SECURITY PROTOCOL',
      ...SASL,
      ...TLS,
      ...TUNNELS,
    ],
    check: checkKafka,
  },
  MYSQL: {
    allowed: [...DATABASE, 'AWS CONNECTION'],
    required: ['HOST', 'USER'],
    sslModes: /^(disabled|required?|verify[-_](ca|identity))$/i,
    check(has, options) {
      if (!has('AWS CONNECTION')) return;
      if (has('PASSWORD')) invalid('AWS IAM authentication is not supported with password');
      if (/^disabled$/i.test(optionText(options, 'SSL MODE') ?? 'disabled'))
        invalid('AWS IAM authentication requires SSL to be enabled');
    },
  },
  POSTGRES: {
    allowed: [...DATABASE, 'DATABASE'],
    required: ['DATABASE', 'HOST', 'USER'],
    sslModes: /^(disable|required?|verify[-_](ca|full))$/,
  },
  'SQL SERVER': {
    allowed: [...DATABASE, 'DATABASE'],
    required: ['HOST', 'DATABASE', 'USER', 'PASSWORD'],
    sslModes: /^(disabled|required|verify|verify_ca)$/i,
    check(has, options) {
      if (
        optionText(options, 'SSL MODE')?.toLowerCase() === 'verify_ca' &&
        !has('SSL CERTIFICATE AUTHORITY')
      ) {
        invalid("SSL MODE 'verify_ca' requires SSL CERTIFICATE AUTHORITY");
      }
    },
  },
  'SSH TUNNEL': {
    allowed: ['HOST', 'PORT', 'USER', ...PUBLIC_KEYS],
    required: ['HOST', 'USER'],
    check(_, options) {
      if (findOption(options, 'USER')?.value?.type === 'secret')
        fail('SSH connections do not support supplying USER value as SECRET');
    },
  },
};

export function requireAllowedOptions(type: ConnectionType, names: readonly string[]): void {
  const foreign = names.filter((name) => !RULES[type].allowed.includes(name));
  if (foreign.length > 0) fail(`${type} connections do not support ${foreign.join(', ')} values`);
}

export function checkConnectionOptions({ connectionType: type, options }: CreateConnection): void {
  const { required = [], sslModes, check } = RULES[type];
  const has = (name: string): boolean => findOption(options, name) !== undefined;
  requireDistinctOptions(options);
  requireAllowedOptions(
    type,
    options.map((option) => option.name),
  );
  for (const { name, value } of options) {
    if (SECRET_ONLY.includes(name) && value?.type !== 'secret')
      fail(`invalid ${name}: must provide a secret value`);
  }
  const port = optionUnsigned(options, 'PORT') ?? 0;
  if (port > 65_535) fail('invalid PORT: invalid numeric value: number too large to fit in target type');
  if (has('SSL KEY') !== has('SSL CERTIFICATE')) {
    if (type === 'KAFKA') fail('SSL KEY must be specified with SSL CERTIFICATE');
    invalid('both SSL KEY and SSL CERTIFICATE are required');
  }
  const sslMode = optionText(options, 'SSL MODE');
  if (sslMode !== undefined && !sslModes?.test(sslMode)) invalid(`unknown SSL MODE "${sslMode}"`);
  if (TUNNELS.every(has)) fail('cannot specify both SSH TUNNEL and AWS PRIVATELINK');
  check?.(has, options);
  for (const name of required) if (!has(name)) fail(`${name} option is required`);
}

function urlOf(options: readonly Option[], what: string): URL {
  const url = optionText(options, 'URL') ?? invalid('must specify URL');
  return URL.canParse(url) ? new URL(url) : fail(`parsing ${what} url: relative URL without a base`);
}

function checkRestCatalog(has: (name: string) => boolean, url: URL): void {
  if (has('AWS CONNECTION'))
    invalid('ICEBERG rest connections do not support AWS CONNECTION.\n\nTry s3tablesrest instead.');
  if (has('CREDENTIAL') && has('GCP CONNECTION'))
    invalid('ICEBERG rest connections may set CREDENTIAL or GCP CONNECTION, not both');
  if (!has('CREDENTIAL') && !has('GCP CONNECTION'))
    invalid('ICEBERG rest connections require a CREDENTIAL or GCP CONNECTION');
  if (has('GCP CONNECTION') && url.href !== BIGLAKE)
    fail(`GCP connection can only be used with '${BIGLAKE}'`);
}

function checkKafka(has: (name: string) => boolean, options: readonly Option[]): void {
  const routes = ['BROKER', 'BROKERS', 'AWS PRIVATELINK'].filter(has).length;
  if (routes !== 1)
    invalid(`${routes === 0 ? 'must' : 'can only'} set one of BROKER, BROKERS, or AWS PRIVATELINK`);
  for (const broker of [findOption(options, 'BROKER')?.value, ...optionList(options, 'BROKERS')]) {
    if ((broker?.type === 'broker' ? broker.address : valueText(broker))?.includes(',')) {
      invalid(
        'cannot specify multiple Kafka broker addresses in one string.\n\n' +
          "Instead, specify BROKERS using multiple strings, e.g. BROKERS ('kafka:9092', 'kafka:9093')",
      );
    }
  }
  if ((optionNumber(options, 'PROGRESS TOPIC REPLICATION FACTOR') ?? 1) <= 0) {
    invalid('PROGRESS TOPIC REPLICATION FACTOR must be greater than 0');
  }
  const credentials = [...SASL, 'AWS CONNECTION'];
  const protocol =
    optionText(options, 'SECURITY PROTOCOL')?.toUpperCase() ?? (credentials.some(has) ? 'SASL_SSL' : 'SSL');
  if (!/^(SASL_)?(PLAINTEXT|SSL)$/.test(protocol)) fail(`unknown security protocol: ${protocol}`);
  const usesSasl = protocol.startsWith('SASL');
  if (usesSasl && !has('AWS CONNECTION'))
    for (const name of SASL) if (!has(name)) fail(`${name} must be specified`);
  const idle = [...(protocol.endsWith('SSL') ? [] : TLS), ...(usesSasl ? [] : credentials)].find(has);
  if (idle) fail(`option ${idle} not supported with this configuration`);
}
