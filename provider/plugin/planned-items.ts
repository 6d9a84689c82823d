import {
  type Catalog,
  CheckError,
  formatName,
  inputsOf,
  isObject,
  lastPart,
  plan,
  type Plan,
  ProjectError,
  type Resource,
} from '../../core';
import { checkQueries } from '../../core/check/check';
import { withChecked } from '../../core/check/checked-plan';
import { reachable } from '../../core/collections';
import { queryReferences } from '../../core/sql';
import { type Change, scopeOf } from './change';
import type { ResourceContext } from './context';
import { type PlanOutcome, preview } from './preview';

const DEPENDS_ON =
  'If another resource changes what this reads in the same run, name that one in depends_on.';
const DECLARE =
  "If another resource edits that reader in the same run, list the reader in the provider's declared_names.";

/**
 * The resources that this run has planned so far. Terraform plans one after those that it depends on, so a query can be
 * checked against its inputs as they will be.
 */
export class PlannedItems {
  /** By the last part of a name, since a query need not give the others. */
  readonly #changes = new Map<string, Set<Change>>();
  /** Readers that an edit would break as they stand. Each is checked when its turn comes, edited or not. */
  readonly #endangered = new Set<string>();
  #isComplete = true;

  /** A resource was planned with values that are not known yet, so an input may change in ways that we cannot see. */
  recordUnknown(): void {
    this.#isComplete = false;
  }

  /** The plan of a change once the server has checked it. Throws what the server would refuse. */
  async check(change: Change, first: Plan, catalog: Catalog, context: ResourceContext): Promise<PlanOutcome> {
    const names = change.resources.filter(isObject).map(({ name }) => name);
    for (const part of names.map(lastPart))
      this.#changes.set(part, (this.#changes.get(part) ?? new Set<Change>()).add(change));
    const own = new Set(names.map(formatName));
    if (first.steps.length === 0 && ![...own].some((name) => this.#endangered.has(name))) return first;

    const changes = reachable([change], ({ resources }) =>
      resources.flatMap(namesRead).flatMap((name) => [...(this.#changes.get(name) ?? [])]),
    );
    const project = { resources: [...changes].flatMap(({ resources }) => resources) };
    const scope = { ...scopeOf(change, context.declared), assumeInputs: true, leaveFailingReaders: true };
    const onServer = await context.connection.snapshot();
    try {
      const whole = changes.size > 1 ? plan(project, catalog, scope) : first;
      const { replacements, columnChanges, notes } = await context.connection.read((session) =>
        checkQueries(session, { project, catalog, scope, plan: whole }, { onServer }),
      );
      for (const { code, object } of notes) if (code === 'breaks-reader') this.#endangered.add(object);
      const second =
        replacements.size > 0 ? preview(change, catalog, context, { replacements, rows: [] }) : first;
      if (second instanceof Error) return second;
      // The inputs have had warnings of their own.
      const inputs = new Set(project.resources.filter(isObject).map(({ name }) => formatName(name)));
      const isNews = ({ object }: { readonly object: string }): boolean =>
        own.has(object) || !inputs.has(object);
      return withChecked(second, {
        columnChanges: columnChanges.filter(isNews),
        notes: notes.filter(isNews),
      });
    } catch (error) {
      if (!(error instanceof ProjectError)) throw error;
      if (error instanceof CheckError && this.#isComplete) {
        const advice = error.failures.map(({ name }) => (own.has(formatName(name)) ? DEPENDS_ON : DECLARE));
        throw new ProjectError([...error.problems, ...new Set(advice)]);
      }
      const message = `This is checked at apply, once the resources before it are in place. For now: ${error.message}`;
      const notes = [...own].slice(0, 1).map((object) => ({ code: 'unchecked' as const, object, message }));
      return withChecked(first, { columnChanges: [], notes });
    }
  }
}

function namesRead(resource: Resource): string[] {
  if (!isObject(resource)) return [];
  const names =
    'query' in resource ? queryReferences(resource.query).map(({ parts }) => parts) : inputsOf(resource);
  return names.map(lastPart);
}
