import { renderPlan } from '../core/plan/render/render';
import type { ProjectPlan } from '../workflows/plan/plan';
import { usesColor } from './terminal';

export function printPreview(
  { plan, pending }: ProjectPlan,
  { verbose }: { readonly verbose?: boolean },
): void {
  const text =
    plan.steps.length === 0 && pending.length > 0
      ? 'No DDL is needed.\n'
      : renderPlan(plan, { color: usesColor(), verbose });
  process.stdout.write(`\n${text}${pending.map((work) => `\nAfterwards: ${work}\n`).join('')}`);
}
