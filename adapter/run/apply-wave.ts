import { StepError, apply } from '../../core';
import type { ApplyEvent, Note, Session, Step } from '../../core';
import type { ReadOptions } from '../../core/apply/apply';
import { applyParts, stepsAbout } from '../../core/apply/blame';
import type { Accountability } from '../../core/apply/blame';
import { formatName } from '../../core/model';
import type { Node } from '../project/nodes';
import { errorAt } from '../problems';
import type { DeclaredNode } from '../resources/declare';
import type { Outcome } from './results';
import type { Rollout } from './rollout';

export interface WaveOptions extends ReadOptions {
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
  wave: readonly DeclaredNode[],
  options: WaveOptions,
): Promise<WaveResult> {
  const steps: Step[] = [];
  const onEvent = (event: ApplyEvent): void => {
    if (event.type === 'finished') steps.push(event.step);
    options.onEvent?.(event);
  };
  const own = new Set(wave);
  const unused = [options.justRead];
  const attempt = async (left: readonly DeclaredNode[]): Promise<readonly Note[]> => {
    if (!left.some((declaration) => own.has(declaration))) return [];
    const { project, scope, allow } = rollout.desiredState(left);
    const settings = { scope: { ...scope, leaveFailingReaders: options.hasSequel }, allow, onEvent };
    return (await apply(session, project, { ...settings, signal: options.signal, justRead: unused.pop() }))
      .plan.notes;
  };
  const parts = [...wave, ...rollout.storedFailuresOf(wave.map(({ node }) => node))];
  const { applied, failures } = await applyParts(parts, attempt, {
    ...accountability(rollout),
    failFast: options.failFast,
  });

  const outcomes = new Map<Node, Outcome>();
  for (const [declaration, { error, message }] of failures) {
    const { node } = declaration;
    const placed = error instanceof StepError ? errorAt(node.place, message).message : message;
    if (own.has(declaration)) outcomes.set(node, { status: 'error', message: placed });
  }
  const stepsOf = stepsAbout(steps);
  for (const declaration of applied.flatMap((group) => group.parts))
    if (own.has(declaration))
      outcomes.set(declaration.node, outcomeOf(declaration, stepsOf(declaration.resources)));
  return { outcomes, notes: applied.flatMap(({ result }) => result) };
}

/** As in dbt, a node is left out once an ancestor has failed. */
export function accountability(rollout: Rollout): Accountability<DeclaredNode> {
  const { prerequisites } = rollout;
  return {
    resourcesOf: ({ resources }) => resources,
    needs: (part, other) => prerequisites.ancestorsOf(part.node).has(other.node),
    // A reader outside the wave could not be rebuilt, which is the fault of what it reads.
    suspects(error, parts) {
      const rebuilt = error instanceof StepError ? error.step.rebuilds : undefined;
      const reader = rebuilt && prerequisites.producerOf(rebuilt);
      if (!reader) return [];
      return parts.filter(
        (input) => prerequisites.ancestorsOf(reader).has(input.node) && rollout.differs(input),
      );
    },
  };
}

function outcomeOf({ main }: DeclaredNode, own: readonly Step[]): Outcome {
  const did = (action: Step['action']): boolean =>
    own.some(
      (step) => step.action === action && step.name === formatName(main.name) && step.kind !== 'grant',
    );
  const verb =
    did('replace') || did('swap') || did('retire')
      ? 'replaced'
      : did('create')
        ? 'created'
        : own.some(({ rows }) => !rows)
          ? 'altered'
          : undefined;
  const [added = 0, removed = 0] = (['added', 'removed'] as const).map((which) =>
    own.reduce((sum, { rows }) => sum + (rows?.[which] ?? 0), 0),
  );
  const loaded = added + removed > 0 && ['rows', added > 0 && `+${added}`, removed > 0 && `-${removed}`];
  const words = [verb, loaded && loaded.filter(Boolean).join(' ')];
  return { status: 'success', message: words.filter(Boolean).join(', ') || 'unchanged' };
}
