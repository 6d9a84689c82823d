// dbt-materialize's spellings of a deploy, for the pipelines that use them.
import { StepError } from '../../core/apply/step-error';
import { wrongState } from '../../core/plan/strategies/deploy/marker';
import type { RunCommand, RunOptions } from '../../workflows/dbt/run';
import type { OperationOptions } from '../../workflows/dbt/operation';
import { asksForDeploy, deployableDbt, deployWorkspace, TestsFailed } from '../../workflows/deploy/dbt';
import { withDeployment } from '../../workflows/deploy/open';
import { deployOperation, operationOptions } from '../../workflows/deploy/operations';
import { reportFailure } from '../failure';
import { dbtReporter } from './dbt-log';
import type { LogFlags } from './dbt-log';
import { ACTIONS, DeployOutput } from './deploy-output';

const BUILDS = { run: ['model'], seed: ['seed'], test: [], build: ['model', 'seed', 'snapshot'] } as const;

/** With `--vars '{deploy: true}'`, what builds stages, and what tests reads the staged side. Says whether that is so. */
export async function runAsDeploy(command: RunCommand, flags: RunOptions & LogFlags): Promise<boolean> {
  if (!asksForDeploy(flags.vars)) return false;
  const output = new DeployOutput(flags, dbtReporter(flags).streamOr(process.stdout));
  const options = { ...flags, ...output.options, tag: process.env.CI_TAG, builds: BUILDS[command] };
  const project = deployableDbt(deployWorkspace(flags, dbtReporter(flags)), options);
  try {
    await withDeployment(project, options, async (deployment) => {
      if (command !== 'test') await output.perform(ACTIONS.stage, deployment);
      if (command !== 'test' && command !== 'build') return;
      await deployment.awaitGreen();
      await deployment.test();
    });
  } catch (error) {
    // A model or a test that fails ends with 1, as in dbt.
    if (!(error instanceof TestsFailed || error instanceof StepError)) throw error;
    reportFailure(error);
  }
  return true;
}

/** `run-operation deploy_…`. Says whether the macro is one of those. */
export async function operateAsDeploy(flags: OperationOptions & LogFlags): Promise<boolean> {
  const workspace = deployWorkspace(flags, dbtReporter(flags));
  const operation = deployOperation(flags.macro, workspace.project);
  if (!operation) return false;
  const output = new DeployOutput(flags, dbtReporter(flags).streamOr(process.stdout));
  const options = {
    ...flags,
    ...output.options,
    tag: process.env.CI_TAG,
    ...operationOptions(operation, flags.args),
  };
  await withDeployment(deployableDbt(workspace, options), options, async (deployment) => {
    if (operation !== 'deploy_init') {
      const action = {
        deploy_await: ACTIONS.await,
        deploy_promote: ACTIONS.promote,
        deploy_cleanup: ACTIONS.cleanup,
      };
      return output.perform(action[operation], deployment, options.dryRun).catch(reportFailure);
    }
    const marker = await deployment.marker();
    if (marker?.state === 'promoted' && !options.ignoresExisting) throw wrongState(marker);
    if (marker?.state === 'promoted') await output.perform(ACTIONS.cleanup, deployment);
    output.say(
      "Ready to deploy. `run --vars '{deploy: true}'` creates the schemas and clusters that the change needs.",
    );
  });
  return true;
}
