import type { z } from 'zod';
import { HeadwaterError } from '../../../core/errors';
import {
  type Export,
  type Source,
  generatorOutputs,
  hasSingleOutput,
  lastPart,
  plainExport,
  sameName,
  sibling,
} from '../../../core/model';
import type { Generator } from '../../../core/sql';
import { resource } from '../define';
import {
  block,
  choice,
  decimal,
  extra,
  flag,
  longInteger,
  option,
  text,
  unreadable,
  withDefault,
} from '../fields';
import { attributesOf, optionsOf } from '../options';
import { atMostOne } from '../rules';
import { type Plain, ifTrue } from '../values';
import {
  SOURCE,
  exportsAmong,
  noTables,
  sourceAttributes,
  sourceOf,
  subsourceOf,
  table,
  tableBlock,
} from './source-parts';

const count = (name: string, description: string): z.ZodOptional<ReturnType<typeof longInteger>> =>
  option(name, longInteger(description)).optional();

const tick_interval = option('TICK INTERVAL', text('How often it makes data, such as `1s`.')).optional();

const CLOCKED = {
  tick_interval,
  as_of: extra(count('AS OF', 'The tick to start at.')),
  up_to: extra(count('UP TO', 'The tick to stop before.')),
};

const UNSCALED = {
  ...CLOCKED,
  scale_factor: unreadable(withDefault(decimal('Has no effect on this generator.'), 0.01)),
};

const OPTIONS = {
  auction_options: block('Options of `AUCTION`.', UNSCALED).optional(),
  marketing_options: block('Options of `MARKETING`.', UNSCALED).optional(),
  tpch_options: block('Options of `TPCH`.', {
    ...CLOCKED,
    scale_factor: option('SCALE FACTOR', withDefault(decimal('The size of the data.'), 0.01)),
  }).optional(),
  counter_options: extra(
    block('Options of `COUNTER`.', {
      ...CLOCKED,
      max_cardinality: count('MAX CARDINALITY', 'How many rows to keep.'),
    }),
  ).optional(),
  clock_options: extra(block('Options of `CLOCK`.', CLOCKED)).optional(),
  datums_options: extra(block('Options of `DATUMS`.', CLOCKED)).optional(),
  key_value_options: extra(
    block('Options of `KEY VALUE`.', {
      tick_interval,
      keys: count('KEYS', 'How many keys there are.'),
      snapshot_rounds: count('SNAPSHOT ROUNDS', 'How often the snapshot writes each.'),
      transactional_snapshot: option(
        'TRANSACTIONAL SNAPSHOT',
        flag('Whether the snapshot is one transaction.'),
      ),
      value_size: count('VALUE SIZE', 'Bytes in a value.'),
      seed: count('SEED', 'Seeds the values.'),
      partitions: count('PARTITIONS', 'How many partitions there are.'),
      batch_size: count('BATCH SIZE', 'Keys in each update.'),
    }),
  ).optional(),
};

const GENERATORS: readonly Generator[] = [
  'AUCTION',
  'MARKETING',
  'TPCH',
  'COUNTER',
  'CLOCK',
  'DATUMS',
  'KEY VALUE',
];

const blockFor = (generator: Generator): keyof typeof OPTIONS =>
  `${generator.toLowerCase().replace(' ', '_')}_options` as keyof typeof OPTIONS;

function areAllTables(exports: readonly Export[], source: Source): boolean {
  return (
    exports.length === generatorOutputs(source.ingestion)?.length &&
    exports.every(({ name, reference }) => sameName(name, sibling(source.name, lastPart(reference))))
  );
}

export const loadGeneratorSource = resource({
  type: 'source_load_generator',
  kind: 'source',
  accepts: ({ ingestion }) => ingestion.connector === 'load-generator',
  summary:
    'A source of made-up data. Without `table` blocks or `no_tables` it has all its outputs, in the legacy form.',
  attributes: {
    ...SOURCE,
    load_generator_type: choice(GENERATORS, 'The generator.'),
    ...OPTIONS,
    table: extra(table),
    no_tables: noTables,
  },
  rules: [atMostOne(...Object.keys(OPTIONS)), atMostOne('table', 'no_tables')],
  toModel: (attributes, { exportsOf }) => {
    const generator = attributes.load_generator_type.toUpperCase() as Generator;
    const misplaced = Object.keys(OPTIONS).find((key) => key !== blockFor(generator) && key in attributes);
    if (misplaced)
      throw new HeadwaterError(
        `a ${generator} generator takes \`${blockFor(generator)}\`, not \`${misplaced}\``,
      );
    const chosen: Plain = attributes[blockFor(generator)] ?? {};
    const options = optionsOf(OPTIONS[blockFor(generator)].unwrap().shape, chosen);
    const source = sourceOf(
      attributes,
      { connector: 'load-generator', generator, options },
      !attributes.no_tables,
    );

    if (hasSingleOutput(source.ingestion)) {
      if (attributes.table)
        throw new HeadwaterError(`a ${generator} generator has one output, and takes no \`table\``);
      if (!attributes.no_tables) return [source, plainExport(source.name, source.name, [], 'primary')];
      return { ...source, exportNames: exportsOf?.(source.name) };
    }
    if (attributes.table)
      return [source, ...attributes.table.map((entry) => subsourceOf(source.name, entry, undefined))];
    return attributes.no_tables ? source : { ...source, selection: { textColumns: [], excludeColumns: [] } };
  },
  fromModel: (live, parts) => {
    const { ingestion } = live;
    if (ingestion.connector !== 'load-generator') return {};
    const { generator, options } = ingestion;
    const exports = exportsAmong(parts);
    const single = hasSingleOutput(ingestion);
    return {
      ...sourceAttributes(live, single ? exports[0] : undefined),
      load_generator_type: generator,
      [blockFor(generator)]:
        options.length > 0 ? attributesOf(OPTIONS[blockFor(generator)].unwrap().shape, options) : undefined,
      table:
        single || (areAllTables(exports, live) && !exports.some(({ comment }) => comment))
          ? []
          : exports.map(tableBlock),
      no_tables: ifTrue(exports.length === 0 && !live.selection),
    };
  },
});
