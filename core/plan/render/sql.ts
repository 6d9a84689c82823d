import type { Plan, Step } from '../plan-types';

/** The statements as a script, with what is not a statement as comments. Secret values are redacted. */
export function renderSql({ steps }: Pick<Plan, 'steps'>): string {
  return steps
    .flatMap((step, index) => {
      const inTransactionWith = (other: Step | undefined): boolean => other?.transaction === step.transaction;
      const alone = step.transaction === undefined;
      const isPause = step.action === 'wait' || step.action === 'verify' || step.action === 'deferred';
      return [
        ...(alone || inTransactionWith(steps[index - 1]) ? [] : ['BEGIN;']),
        ...(isPause ? [`${step.action} ${step.name}: ${step.reason ?? ''}`.replace(/^/gm, '-- ')] : []),
        // A hook may end in a line comment.
        ...step.sql.map((sql) => (/--[^\n]*$/.test(sql) ? `${sql}\n;` : `${sql};`)),
        ...(alone || inTransactionWith(steps[index + 1]) ? [] : ['COMMIT;']),
      ];
    })
    .map((line) => `${line}\n`)
    .join('');
}
