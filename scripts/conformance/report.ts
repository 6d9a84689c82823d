import type { Outcome } from './replay';

export interface Counts {
  readonly pass: number;
  readonly fail: number;
  readonly skip: number;
  readonly leftOut: number;
  /** Passes as a percentage of passes, failures and skips, rounded down. Null when there are none. */
  readonly percent: number | null;
}

export interface FileReport extends Counts {
  readonly file: string;
  /** Why the file could not be replayed. */
  readonly error?: string;
  /** Every outcome but the passes. */
  readonly misses: readonly Outcome[];
}

export function count(outcomes: readonly Outcome[]): Counts {
  const having = (status: Outcome['status']): number =>
    outcomes.filter((outcome) => outcome.status === status).length;
  const [pass, fail, skip] = [having('pass'), having('fail'), having('skip')];
  const counted = pass + fail + skip;
  const percent = counted === 0 ? null : Math.floor((1000 * pass) / counted) / 10;
  return { pass, fail, skip, leftOut: having('left-out'), percent };
}

export function fileReport(file: string, outcomes: readonly Outcome[], error?: string): FileReport {
  return { file, error, ...count(outcomes), misses: outcomes.filter(({ status }) => status !== 'pass') };
}

export function renderCounts(title: string, { pass, fail, skip, leftOut, percent }: Counts): string {
  const figure = percent === null ? '' : ` (${percent}%)`;
  return `${title}: ${pass} passed, ${fail} failed, ${skip} skipped, ${leftOut} left out${figure}`;
}

function indented(text: string, width: number): string {
  return text.replace(/^/gm, ' '.repeat(width));
}

export function renderFile(report: FileReport, verbose: boolean): string {
  if (report.error !== undefined) return `${report.file}: not replayed: ${report.error}`;
  const reasons = new Map<string, number>();
  for (const { status, reason = '' } of report.misses) {
    const label = `${status}: ${reason}`;
    reasons.set(label, (reasons.get(label) ?? 0) + 1);
  }
  const listed = verbose ? report.misses.filter(({ status }) => status !== 'left-out') : [];
  return [
    renderCounts(report.file, report),
    ...[...reasons]
      .sort(([, a], [, b]) => b - a)
      .map(([label, times]) => `${String(times).padStart(6)} ${label}`),
    ...listed.flatMap(({ line, reason = '', sql, detail }) => [
      `  ${report.file}:${line}: ${reason}`,
      indented(sql, 4),
      ...(detail === undefined ? [] : [indented(detail, 6)]),
    ]),
  ].join('\n');
}
