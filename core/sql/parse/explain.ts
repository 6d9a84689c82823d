import type { Explain } from '../ast/statement';
import { create } from './create';
import type { Cursor } from './cursor';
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

/** Only checks the grammar: nothing here looks inside an `EXPLAIN`. */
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
  else plan(cursor);
  return { type: 'explain', sql: cursor.textFrom(start) };
}

function plan(cursor: Cursor): void {
  const stage = cursor.takeOneOf(...STAGES, 'OPTIMIZER TRACE', 'PLAN INSIGHTS', 'PLAN');
  if (cursor.at('WITH (') && cursor.take('WITH')) options(cursor, PLAN_OPTIONS);
  if (cursor.take('AS')) cursor.oneOf('TEXT', 'JSON', 'DOT', 'VERBOSE TEXT');
  if (stage) cursor.expect('FOR');
  const start = cursor.offset;
  if (subject(cursor) === 'view' && (!stage || stage === 'PLAN')) {
    cursor.fail('EXPLAIN statement for a view needs an explicit stage', start);
  }
}

function subject(cursor: Cursor): 'view' | 'other' {
  const kinds = ['VIEW', 'MATERIALIZED VIEW', 'INDEX'];
  const kind = cursor.takeOneOf(...kinds, ...kinds.map((word) => `REPLAN ${word}`));
  if (kind) {
    itemName(cursor);
    return kind === 'VIEW' || kind === 'REPLAN VIEW' ? 'view' : 'other';
  }
  cursor.take('BROKEN');
  const creates = [...kinds, 'OR REPLACE VIEW', 'OR REPLACE MATERIALIZED VIEW', 'DEFAULT INDEX'];
  if (creates.some((words) => cursor.at(words, 1)) && cursor.take('CREATE')) {
    return create(cursor).type === 'create-view' ? 'view' : 'other';
  }
  (cursor.at('SUBSCRIBE') ? subscribe : selectStatement)(cursor);
  return 'other';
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
