import { HeadwaterError, messageOf, ProjectError, RefusedError } from '../../core/errors';
import type { Problem } from '../schema/description';
import { formatProblem } from '../schema/validate';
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
  return { ...error('Invalid configuration', formatProblem(problem)), attribute: { steps } };
}

export function diagnosticsOf(thrown: unknown): Diagnostic[] {
  if (thrown instanceof ProjectError) {
    return thrown.problems.map((problem) => error('Invalid configuration', problem));
  }
  if (thrown instanceof RefusedError) return [error('Refused before any change was made', thrown.message)];
  if (thrown instanceof HeadwaterError) {
    const [summary = '', ...detail] = thrown.message.split('\n');
    return [error(summary, detail.join('\n').replace(/^\n+/, ''))];
  }
  const stack = thrown instanceof Error ? thrown.stack : undefined;
  return [error('Unexpected failure in headwater', stack ?? messageOf(thrown))];
}
