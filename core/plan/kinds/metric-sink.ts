import { formatName, itemName, type ObjectOf } from '../../model';
import { compareCluster, inCluster, type KindRules, mismatchBy } from './kind';
import { compareOptions } from './options';

/** It keeps nothing, so making it again costs only a gap in the metrics. */
export const metricSink: KindRules<ObjectOf<'metric-sink'>> = {
  create: ({ name, from, withOptions, cluster }) => ({
    type: 'create-metric-sink',
    name,
    from: itemName(from),
    withOptions,
    ...inCluster({ cluster }),
  }),
  compare: (declared, live, sameData) => [
    ...mismatchBy('from', declared.from, live.from, (name) => formatName(sameData(name)), formatName),
    ...compareCluster(declared, live),
    ...compareOptions(declared.withOptions, live.withOptions),
  ],
  hasFixedName: true,
  whyNoCopy: 'two metric sinks must not publish the same series',
};
