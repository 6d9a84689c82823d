import { readCatalog } from '../../core';
import type { Note, Session } from '../../core';
import { ProjectError } from '../../core/errors';
import { formatName } from '../../core/model';
import { catalogName, isEphemeral, labelOf } from '../project/nodes';
import type { Node } from '../project/nodes';
import type { DesiredState } from './desired-state';
import { isFailure } from './results';
import { Rollout, isBuilt } from './rollout';
import { Runner } from './runner';

/** A dbt project as `headwater plan` and `headwater apply` need it. */
export interface DeclaredModels extends DesiredState {
  readonly notes: readonly Note[];
  /** What `finish` will do after the plan's steps. Each is a change, though not a step. */
  readonly pending: readonly string[];
  finish(): Promise<void>;
}

/** Only reads. Throws if any selected node has an error. */
export function preview(rollout: Rollout, session: Session): DeclaredModels {
  const { graph } = rollout.project;
  const { declarations, errors } = rollout.gather(new Set(rollout.nodes));
  if (errors.size > 0) throw new ProjectError([...errors.values()].map(({ message }) => message));

  const later = new Map<Node, string>();
  for (const node of rollout.nodes.filter((candidate) => !declarations.has(candidate))) {
    later.set(
      node,
      `model ${labelOf(node)}: its SQL or its contract depends on inputs that change, so it is planned when they have`,
    );
  }

  // Knowing what the unselected models read keeps that from being taken for a stray.
  const retired = new Set<Node>(rollout.retired);
  for (const model of graph.ofType('model'))
    if (!isEphemeral(model) && !retired.has(model)) rollout.declareOffline(model);
  const state = rollout.desiredState(
    [...declarations.values(), ...rollout.storedFailuresOf(declarations.keys())],
    ({ node }) => !later.has(node),
  );
  return {
    ...state,
    scope: { ...state.scope, leaveFailingReaders: declarations.size < rollout.nodes.length },
    notes: retirementNotes(rollout),
    pending: [...later.values()],
    finish: () => finish(rollout, session, [...later.keys()]),
  };
}

export function retirementNotes({ retired, setting }: Rollout): Note[] {
  const message =
    'This version is past its deprecation date, and nothing reads it. `headwater apply --prune` drops it, with consent.';
  return [...retired]
    .map(({ relation }) => catalogName(relation))
    .filter((name) => setting.catalog.item(name))
    .map((name) => ({ code: 'deprecated', object: formatName(name), message }));
}

async function finish({ setting }: Rollout, session: Session, nodes: readonly Node[]): Promise<void> {
  if (nodes.length === 0) return;
  const rollout = new Rollout({ ...setting, catalog: await readCatalog(session) }, nodes.filter(isBuilt));
  const runner = new Runner(rollout, session, { threads: 1, failFast: false, warnError: false, hooks: [] });
  await runner.run();
  const failures = runner.results.filter(isFailure);
  if (failures.length > 0) throw new ProjectError(failures.map(({ message = '' }) => message));
}
