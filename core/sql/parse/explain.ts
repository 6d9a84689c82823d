import type { Explain, Explainee } from '../ast/statement';
import { create } from './create';
import { compact, type Cursor } from './cursor';
import { itemName } from './names';
import { options, plain } from './options';
import { selectStatement, subscribe } from './read';
import { createSink } from './sink';

const STAGES = ['RAW', 'DECORRELATED', 'LOCALLY OPTIMIZED', 'OPTIMIZED', 'PHYSICAL'].map(
  (stage) => `${stage} PLAN`,
);

const PLAN_OPTIONS = plain(
  ...['ARITY', 'CARDINALITY', 'COLUMN NAMES', 'EQUIVALENCES', 'FILTER PUSHDOWN', 'HUMANIZED EXPRESSIONS'],
  ...['JOIN IMPLEMENTATIONS', 'KEYS', 'LINEAR CHAINS', 'NO FAST PATH', 'NO NOTICES', 'NODE IDENTIFIERS'],
  ...['NON NEGATIVE', 'RAW', 'RAW PLANS', 'RAW SYNTAX', 'REDACTED', 'SUBTREE SIZE', 'TIMING', 'TYPES'],
);

/** Of all but a plan's `EXPLAIN`, only the grammar is checked. */
export function explain(cursor: Cursor): Explain {
  const start = cursor.offset;
  cursor.expect('EXPLAIN');
  if (cursor.take('TIMESTAMP')) {
    if (cursor.take('AS')) cursor.oneOf('TEXT', 'JSON');
    cursor.expect('FOR');
    selectStatement(cursor);
  } else if (cursor.take('FILTER PUSHDOWN')) {
    cursor.expect('FOR');
    subject(cursor);
  } else if (cursor.takeOneOf('KEY', 'VALUE')) {
    cursor.oneOf('SCHEMA FOR CREATE SINK', 'SCHEMA AS JSON FOR CREATE SINK');
    createSink(cursor);
  } else if (cursor.takeOneOf('ANALYZE', 'ANALYSE')) analyze(cursor);
  else return { type: 'explain', plan: plan(cursor), sql: cursor.textFrom(start) };
  return { type: 'explain', sql: cursor.textFrom(start) };
}

function plan(cursor: Cursor): Explain['plan'] {
  const stage = cursor.takeOneOf(...STAGES, 'OPTIMIZER TRACE', 'PLAN INSIGHTS', 'PLAN');
  const chosen = cursor.at('WITH (') && cursor.take('WITH') ? options(cursor, PLAN_OPTIONS) : [];
  const format = cursor.take('AS') ? cursor.oneOf('TEXT', 'JSON', 'DOT', 'VERBOSE TEXT') : undefined;
  if (stage) cursor.expect('FOR');
  const start = cursor.offset;
  const explainee = subject(cursor);
  const isView = explainee.type === 'existing' ? explainee.kind === 'VIEW' : explainee.type === 'create-view';
  if (isView && (!stage || stage === 'PLAN')) {
    cursor.fail('EXPLAIN statement for a view needs an explicit stage', start);
  }
  return compact({ stage, options: chosen, format, subject: explainee });
}

function subject(cursor: Cursor): Explainee {
  const kinds = ['VIEW', 'MATERIALIZED VIEW', 'INDEX'] as const;
  const kind = kinds.find((words) => cursor.take(words) || cursor.take(`REPLAN ${words}`));
  if (kind) return { type: 'existing', kind, name: itemName(cursor) };
  cursor.take('BROKEN');
  const creates = [...kinds, 'OR REPLACE VIEW', 'OR REPLACE MATERIALIZED VIEW', 'DEFAULT INDEX'];
  if (creates.some((words) => cursor.at(words, 1)) && cursor.take('CREATE')) return create(cursor);
  return (cursor.at('SUBSCRIBE') ? subscribe : selectStatement)(cursor);
}

function analyze(cursor: Cursor): void {
  const wholeCluster = cursor.take('CLUSTER');
  if (wholeCluster || !cursor.take('HINTS')) {
    cursor.oneOf('CPU', 'MEMORY', 'CPU , MEMORY', 'MEMORY , CPU');
    cursor.take('WITH SKEW');
  }
  if (!wholeCluster) {
    cursor.oneOf('FOR INDEX', 'FOR MATERIALIZED VIEW');
    itemName(cursor);
  }
  cursor.take('AS SQL');
}
