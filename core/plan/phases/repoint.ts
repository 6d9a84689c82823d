import type { LiveObject } from '../../catalog/live';
import { formatName, keyOf, type Name, type Sink } from '../../model';
import type { PhaseInput } from './phase';
import { shown } from '../compare/changes';
import { isRepointing, repointSink } from '../kinds/sink';
import type { Step } from '../plan-types';
import { baseName } from '../scratch';
import { hazard, step } from '../steps/step';
import { canFollow } from '../dependents/readers';

/** The sinks that must follow: declared with another input, or left on one that is replaced or retired. */
export function findRepointed(input: PhaseInput, retired: readonly LiveObject[]): (Sink & LiveObject)[] {
  const { builds, kept, context } = input;
  const { catalog } = context;
  const rebuilt = new Set(builds.map(({ object }) => keyOf(object)));
  const abandoned = [
    ...builds.flatMap(({ old }) => old ?? []),
    ...retired.filter(({ name }) => catalog.item(baseName(name))),
  ];
  const sinks = [
    ...kept.filter(({ mismatches }) => mismatches.some(isRepointing)).map(({ live }) => live),
    ...abandoned.flatMap(({ name }) => catalog.readersOf(name).filter((reader) => canFollow(reader, name))),
  ].filter((live) => live.kind === 'sink');
  return [...new Set(sinks)].filter((sink) => !rebuilt.has(keyOf(sink)));
}

/** `nameNow` gives the name that a new input has when the steps run. */
export function repointSteps(
  sinks: readonly (Sink & LiveObject)[],
  { kept }: PhaseInput,
  nameNow = (name: Name): Name => name,
): Step[] {
  return sinks.map((live) => {
    const declared = kept.find((entry) => entry.live === live && entry.mismatches.some(isRepointing));
    const from = declared?.object.kind === 'sink' ? declared.object.from : baseName(live.from);
    const why = declared
      ? { differences: declared.mismatches.filter(isRepointing).map(shown) }
      : { reason: `it reads ${formatName(from)}, which is replaced` };
    return step('alter', live, [repointSink({ ...live, from: nameNow(from) })], {
      ...why,
      hazards: [hazard('sink-diverges', live.name)],
    });
  });
}
