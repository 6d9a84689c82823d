import { converge } from '../../core/apply/apply';
import type { RunOptions } from '../../core/apply/events';
import { giveUpLease, holders, withLease } from '../../core/apply/lease';
import { awaitAll } from '../../core/apply/waits';
import type { Catalog } from '../../core/catalog/catalog';
import { readCatalogVia } from '../../core/catalog/read';
import { type Session, withSession } from '../../core/client/session';
import { HeadwaterError, RefusedError } from '../../core/errors';
import { formatName, type Name } from '../../core/model';
import { checkPermitted, missingConsent } from '../../core/plan/checks/consent';
import { planCleanup } from '../../core/plan/strategies/deploy/cleanup';
import { Green } from '../../core/plan/strategies/deploy/green';
import {
  homeOf,
  type Marker,
  readMarker,
  type State,
  wrongState,
} from '../../core/plan/strategies/deploy/marker';
import { DEPLOY_GUARDED, phasePlan } from '../../core/plan/strategies/deploy/phase';
import { planStage, type StagePlan, type StageRequest } from '../../core/plan/strategies/deploy/stage';
import {
  checkPromotable,
  isHalfPromoted,
  planPromotion,
  planRollback,
} from '../../core/plan/strategies/deploy/swap';
import type { Hazard, Plan } from '../../core/plan/plan-types';
import { checkStaging } from './check';
import type { Deployable } from './deployable';

const DEFAULT_MAX_LAG_SECONDS = 10;

export type Phase = 'stage' | 'promote' | 'rollback' | 'cleanup';

export interface DeploymentOptions extends Omit<RunOptions, 'beforeCommit'> {
  readonly allow?: readonly string[];
  readonly skipTests?: boolean;
  readonly dryRun?: boolean;
  /** Names the CI job. What one job has staged, another may neither replace nor promote. */
  readonly tag?: string;
  /** Sees each plan before it is checked for consent. */
  readonly onPlan?: (phase: Phase, plan: Plan, missing: readonly Hazard[]) => void;
}

/** What the server says of a project's deploys at one moment. */
interface DeployState {
  readonly catalog: Catalog;
  readonly home: Name;
  readonly marker?: Marker;
}

const UNPROMOTED: readonly State[] = ['staging', 'staged', 'rolled_back'];

/** The phases of a deploy. Each gives the marker of the deploy that it acted on, or nothing if there was none. */
export class Deployment {
  constructor(
    private readonly session: Session,
    private readonly project: Deployable,
    private readonly options: DeploymentOptions,
  ) {}

  async marker(): Promise<Marker | undefined> {
    return (await this.#look()).marker;
  }

  /** Every phase in turn. It first finishes a promotion that a killed run began. */
  all({ keep = false } = {}): Promise<Marker | undefined> {
    return this.#inTurn(async () => {
      const { dryRun } = this.options;
      const { marker: earlier, catalog } = await this.#look();
      const resumes = earlier !== undefined && isHalfPromoted(earlier, catalog);
      if (dryRun) return resumes ? this.promote() : this.stage({ supersedes: true });
      if (!resumes) {
        const { plan, promotion, deploy, request } = await this.#planStage(true);
        for (const each of [plan, promotion]) checkPermitted(each, this.options.allow ?? [], DEPLOY_GUARDED);
        const isIdle = plan.steps.length + request.waiting.length === 0 && !deploy;
        if (isIdle) {
          if (!keep) await this.cleanup();
          return undefined;
        }
      }
      return withLease(this.session, this.options, async () => {
        const resumed = resumes ? await this.promote() : undefined;
        const promoted = (await this.stage({ supersedes: true })) && (await this.promote());
        if (!keep) await this.cleanup();
        return promoted ?? resumed;
      });
    });
  }

  /** A model whose template queries an input is staged after that input, so staging may take several plans. */
  stage({ supersedes = false } = {}): Promise<Marker | undefined> {
    return this.#inTurn(async () => {
      for (let waiting = ''; ;) {
        const { plan, promotion, deploy, request } = await this.#planStage(supersedes);
        if (!(await this.#run('stage', plan, ({ catalog }) => planStage(request, catalog).plan))) {
          if (deploy) this.#show('promote', promotion);
          return undefined;
        }
        if (request.waiting.length === 0) return deploy && this.marker();
        const still = request.waiting.map(formatName).join(', ');
        if (still === waiting)
          throw new HeadwaterError(
            `These cannot be staged, since their inputs never settle: ${still}. Build them with \`headwater run\`.`,
          );
        waiting = still;
      }
    });
  }

  /** Takes no lease, since it only reads. */
  async awaitGreen(): Promise<Marker | undefined> {
    const { catalog, marker } = await this.#look();
    if (!marker || marker.state === 'promoted') return undefined;
    if (marker.state !== 'staged' && marker.state !== 'rolled_back') throw wrongState(marker);
    const { maxLagSeconds = DEFAULT_MAX_LAG_SECONDS } = this.options;
    await awaitAll(this.session, new Green(marker.deploy.members, catalog).waits(), {
      ...this.options,
      maxLagSeconds,
    });
    return marker;
  }

  /** Runs the project's tests on what is staged, and on production for the rest. */
  async test(): Promise<void> {
    await giveUpLease(this.session);
    await this.project.test(this.session, greenOf(await this.#look()));
  }

  promote(): Promise<Marker | undefined> {
    return this.#swap('promote', planPromotion, (_home, marker, catalog) => checkPromotable(marker, catalog));
  }

  rollback(): Promise<Marker | undefined> {
    return this.#swap('rollback', planRollback, planRollback);
  }

  cleanup(): Promise<Marker | undefined> {
    return this.#inTurn(async () => {
      const planOn = ({ home, catalog }: DeployState): Plan =>
        phasePlan(planCleanup(home, catalog).steps, [], catalog);
      const found = await this.#look();
      const plan = planOn(found);
      if (plan.steps.length > 0) await this.#run('cleanup', plan, planOn);
      return found.marker;
    });
  }

  #swap(
    phase: Phase,
    planOn: typeof planRollback,
    recheck: (...args: Parameters<typeof planRollback>) => unknown,
  ): Promise<Marker | undefined> {
    return this.#inTurn(async () => {
      const { home, marker, catalog } = await this.#look();
      const plan = marker && planOn(home, marker, catalog);
      if (!plan?.steps.length || !marker) return undefined;
      const same = ({ marker: now }: DeployState): Marker => {
        if (now?.deploy.id === marker.deploy.id) return now;
        throw new RefusedError(
          `Deploy ${marker.deploy.id} was replaced or cleaned up by another run meanwhile. Stage it again.`,
        );
      };
      await this.#run(phase, plan, (found) => planOn(home, same(found), found.catalog), {
        prepare: async () => {
          if (phase !== 'promote' || !UNPROMOTED.includes(marker.state)) return;
          await this.awaitGreen();
          if (!this.options.skipTests) await this.test();
        },
        // A transaction cannot read. DDL that lands after this look aborts it, and the next attempt looks again.
        beforeCommit: async () => {
          const found = await withSession(this.session.target, (other) => this.#look(other));
          recheck(home, same(found), found.catalog);
        },
      });
      return marker;
    });
  }

  async #planStage(supersedes: boolean): Promise<StagePlan & { request: StageRequest }> {
    const { allow = [] } = this.options;
    const found = await this.#look();
    const wanted = await this.project.declare(this.session, greenOf(found), allow);
    const request = { ...wanted, home: found.home, allow, supersedes, tag: this.options.tag };
    const staged = planStage(request, found.catalog);
    const plan = await checkStaging(this.session, request, found.catalog, staged.plan, this.options);
    return { ...staged, plan, request };
  }

  /** Says whether it ran, which in a dry run it does not. */
  async #run(
    phase: Phase,
    plan: Plan,
    planOn: (found: DeployState) => Plan,
    { prepare, beforeCommit }: { prepare?: () => Promise<void>; beforeCommit?: () => Promise<void> } = {},
  ): Promise<boolean> {
    const { allow = [], dryRun, onEvent, signal, timeoutSeconds } = this.options;
    this.#show(phase, plan);
    if (dryRun) return false;
    checkPermitted(plan, allow, DEPLOY_GUARDED);
    if (plan.steps.length === 0) return true;
    await prepare?.();
    const options = { allow, guarded: DEPLOY_GUARDED, onEvent, signal, timeoutSeconds, beforeCommit };
    await converge(this.session, async () => planOn(await this.#look()), options);
    return true;
  }

  #show(phase: Phase, plan: Plan): void {
    this.options.onPlan?.(phase, plan, missingConsent(plan, this.options.allow ?? [], DEPLOY_GUARDED));
  }

  /** While another run holds the lease, the catalog shows its work half done, so nothing is concluded from it. */
  async #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const isHeld = !this.options.dryRun && (await holders(this.session)).length > 0;
    return isHeld ? withLease(this.session, this.options, work) : work();
  }

  async #look(session = this.session): Promise<DeployState> {
    const catalog = await readCatalogVia(this.session, session);
    const home = homeOf(this.project.name, catalog);
    const marker = readMarker(home, catalog);
    const [ours, theirs] = [this.options.tag, marker?.deploy.tag];
    if (marker && ours && theirs && ours !== theirs && UNPROMOTED.includes(marker.state)) {
      throw new RefusedError(
        `Deploy ${marker.deploy.id} was staged by another CI job, '${theirs}'. Wait for that job, or drop its work with \`headwater deploy cleanup\`.`,
      );
    }
    return { catalog, home, marker };
  }
}

function greenOf({ marker, catalog }: DeployState): Green {
  return new Green(marker && UNPROMOTED.includes(marker.state) ? marker.deploy.members : [], catalog);
}
