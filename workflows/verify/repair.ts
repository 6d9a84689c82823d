import { type ApplyResult, converge } from '../../core/apply/apply';
import type { RunOptions } from '../../core/apply/events';
import type { Catalog } from '../../core/catalog/catalog';
import { readCatalog } from '../../core/catalog/read';
import { fingerprint } from '../../core/plan/checks/fingerprint';
import { type Plan, PLAN_FORMAT_VERSION, type Step } from '../../core/plan/plan-types';
import { type PlanOptions, withServer } from '../plan/plan';
import { movedBetween } from '../preview/moved';
import type { Moved } from '../preview/report';
import { dumpBefore, oldSyntaxSources } from './captured';

export interface RepairOptions extends PlanOptions, RunOptions {
  /** The file with a capture from before the migration. */
  readonly before: string;
  readonly dryRun?: boolean;
  readonly onPlan?: (plan: Plan) => void;
}

/**
 * Gives each name the grants, owner and comments that followed its id in the server's migration. It revokes
 * nothing: a view reads its input by id, so its owner still needs the grant that stayed with that id.
 */
export async function repairMigration(options: RepairOptions): Promise<ApplyResult> {
  const { catalog: before } = await dumpBefore(options.before);
  return withServer(options, async ({ session }) => {
    const planNow = async (): Promise<Plan> => planRepair(before, await readCatalog(session));
    const plan = await planNow();
    options.onPlan?.(plan);
    if (options.dryRun || plan.steps.length === 0) return { plan, steps: [] };
    return converge(session, planNow, { ...options, expect: plan });
  });
}

function planRepair(before: Catalog, now: Catalog): Plan {
  const moved = oldSyntaxSources(before).flatMap((source) => movedBetween(source, before, now));
  // An owner comes last, since only the present one may grant and comment.
  const inOrder = moved.toSorted((a, b) => Number(a.what === 'owner') - Number(b.what === 'owner'));
  return {
    formatVersion: PLAN_FORMAT_VERSION,
    ...fingerprint([], now),
    steps: inOrder.map(stepFor),
    notes: [],
  };
}

function stepFor({ what, from, to, restore }: Moved): Step {
  return {
    action: what === 'grant' ? 'create' : 'alter',
    kind: what.replace(' ', '-'),
    name: from,
    sql: [restore],
    hazards: [],
    reason: `it followed the id to ${to}`,
  };
}
