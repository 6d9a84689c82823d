import { formatName, itemName, type Sink } from '../../model';
import { printName, type SinkOutput } from '../../sql';
import { sqlTarget } from '../server-kind';
import { compareFormats } from './formats';
import {
  always,
  compareCluster,
  inCluster,
  type KindRules,
  type Mismatch,
  mismatch,
  mismatchBy,
} from './kind';
import { alterOptions, compareOptions } from './options';

export function repointSink(declared: Sink): string {
  return `ALTER ${sqlTarget(declared)} SET FROM ${printName(declared.from)}`;
}

/** Whether a sink is declared with another input. Its other changes in place leave its rows as they are. */
export function isRepointing({ property }: Mismatch): boolean {
  return property === 'from';
}

export const sink: KindRules<Sink> = {
  create: ({ name, from, output, withOptions, cluster }) => ({
    type: 'create-sink',
    name,
    from: itemName(from),
    output,
    withOptions,
    ...inCluster({ cluster }),
  }),
  compare(declared, live, sameData) {
    const from = mismatchBy(
      'from',
      declared.from,
      live.from,
      (name) => formatName(sameData(name)),
      formatName,
    );
    const [wanted, found] = [describeOutput(declared.output), describeOutput(live.output)];
    return [
      ...from.map((difference) => ({ ...difference, alter: repointSink(declared) })),
      ...Object.keys(wanted).flatMap((property) => mismatch(property, wanted[property], found[property])),
      ...compareOptions(declared.output.options, live.output.options),
      ...compareFormats(declared.output.format, live.output.format),
      ...compareCluster(declared, live),
      ...compareOptions(declared.withOptions, live.withOptions, {
        defaults: { SNAPSHOT: 'true' },
        alter: alterOptions(sqlTarget(declared), (name) => name === 'COMMIT INTERVAL'),
      }),
    ];
  },
  whyNoCopy: 'two sinks must not write to one place',
  whenRecreated: 'sink-diverges',
  runsInCluster: always,
};

function describeOutput({
  connection,
  awsConnection,
  key,
  headers,
  envelope,
  mode,
}: SinkOutput): Record<string, string | undefined> {
  return {
    connection: formatName(connection.parts),
    'aws connection': awsConnection && formatName(awsConnection.parts),
    key: key && `${key.columns.join(', ')}${key.notEnforced ? ' (not enforced)' : ''}`,
    headers,
    envelope,
    mode,
  };
}
