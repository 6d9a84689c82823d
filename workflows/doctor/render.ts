import type { Diagnosis, Verdict } from './report';

const MAX_FINDINGS = 8;

export function renderDiagnosis(diagnosis: Diagnosis): string {
  const { role, unrestricted, subject, objects, verdicts, warnings, sql } = diagnosis;
  const what = subject === 'project' ? 'that the project declares' : 'that an import would take';
  const sections = [
    [
      `Role ${role}, with the ${objects === 1 ? 'object' : `${objects} objects`} ${what}:`,
      ...(unrestricted ? ['(The server checks no privileges for this role.)'] : []),
    ],
    verdicts.flatMap(verdictLines),
    warnings.map((warning) => `Warning: ${warning}`),
    sql.length > 0 ? ['An administrator can run:', ...renderFixes(diagnosis).map((line) => `  ${line}`)] : [],
  ];
  return sections.flatMap((lines) => (lines.length > 0 ? lines.join('\n') : [])).join('\n\n');
}

export function renderFixes({ sql }: Diagnosis): string[] {
  return sql.map((statement) => `${statement};`);
}

/** A long list is cut short where its fixes follow anyway. */
function verdictLines({ activity, possible, findings, blockedBy }: Verdict): string[] {
  const shown = findings.filter(({ fix }, index) => fix === undefined || index < MAX_FINDINGS);
  const reasons = [
    ...(blockedBy ? [`It needs all that ${blockedBy} needs.`] : []),
    ...shown.flatMap(({ problem }) => problem.split('\n')),
    ...(shown.length < findings.length ? [`… and ${findings.length - shown.length} more.`] : []),
  ];
  return [`${activity.padEnd(9)}${possible ? 'yes' : 'no'}`, ...reasons.map((reason) => `  ${reason}`)];
}
