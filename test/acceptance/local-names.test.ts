import { MODEL_NAMES, MODELS } from './dbt-style';
import { acceptance } from './runner';
import { KAFKA, sink } from './shop';

acceptance('views that use the names of their inputs', [
  {
    title: 'what headwater built is replaced in one swap',
    before: MODELS(),
    after: MODELS('n > 1'),
    replaced: MODEL_NAMES,
  },
  {
    title: 'what another tool built is adopted as it stands',
    byHand: MODELS(),
    after: MODELS(),
    sql: [],
  },
  {
    title: 'and moves readers first, with a gap only for the view that mentions itself',
    before: KAFKA,
    byHand: MODELS() + sink('totals'),
    after: KAFKA + MODELS('n > 1') + sink('totals'),
    hazards: ['interrupts:totals', 'sink-diverges:out'],
    replaced: MODEL_NAMES,
    sql: [
      /^CREATE VIEW base__hw_next/,
      /^CREATE MATERIALIZED VIEW facts__hw_next .* WITH base__hw_local AS/,
      /^CREATE MATERIALIZED VIEW totals__hw_next \(totals\) .* AS totals__hw_local FROM facts__hw_local$/,
      'GRANT SELECT ON TABLE totals__hw_next TO bi',
      /^CREATE VIEW top__hw_next/,
      /^CREATE INDEX facts_n__hw_next/,
      'ALTER VIEW top RENAME TO top__hw_old',
      'ALTER VIEW top__hw_next RENAME TO top',
      'DROP VIEW top__hw_old',
      'ALTER SINK out SET FROM totals__hw_next',
      'DROP MATERIALIZED VIEW totals',
      'ALTER MATERIALIZED VIEW totals__hw_next RENAME TO totals',
      'ALTER MATERIALIZED VIEW facts RENAME TO facts__hw_old',
      'ALTER INDEX facts_n RENAME TO facts_n__hw_old',
      'ALTER MATERIALIZED VIEW facts__hw_next RENAME TO facts',
      'ALTER INDEX facts_n__hw_next RENAME TO facts_n',
      'DROP MATERIALIZED VIEW facts__hw_old',
      'ALTER VIEW base RENAME TO base__hw_old',
      'ALTER VIEW base__hw_next RENAME TO base',
      'DROP VIEW base__hw_old',
    ],
  },
  {
    title: 'so do readers that the project does not declare',
    byHand: MODELS(),
    after: MODELS('n > 1').split(';')[0],
    direct: MODELS('n > 1'),
    hazards: [
      'interrupts:totals',
      ...['facts', 'top', 'totals'].map((name) => `rebuilds-undeclared:${name}`),
    ],
    replaced: MODEL_NAMES,
  },
  {
    title: 'a CTE with another name is no change',
    before: 'CREATE VIEW v AS WITH a AS (SELECT 1 AS n) SELECT a.n FROM a',
    after: 'CREATE VIEW v AS WITH b AS (SELECT 1 AS n) SELECT b.n FROM b',
    sql: [],
  },
]);
