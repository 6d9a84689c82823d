import { formatName, itemName, type Name, sameName, type Sink } from '../../model';
import { type Option, printName, type SinkOutput } from '../../sql';
import { sqlTarget } from '../server-kind';
import { compareFormats } from './formats';
import {
  always,
  compareCluster,
  inCluster,
  type KindRules,
  mismatch,
  type Mismatch,
  mismatchBy,
} from './kind';
import { alterOptions, compareOptions } from './options';
import type { LiveFacts } from '../../catalog/live';
import { docsOf, withoutDocs } from '../../catalog/sink-docs';

export function repointSink(declared: Sink): string {
  return `ALTER ${sqlTarget(declared)} SET FROM ${printName(declared.from)}`;
}

/** Whether a sink is declared with another input. Its other changes in place leave its rows as they are. */
export function isRepointing({ property }: Mismatch): boolean {
  return property === 'from';
}

/** Whether a sink has a `DOC ON` option for an item. That is a dependency, and repointing the sink does not end it. */
export function documents({ docs = [] }: LiveFacts, item: Name): boolean {
  return docs.some(({ on }) => sameName(item, on?.item.parts));
}

/** The server adds a `DOC ON` for each comment that it finds, so only the declared ones are compared. */
function compareDocs(declared: readonly Option[], live: readonly Option[]): Mismatch[] {
  return declared.flatMap(({ name, on, value }) => {
    const subject = (target: Option['on']): string =>
      formatName([...(target?.item.parts ?? []), ...(target?.column === undefined ? [] : [target.column])]);
    const stored = live.find((doc) => doc.name === name && subject(doc.on) === subject(on));
    const text = (given: Option['value']): string | undefined =>
      given?.type === 'string' ? given.value : undefined;
    return mismatch(`${name.toLowerCase()} ${subject(on)}`, text(value), text(stored?.value));
  });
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
      ...from.map((difference) => ({ ...difference, alter: live.docs ? undefined : repointSink(declared) })),
      ...Object.keys(wanted).flatMap((property) => mismatch(property, wanted[property], found[property])),
      ...compareOptions(declared.output.options, live.output.options),
      ...compareFormats(withoutDocs(declared).output.format, withoutDocs(live).output.format),
      ...compareDocs(docsOf(declared), live.docs ?? []),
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
