import { resource } from '../define';
import { extra, flag, option, text } from '../fields';
import {
  IN_CLUSTER,
  ITEM,
  itemAttributes,
  itemName,
  nameAttributes,
  nameOf,
  reference,
  referenceTo,
} from '../names';
import { attributesOf, optionsOf } from '../options';
import { exactlyOne } from '../rules';
import { given } from '../values';
import { SINK, sinkAttributes, sinkOf } from './sink-parts';

const ICEBERG = {
  namespace: option('NAMESPACE', text('The namespace of the Iceberg table.')),
  table: option('TABLE', text('The Iceberg table.')),
};

const COMMITS = {
  commit_interval: option('COMMIT INTERVAL', text('How often to commit, such as `1m`. It changes in place.')),
};

export const icebergSink = resource({
  type: 'sink_iceberg',
  kind: 'sink',
  accepts: ({ output }) => output.connector === 'iceberg',
  summary: 'A sink that keeps an Iceberg table up to date with a relation.',
  attributes: {
    ...SINK,
    snapshot: extra(SINK.snapshot),
    iceberg_catalog_connection: reference('The connection to the catalog.'),
    aws_connection: reference(
      'An AWS connection to write files with. Servers from v26.29 need none.',
    ).optional(),
    ...ICEBERG,
    ...COMMITS,
    append: extra(flag('Append each change as a row, and take no `key`.')),
  },
  rules: [exactlyOne('append', 'key')],
  toModel: (attributes) =>
    sinkOf(
      attributes,
      {
        connector: 'iceberg',
        connection: itemName(attributes.iceberg_catalog_connection),
        options: optionsOf(ICEBERG, attributes),
        awsConnection: given(attributes.aws_connection, itemName),
        mode: attributes.append ? 'append' : 'upsert',
      },
      COMMITS,
    ),
  fromModel: (live) => ({
    ...sinkAttributes(live),
    ...attributesOf(ICEBERG, live.output.options),
    ...attributesOf(COMMITS, live.withOptions),
    iceberg_catalog_connection: referenceTo(live.output.connection),
    aws_connection: given(live.output.awsConnection, referenceTo),
    append: live.output.mode === 'append' || undefined,
  }),
});

const PREFIX = {
  prefix: option(
    'PREFIX',
    text('What the name of each metric starts with. It starts with `mz_metric_sink_`.'),
  ),
};

export const metricSink = resource({
  type: 'sink_metric',
  kind: 'metric-sink',
  summary:
    "Publishes a relation's rows as Prometheus metrics of a cluster, from v26.41. The official provider has no such resource.",
  attributes: {
    name: ITEM.name,
    schema_name: ITEM.schema_name,
    database_name: ITEM.database_name,
    qualified_sql_name: ITEM.qualified_sql_name,
    cluster_name: IN_CLUSTER.cluster_name,
    from: reference(
      'A relation with the columns `metric_name`, `metric_type`, `labels`, `value` and `help`.',
    ),
    ...PREFIX,
  },
  toModel: (attributes) => ({
    kind: 'metric-sink',
    name: nameOf(attributes),
    cluster: attributes.cluster_name,
    from: nameOf(attributes.from),
    withOptions: optionsOf(PREFIX, attributes),
  }),
  fromModel: (live) => ({
    ...itemAttributes(live),
    ...attributesOf(PREFIX, live.withOptions),
    cluster_name: live.cluster,
    from: nameAttributes(live.from),
  }),
});
