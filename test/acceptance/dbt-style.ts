// Views in dbt's style, whose CTEs and columns are named after their inputs and themselves.

/** `facts` mentions its input, `totals` its input and itself, and `top` neither. */
export const MODELS = (filter = 'n > 0') => `
  CREATE VIEW base AS SELECT n FROM (VALUES (1), (2), (3)) AS t (n) WHERE ${filter};
  CREATE MATERIALIZED VIEW facts AS WITH base AS (SELECT * FROM public.base) SELECT base.n FROM base;
  CREATE INDEX facts_n ON facts (n);
  CREATE MATERIALIZED VIEW totals AS WITH facts AS (SELECT * FROM public.facts) SELECT sum(n) AS totals FROM facts;
  CREATE VIEW top AS SELECT t.* FROM public.totals AS t;
  GRANT SELECT ON totals TO bi;`;

export const MODEL_NAMES = ['base', 'facts', 'facts_n', 'top', 'totals'];
