// The properties of dbt's semantic layer, read into the form that dbt's manifest gives them.
import { z } from 'zod';
import { config, list, names } from '../property-schemas';
import { mapping, optional, scalarText } from '../yaml-file';

const orNull = <T>(schema: z.ZodType<T>): z.ZodType<T | null> => optional(schema, null);
const text = orNull(scalarText);
const flag = optional(z.boolean(), false);
const word = scalarText.transform((written) => written.toLowerCase());
const named = { name: scalarText, description: text, label: text };
const element = { ...named, expr: text, config: config.transform((given) => ({ meta: {}, ...given })) };

const filter = orNull(
  names.transform((texts) => ({ where_filters: texts.map((sql) => ({ where_sql_template: sql })) })),
);

/** `7 days` */
const window = orNull(
  z
    .string()
    .regex(/^\d+ \w+$/, 'expected a count and a period, such as 7 days')
    .transform((written) => ({
      count: parseInt(written, 10),
      granularity: written.toLowerCase().replace(/^\d+ |s$/g, ''),
    })),
);

/** A mapping, or just its name. */
const orName = <Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>> =>
  z.preprocess((given) => (typeof given === 'string' ? { name: given } : given), schema);

const input = { name: scalarText, filter, alias: text };
const measureInput = orName(
  z.object({ ...input, join_to_timespine: flag, fill_nulls_with: orNull(z.int()) }),
);
const metricInput = orName(z.object({ ...input, offset_window: window, offset_to_grain: text }));

export const semanticModelSchema = z.object({
  ...named,
  config,
  model: z.string(),
  defaults: orNull(z.object({ agg_time_dimension: text })),
  primary_entity: text,
  entities: list(z.object({ ...element, type: word, role: text })),
  dimensions: list(
    z.object({
      ...element,
      type: word,
      is_partition: flag,
      type_params: orNull(
        z.object({
          time_granularity: word,
          validity_params: orNull(z.object({ is_start: flag, is_end: flag })),
        }),
      ),
      metadata: orNull(z.never()),
    }),
  ),
  measures: list(
    z.object({
      ...element,
      agg: word,
      create_metric: flag,
      agg_time_dimension: text,
      agg_params: orNull(
        z.object({
          percentile: orNull(z.number()),
          use_discrete_percentile: flag,
          use_approximate_percentile: flag,
        }),
      ),
      non_additive_dimension: orNull(
        z.object({ name: scalarText, window_choice: word, window_groupings: list(scalarText) }),
      ),
    }),
  ),
});

export const metricSchema = z.object({
  name: scalarText,
  label: scalarText,
  description: optional(scalarText, ''),
  ...{ config, meta: config, tags: optional(names, []), filter },
  type: word.pipe(z.enum(['simple', 'ratio', 'cumulative', 'derived', 'conversion'])),
  time_granularity: text,
  type_params: z.object({
    measure: orNull(measureInput),
    numerator: orNull(metricInput),
    denominator: orNull(metricInput),
    metrics: list(metricInput),
    ...{ expr: text, window, grain_to_date: text },
    cumulative_type_params: orNull(
      z.object({
        window,
        grain_to_date: text,
        period_agg: optional(word, 'first'),
        metric: orNull(metricInput),
      }),
    ),
    conversion_type_params: orNull(
      z.object({
        base_measure: measureInput,
        conversion_measure: measureInput,
        entity: scalarText,
        calculation: optional(word, 'conversion_rate'),
        window,
        constant_properties: orNull(z.array(mapping)),
      }),
    ),
  }),
});

export const savedQuerySchema = z.object({
  ...named,
  config,
  tags: optional(names, []),
  query_params: z.object({
    metrics: list(scalarText),
    group_by: list(scalarText),
    where: filter,
    order_by: list(scalarText),
    limit: orNull(z.int()),
  }),
  exports: list(z.object({ name: scalarText, config })),
});

export type SemanticModelProperties = z.infer<typeof semanticModelSchema>;
export type MetricProperties = z.infer<typeof metricSchema>;
export type SavedQueryProperties = z.infer<typeof savedQuerySchema>;
