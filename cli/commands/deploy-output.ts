import type { NodeResult } from '../../adapter';
import { consentFlags } from '../../core/plan/checks/consent';
import type { Marker } from '../../core/plan/strategies/deploy/marker';
import { type Plan, PLAN_FORMAT_VERSION } from '../../core/plan/plan-types';
import { renderPlan } from '../../core/plan/render/render';
import type { Deployment, DeploymentOptions, Phase } from '../../workflows/deploy/deployment';
import { showProgress } from '../progress';
import type { Output } from '../progress';
import { stopSignal } from '../signals';
import { printJson, usesColor } from '../terminal';
import { failureLines, resultLine, summaryLine } from './dbt-output';

interface Action {
  run(deployment: Deployment): Promise<Marker | undefined>;
  /** What to say of the deploy that it acted on, and what if there was none. */
  readonly done: string;
  readonly idle: string;
}

const HELD = '`headwater deploy rollback` goes back, until `headwater deploy cleanup`.';
const UP_TO_DATE = 'Nothing is left to deploy: production matches the project.';

export const ACTIONS = {
  all: { run: (it) => it.all(), done: 'is live.', idle: UP_TO_DATE },
  keep: { run: (it) => it.all({ keep: true }), done: `is live. ${HELD}`, idle: UP_TO_DATE },
  stage: {
    run: (it) => it.stage(),
    done: 'is staged. `headwater deploy promote` tests it and swaps it in.',
    idle: UP_TO_DATE,
  },
  await: { run: (it) => it.awaitGreen(), done: 'is ready.', idle: 'Nothing is staged.' },
  promote: { run: (it) => it.promote(), done: `is live. ${HELD}`, idle: 'Nothing is staged.' },
  rollback: {
    run: (it) => it.rollback(),
    done: 'is rolled back. `headwater deploy cleanup` drops what it built.',
    idle: 'No deploy is promoted and still held, so there is nothing to roll back.',
  },
  cleanup: { run: (it) => it.cleanup(), done: 'is cleaned up.', idle: 'There is nothing to clean up.' },
} satisfies Record<string, Action>;

const HEADINGS: Readonly<Record<Phase, string>> = {
  stage: 'Staging, while production goes on serving:',
  promote: 'Promoting:',
  rollback: 'Rolling back:',
  cleanup: 'Cleaning up:',
};

/** Prints a deploy's plans, progress and tests as they come. */
export class DeployOutput {
  readonly #stream: Output;
  readonly #plans: (Plan & { phase: Phase })[] = [];
  readonly #progress: ReturnType<typeof showProgress> | undefined;

  constructor(
    private readonly flags: { readonly json?: boolean; readonly quiet?: boolean; readonly verbose?: boolean },
    stream: Output = flags.json ? process.stderr : process.stdout,
  ) {
    this.#stream = stream;
    this.#progress = flags.quiet ? undefined : showProgress(this.#stream);
  }

  get options(): DeploymentOptions & {
    onTarget: (text: string) => void;
    onTested: (results: readonly NodeResult[]) => void;
  } {
    return {
      signal: stopSignal,
      onTarget: this.flags.quiet ? () => undefined : console.error,
      onEvent: (event) => {
        const isBookkeeping =
          (event.type === 'started' || event.type === 'finished') && event.step.kind === 'deploy-marker';
        if (!isBookkeeping) this.#progress?.onEvent(event);
      },
      onPlan: (phase, plan, missing) => {
        this.#plans.push({ phase, ...plan });
        if (this.flags.json || plan.steps.length + plan.notes.length === 0) return;
        this.say(
          `\n${renderPlan(plan, { color: usesColor(), verbose: this.flags.verbose, phase: HEADINGS[phase], whenEmpty: 'Nothing needs to be built.' })}`,
        );
        if (missing.length > 0) this.say(`This needs consent:\n  ${consentFlags(missing)}`);
      },
      onTested: (results) => {
        if (results.length === 0) return;
        for (const result of results) this.say(resultLine(result));
        for (const line of failureLines(results)) this.#stream.write(`${line}\n`);
        this.say(`${summaryLine(results)}\n`);
      },
    };
  }

  say(text: string): void {
    if (!this.flags.quiet) this.#stream.write(`${text}\n`);
  }

  async perform(action: Action, deployment: Deployment, dryRun = false): Promise<void> {
    const marker = await action.run(deployment).finally(() => this.#progress?.stop());
    const plans = this.#plans;
    if (this.flags.json)
      printJson({ formatVersion: PLAN_FORMAT_VERSION, deploy: marker?.deploy.id ?? null, plans });
    if (dryRun && plans.some(({ steps }) => steps.length > 0))
      this.say('This was a dry run, which sent no DDL.');
    else this.say(marker ? `\nDeploy ${marker.deploy.id} ${action.done}` : action.idle);
  }
}
