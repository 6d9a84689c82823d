import { createColors } from 'picocolors';
import type { NodeResult, Status } from '../../adapter';
import { labelOf } from '../../adapter/project/nodes';
import { usesColor } from '../terminal';

const STATUSES = {
  success: ['OK', 'green'],
  pass: ['PASS', 'green'],
  warn: ['WARN', 'yellow'],
  skipped: ['SKIP', 'yellow'],
  fail: ['FAIL', 'red'],
  error: ['ERROR', 'red'],
} as const satisfies Record<Status, readonly [string, string]>;

function describe({ node }: NodeResult): string {
  const kind = node.resourceType === 'model' ? String(node.config.materialized) : node.resourceType;
  const name = 'columns' in node ? `${node.relation.schema}.${node.relation.identifier}` : labelOf(node);
  return `${kind === 'operation' ? 'hook' : kind} ${name}`;
}

export function resultLine(result: NodeResult): string {
  const { status, message, failures } = result;
  const [word, color] = STATUSES[status];
  const detail = status === 'success' ? message : failures || undefined;
  return `${createColors(usesColor())[color](word.padEnd(5))} ${describe(result)}${detail === undefined ? '' : ` [${detail}]`}`;
}

/** What went wrong, in full. */
export function failureLines(results: readonly NodeResult[]): string[] {
  const titles: Partial<Record<Status, string>> = { warn: 'Warning', fail: 'Failure', error: 'Error' };
  return results.flatMap((result) => {
    const title = titles[result.status];
    return title
      ? `\n${title} in ${describe(result)} (${result.node.place.file})\n${(result.message ?? '').replace(/^/gm, '  ')}`
      : [];
  });
}

export function summaryLine(results: readonly NodeResult[]): string {
  const count = (...statuses: Status[]): number =>
    results.filter(({ status }) => statuses.includes(status)).length;
  return `Done. PASS=${count('success', 'pass')} WARN=${count('warn')} ERROR=${count('error', 'fail')} SKIP=${count('skipped')} TOTAL=${results.length}`;
}
