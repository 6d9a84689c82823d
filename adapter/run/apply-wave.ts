import { StepError, apply } from '../../core';
import type { ApplyEvent, Note, Session, Step } from '../../core';
import { HeadwaterError, ProjectError, RefusedError } from '../../core/errors';
import { formatName, isObject } from '../../core/model';
import type { Node } from '../project/nodes';
import { errorAt, isMistake } from '../problems';
import type { Declaration } from '../resources/declare';
import type { Outcome } from './results';
import type { Rollout } from './rollout';
import { changeRows, describeChanges } from './seed-rows';

export interface WaveOptions {
  /** More is to be built later, so a reader that cannot follow its input yet may stay behind until then. */
  readonly hasSequel: boolean;
  readonly failFast: boolean;
  readonly onEvent?: (event: ApplyEvent) => void;
  readonly signal?: AbortSignal;
}

export interface WaveResult {
  /** A node has none if it was left out because another failed. */
  readonly outcomes: ReadonlyMap<Node, Outcome>;
  readonly notes: readonly Note[];
}

/** Applies the declarations as one plan. When some fail, the plan is made again without them and their descendants. */
export async function applyWave(
  rollout: Rollout,
  session: Session,
  wave: readonly Declaration[],
  options: WaveOptions,
): Promise<WaveResult> {
  const outcomes = new Map<Node, Outcome>();
  const steps: Step[] = [];
  const onEvent = (event: ApplyEvent): void => {
    if (event.type === 'finished') steps.push(event.step);
    options.onEvent?.(event);
  };
  const passengers = rollout.storedFailuresOf(wave.map(({ node }) => node));
  let left = [...wave, ...passengers];
  while (left.some((declaration) => wave.includes(declaration))) {
    const { project, scope, allow } = rollout.desiredState(left);
    try {
      const applied = await apply(session, project, {
        scope: { ...scope, leaveFailingReaders: options.hasSequel },
        allow,
        onEvent,
        signal: options.signal,
      });
      for (const declaration of left.filter((it) => wave.includes(it)))
        outcomes.set(declaration.node, finish(rollout, declaration, steps));
      return { outcomes, notes: applied.plan.notes };
    } catch (error) {
      if (!isMistake(error) || error instanceof RefusedError || options.signal?.aborted) throw error;
      const blamed = blame(rollout, error, left);
      for (const [culprit, message] of blamed)
        if (wave.includes(culprit)) outcomes.set(culprit.node, { status: 'error', message });
      if (options.failFast && outcomes.size > 0) break;
      const failed = [...blamed.keys()];
      left = left.filter(
        ({ node }) =>
          !failed.some(
            (culprit) => culprit.node === node || rollout.prerequisites.ancestorsOf(node).has(culprit.node),
          ),
      );
    }
  }
  return { outcomes, notes: [] };
}

/** Whose fault it is, and what to tell them. Where that cannot be told, it is everybody's. */
function blame(
  rollout: Rollout,
  error: HeadwaterError,
  wave: readonly Declaration[],
): Map<Declaration, string> {
  const blamed = new Map<Declaration, string>();
  if (error instanceof ProjectError) {
    for (const declaration of wave) {
      const own = error.problems.filter((problem) =>
        problem.startsWith(`${declaration.main.origin ?? ''}: `),
      );
      if (own.length > 0) blamed.set(declaration, own.join('\n'));
    }
  } else if (error instanceof StepError) {
    const { step } = error;
    const owners = wave.filter((declaration) => isAbout(step, declaration));
    // A reader outside the wave could not be rebuilt, which is the fault of what it reads.
    const reader = step.rebuilds && rollout.prerequisites.producerOf(step.rebuilds);
    const inputs = reader
      ? wave.filter(
          (input) => rollout.prerequisites.ancestorsOf(reader).has(input.node) && rollout.differs(input),
        )
      : [];
    for (const culprit of owners.length > 0 ? owners : inputs)
      blamed.set(culprit, errorAt(culprit.node.place, error.message).message);
  }
  return blamed.size > 0 ? blamed : new Map(wave.map((declaration) => [declaration, error.message]));
}

function isAbout(step: Step, { resources }: Declaration): boolean {
  return resources.some((resource) => {
    if (isObject(resource))
      return step.name === formatName(resource.name) || step.name.startsWith(`${formatName(resource.name)}.`);
    return (
      resource.kind === 'grant' &&
      step.kind === 'grant' &&
      resource.on !== 'system' &&
      step.name === formatName(resource.on.name)
    );
  });
}

/** Loads a seed's rows, and says what became of the node. */
function finish(rollout: Rollout, declaration: Declaration, steps: readonly Step[]): Outcome {
  const { main, node } = declaration;
  const own = steps.filter((step) => isAbout(step, declaration));
  const did = (action: Step['action']): boolean =>
    own.some(
      (step) => step.action === action && step.name === formatName(main.name) && step.kind !== 'grant',
    );
  const verb =
    did('replace') || did('swap') || did('retire')
      ? 'replaced'
      : did('create')
        ? 'created'
        : own.length > 0
          ? 'altered'
          : undefined;
  // A table that was just built has its rows.
  if (verb === 'created' || verb === 'replaced') return { status: 'success', message: verb };
  try {
    const changes = rollout.rowChanges(declaration);
    const loaded = changes && describeChanges(changes);
    if (loaded && main.kind === 'table')
      rollout.onClusterOf(node, (database) => changeRows(database, main, changes));
    return { status: 'success', message: [verb, loaded].filter(Boolean).join(', ') || 'unchanged' };
  } catch (error) {
    if (!isMistake(error)) throw error;
    return {
      status: 'error',
      message: errorAt(node.place, `the rows could not be loaded: ${error.message}`).message,
    };
  }
}
