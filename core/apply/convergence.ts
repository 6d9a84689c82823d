import { hasChangedSince } from '../catalog/read';
import { checkNotStopped, stoppable } from '../client/limits';
import { ConnectionError, type Session, withSession } from '../client/session';
import { HeadwaterError } from '../errors';
import { checkPermitted } from '../plan/checks/consent';
import { checkNotStale, type EarlierPlan } from '../plan/checks/fingerprint';
import type { Plan, Scope, Step } from '../plan/plan-types';
import type { ApplyOptions, ApplyResult } from './apply';
import { type Batch, batches } from './batches';
import { scopeAfter, wayRound } from './blame';
import type { RunOptions } from './events';
import { Journal } from './journal';
import { giveUpLease, retainLease, takeLease } from './lease';
import { isResumable, reconnect } from './resume';
import { send } from './send';
import { verifyAll } from './verification';
import { areReady, awaitAll } from './waits';

const MAX_BREAKS = 10;

/** On a server where others never stop sending DDL, the swap must happen all the same. */
const MAX_LOOKS = 5;

const SAME_STEPS = 'The server keeps calling for the same steps. Run `headwater plan` to see them.';

/** Rolls back a swap that was planned on a catalog that has changed since. */
class CatalogChanged extends Error {}

/** One apply. It runs a plan for as long as that can be trusted, and then plans what is left from a fresh catalog. */
export class Convergence {
  readonly #journal: Journal;
  readonly #reporting: RunOptions;
  #scope: Scope;
  #breaks = 0;
  #looks = 0;
  /** The plans that were cut short, by a failure or a deferred step. The same one twice would be so for ever. */
  readonly #cutShort = new Set<string>();

  constructor(
    private readonly session: Session,
    private readonly planNow: (scope: Scope) => Promise<Plan>,
    private readonly options: ApplyOptions,
  ) {
    this.#scope = options.scope ?? {};
    this.#journal = new Journal(options.onEvent);
    this.#reporting = { ...options, onEvent: this.#journal.record };
  }

  async run(): Promise<ApplyResult> {
    // The lease is DDL too, so it is taken only for a plan that has steps and may run.
    const preview = await this.#plan(this.options.expect);
    if (preview.steps.length === 0) return { plan: preview, steps: [] };
    await stoppable(async () => {
      const release = retainLease(this.session);
      try {
        for (let isDone = false; !isDone;) isDone = await this.#attempt();
      } finally {
        await release();
      }
    });
    return { plan: this.#journal.plans[0] ?? preview, steps: this.#journal.finished };
  }

  async #plan(expected: EarlierPlan | undefined): Promise<Plan> {
    const planned = await this.planNow(scopeAfter(this.#journal.finished, this.#scope));
    if (expected) checkNotStale(expected, planned);
    checkPermitted(planned, this.options.allow ?? [], this.options.guarded);
    return planned;
  }

  /** Plans under the lease, and runs the plan. Says whether that was the end. */
  async #attempt(): Promise<boolean> {
    const { session, options } = this;
    const journal = this.#journal;
    try {
      await takeLease(session, journal.record);
      const plan = await this.#plan(journal.plans.length === 0 ? options.expect : undefined);
      this.#scope = { ...this.#scope, discardStaged: false };
      journal.record({ type: 'planned', plan });
      return await this.#runSteps(plan);
    } catch (error) {
      if (error instanceof CatalogChanged) return false;
      if (error instanceof ConnectionError) await this.#resume(error);
      else {
        const scope = wayRound(error, this.#scope, journal.finished);
        if (!scope || !this.#isFirstCut()) throw error;
        this.#scope = scope;
      }
      return false;
    }
  }

  async #runSteps({ steps }: Plan): Promise<boolean> {
    // A caller that has the last word on its transactions looks for itself.
    const swap = this.options.beforeCommit ? undefined : steps.find(({ phase }) => phase === 'swap');
    const isRepeat = this.#journal.isGoingInCircles();
    const mayLook = this.#looks < MAX_LOOKS && !isRepeat;
    let hasSent = false;
    for (const batch of batches(steps)) {
      checkNotStopped();
      const [first] = batch;
      if (first.action === 'deferred') {
        if (this.#isFirstCut()) return false;
        throw new HeadwaterError(SAME_STEPS);
      }
      if (first.action === 'wait' || first.action === 'verify') {
        if (!(await this.#pause(batch))) continue;
        // A successor that never compares equal would be staged and awaited for ever.
        if (isRepeat && batch.at(-1) !== steps.at(-1)) throw new HeadwaterError(SAME_STEPS);
        return batch.at(-1) === steps.at(-1);
      }
      // Staging takes time, in which others may have granted, revoked or built on what is about to go.
      const isGuarded = mayLook && batch.some((step) => step === swap);
      if (isGuarded && hasSent) this.#lookAgain();
      await this.#send(batch, isGuarded ? () => this.#checkUnchanged() : this.options.beforeCommit);
      hasSent = true;
    }
    return true;
  }

  /** Says whether the lease was given up, after which the plan is out of date. */
  async #pause(batch: Batch): Promise<boolean> {
    const { session } = this;
    const unreported = batch.filter((step) => !this.#journal.hasPassed(step));
    if (batch[0].action === 'verify') {
      if (unreported.length === 0) return false;
      await giveUpLease(session);
      await verifyAll(session, unreported, this.#reporting);
    } else if (await areReady(session, batch, this.options)) {
      this.#report('started', unreported);
      this.#report('finished', unreported);
      return false;
    } else await awaitAll(session, batch, this.#reporting);
    this.#looks = 0;
    return true;
  }

  async #send(batch: Batch, beforeCommit: RunOptions['beforeCommit']): Promise<void> {
    this.#report('started', batch);
    await send(this.session, batch, { ...this.#reporting, beforeCommit });
    this.#report('finished', batch);
  }

  #report(type: 'started' | 'finished', steps: readonly Step[]): void {
    for (const step of steps) this.#journal.record({ type, step });
  }

  /** A transaction cannot read, so another connection asks. DDL that lands later makes the commit fail. */
  async #checkUnchanged(): Promise<void> {
    if (await withSession(this.session.target, (other) => hasChangedSince(this.session, other)))
      this.#lookAgain();
  }

  #lookAgain(): never {
    this.#looks++;
    throw new CatalogChanged();
  }

  #isFirstCut(): boolean {
    const identity = JSON.stringify(this.#journal.plans.at(-1)?.steps);
    return !this.#cutShort.has(identity) && Boolean(this.#cutShort.add(identity));
  }

  /** A statement that got no answer is looked for in the catalog, and never just sent again. */
  async #resume(broken: ConnectionError): Promise<void> {
    const journal = this.#journal;
    const canTell = !journal.isSending() || journal.plans.every((plan) => isResumable(plan, this.#scope));
    if (!canTell || ++this.#breaks > MAX_BREAKS) throw broken;
    journal.record({ type: 'reconnecting' });
    await reconnect(this.session, broken);
  }
}
