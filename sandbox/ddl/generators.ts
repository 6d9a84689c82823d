import type { Generator, Option } from '../../core/sql';
import type { Catalog } from '../catalog/catalog';
import { findOption, optionDuration, optionNumber, optionUnsigned } from '../catalog/options';
import { requireFeature } from '../catalog/parameters';
import type { Feature } from '../catalog/parameters';
import { fail } from '../catalog/sql-error';

const COMMON = ['TICK INTERVAL', 'AS OF', 'UP TO'];
const KEY_VALUE_REQUIRED = ['KEYS', 'SNAPSHOT ROUNDS', 'VALUE SIZE', 'PARTITIONS', 'BATCH SIZE', 'SEED'];

const GENERATORS: Readonly<
  Record<Generator, { readonly options: readonly string[]; readonly feature?: Feature }>
> = {
  AUCTION: { options: COMMON },
  CLOCK: { options: COMMON, feature: 'enable_load_generator_clock' },
  COUNTER: { options: [...COMMON, 'MAX CARDINALITY'], feature: 'enable_load_generator_counter' },
  DATUMS: { options: COMMON, feature: 'enable_load_generator_datums' },
  'KEY VALUE': {
    options: ['TICK INTERVAL', 'TRANSACTIONAL SNAPSHOT', ...KEY_VALUE_REQUIRED],
    feature: 'enable_load_generator_key_value',
  },
  MARKETING: { options: COMMON },
  TPCH: { options: [...COMMON, 'SCALE FACTOR'] },
};

/** Gives the options to store. */
export function planGenerator(
  catalog: Catalog,
  generator: Generator,
  options: readonly Option[],
): readonly Option[] {
  const { options: allowed, feature } = GENERATORS[generator];
  const foreign = options.map(({ name }) => name).filter((name) => !allowed.includes(name));
  if (foreign.length > 0) fail(`${generator} load generators do not support ${foreign.join(', ')} values`);
  if (feature) requireFeature(catalog, feature);
  const tickMicroseconds = 1000 * (optionDuration(options, 'TICK INTERVAL') ?? 0);
  if (tickMicroseconds >= 2 ** 64) fail('out of range integral type conversion attempted');
  optionUnsigned(options, 'MAX CARDINALITY');
  if ((optionUnsigned(options, 'UP TO') ?? Infinity) < (optionUnsigned(options, 'AS OF') ?? 0))
    fail('UP TO cannot be less than AS OF');
  const scale = optionNumber(options, 'SCALE FACTOR') ?? 0;
  if (scale < 0) fail(`unsupported scale factor ${scale}`);
  if (generator === 'KEY VALUE') checkKeyValue(options);
  if (generator !== 'CLOCK' || findOption(options, 'AS OF')) return options;
  return [...options, { name: 'AS OF', value: { type: 'number', value: String(Date.now()) } }];
}

function checkKeyValue(options: readonly Option[]): void {
  const [keys = 0, rounds = 0, size = 0, partitions = 0, batch = 0] = KEY_VALUE_REQUIRED.map(
    (name) => optionUnsigned(options, name) ?? fail(`LOAD GENERATOR KEY VALUE requires ${name}`),
  );
  if ([keys, size, partitions, batch].includes(0)) fail('LOAD GENERATOR KEY VALUE options must be non-zero');
  if (keys % partitions !== 0) fail('KEYS must be a multiple of PARTITIONS');
  if (batch > keys) fail('KEYS must be larger than BATCH SIZE');
  if ((keys / partitions) % batch !== 0) fail('PARTITIONS * BATCH SIZE must be a divisor of KEYS');
  if (rounds === 0) fail('SNAPSHOT ROUNDS must be larger than 0');
}
