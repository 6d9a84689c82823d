import type { Freshness, Node, NodeResult, Status } from '../../adapter';
import { labelOf } from '../../adapter/project/nodes';
import type { LogEvent } from './dbt-log';
import { failureLines, resultLine, summaryLine } from './dbt-output';

type Finished = Pick<NodeResult, 'node' | 'startedAt' | 'endedAt'> & { readonly status: string };

const secondsOf = ({ startedAt, endedAt }: Finished): number =>
  (endedAt.getTime() - startedAt.getTime()) / 1000;

function relationOf(node: Node): Record<string, string> {
  if (!('relation' in node)) return {};
  const { database, schema, identifier: alias } = node.relation;
  return {
    database,
    schema,
    alias,
    relation_name: [database, schema, alias].map((part) => `"${part.replaceAll('"', '""')}"`).join('.'),
  };
}

/** What an orchestrator knows a node by. */
function nodeInfo({ node, status, startedAt, endedAt }: Finished): Record<string, unknown> {
  return {
    unique_id: node.id,
    node_name: node.name,
    node_path: node.path,
    resource_type: node.resourceType,
    materialized: node.config.materialized ?? '',
    meta: node.config.meta,
    node_status: status,
    node_started_at: startedAt.toISOString().slice(0, -1),
    node_finished_at: endedAt.toISOString().slice(0, -1),
    node_relation: relationOf(node),
  };
}

const LEVELS: Readonly<Record<string, LogEvent['level']>> = {
  warn: 'warn',
  error: 'error',
  fail: 'error',
  'runtime error': 'error',
};

/** The events of one node's result, the `index`th of its run. */
export function resultEvents(result: NodeResult, index: number): LogEvent[] {
  const { node, status, message = '', failures = 0 } = result;
  const node_info = nodeInfo(result);
  const common = { node_info, status, index, execution_time: secondsOf(result) };
  const { schema, alias } = relationOf(node);
  const [name, data] = ((): [LogEvent['name'], LogEvent['data']] => {
    if (status === 'skipped')
      return [
        'SkippingDetails',
        { node_info, index, schema, resource_type: node.resourceType, node_name: node.name },
      ];
    if (node.resourceType === 'operation') return ['LogHookEndLine', { ...common, statement: node.name }];
    if (node.resourceType === 'seed')
      return ['LogSeedResult', { ...common, schema, relation: alias, result_message: message }];
    if (node.resourceType === 'test' || node.resourceType === 'unit_test')
      return ['LogTestResult', { ...common, name: node.name, num_failures: failures }];
    return [
      'LogModelResult',
      { ...common, description: `${String(node.config.materialized)} ${labelOf(node)}` },
    ];
  })();
  const run_result = {
    status,
    message,
    thread: 'main',
    execution_time: common.execution_time,
    adapter_response: {},
    num_failures: failures,
  };
  return [
    { name, data, level: LEVELS[status] ?? 'info', msg: resultLine(result) },
    {
      name: 'NodeFinished',
      level: 'debug',
      msg: `Finished ${node.id}`,
      data: { node_info, run_result },
      isJsonOnly: true,
    },
  ];
}

/** What went wrong in full, and then the totals. */
export function summaryEvents(results: readonly NodeResult[]): LogEvent[] {
  const count = (...statuses: Status[]): number =>
    results.filter(({ status }) => statuses.includes(status)).length;
  const stats = {
    pass: count('success', 'pass'),
    warn: count('warn'),
    error: count('error', 'fail'),
    skip: count('skipped'),
    noop: 0,
    total: results.length,
  };
  return [
    ...results.flatMap((result) =>
      failureLines([result]).map((msg): LogEvent => ({
        name: 'RunResultError',
        level: result.status === 'warn' ? 'warn' : 'error',
        msg,
        data: { msg: result.message ?? '', node_info: nodeInfo(result) },
      })),
    ),
    { name: 'StatsLine', level: 'info', msg: `\n${summaryLine(results)}`, data: { stats } },
  ];
}

export function freshnessEvent(result: Freshness, index: number): LogEvent {
  const { node, status } = result;
  const detail =
    'message' in result
      ? result.message
      : result.loadedAt
        ? `as of ${result.loadedAt.toISOString()}, ${Math.round(result.ageSeconds)} s ago`
        : 'nothing has been loaded';
  return {
    name: 'LogFreshnessResult',
    level: LEVELS[status] ?? 'info',
    msg: `${(status === 'runtime error' ? 'error' : status).toUpperCase().padEnd(5)} source ${labelOf(node)} [${detail}]`,
    data: {
      status,
      index,
      node_info: nodeInfo(result),
      execution_time: secondsOf(result),
      source_name: node.sourceName,
      table_name: node.name,
    },
  };
}
