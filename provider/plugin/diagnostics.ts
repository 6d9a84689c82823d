import { ConsentError, HeadwaterError, messageOf, ProjectError } from '../../core';
import { explainSystemError } from '../../core/system-errors';
import type { Problem } from '../schema/description';
import { formatProblem } from '../schema/validate';
import { consentRequest } from './consent';
import { type Diagnostic, Severity } from './protocol/messages';

/** Terraform shows only the first of the warnings that share a summary. */
export function warning(summary: string, detail: string): Diagnostic {
  return { severity: Severity.warning, summary, detail };
}

function error(summary: string, detail: string): Diagnostic {
  return { severity: Severity.error, summary, detail };
}

export function invalid(problem: Problem): Diagnostic {
  const steps = problem.path.map((step) =>
    typeof step === 'number' ? { elementKeyInt: step } : { attributeName: step },
  );
  // With an empty path Terraform would show no file and line.
  return {
    ...error('Invalid configuration', formatProblem(problem)),
    attribute: steps.length > 0 ? { steps } : undefined,
  };
}

export function diagnosticsOf(failure: unknown): Diagnostic[] {
  const thrown = explainSystemError(failure);
  if (thrown instanceof ProjectError) {
    return thrown.problems.map((problem) => error('This change cannot be made', problem));
  }
  if (thrown instanceof ConsentError)
    return [error('This change needs consent', consentRequest(thrown.missing))];
  if (thrown instanceof HeadwaterError) {
    const [summary = '', ...detail] = thrown.message.split('\n');
    return [error(summary, detail.join('\n').replace(/^\n+/, ''))];
  }
  const stack = thrown instanceof Error ? thrown.stack : undefined;
  return [error('Unexpected failure in headwater', stack ?? messageOf(thrown))];
}
