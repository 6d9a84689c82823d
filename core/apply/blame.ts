// What to do after a failure: plan round it, or find whose fault it is and go on without them.
import { CheckError } from '../check/check-error';
import { groupBy } from '../collections';
import { ConnectionError } from '../client/session';
import { HeadwaterError, ProjectError, RefusedError, StoppedError } from '../errors';
import { formatName, isObject, isSetting, type Name, type Resource, sameName, subjectOf } from '../model';
import type { Scope, Step } from '../plan/plan-types';
import { StepError } from './step-error';

/** The scope in which to plan again, for the failures that have a way round. */
export function wayRound(error: unknown, scope: Scope, done: readonly Step[]): Scope | undefined {
  if (!(error instanceof StepError)) return undefined;
  const { rebuilds, amends, name } = error.step;
  if (error.isOvertaken) return scope;
  if (amends && error.reason.includes('replacement schema differs'))
    return { ...scope, reshaped: [...(scope.reshaped ?? []), amends] };
  if (rebuilds && scope.leaveFailingReaders) return { ...scope, leave: [...(scope.leave ?? []), rebuilds] };
  // What an earlier run staged may have broken since, for a reason that is gone.
  const isLeftover = !namesOf(done, 'replace', 'create').has(name);
  return error.brokenExport && isLeftover ? { ...scope, discardStaged: true } : undefined;
}

/** The scope of what is left. The catalog does not show what this run has filled, forced or rotated already. */
export function scopeAfter(done: readonly Step[], scope: Scope): Scope {
  if (done.length === 0) return scope;
  const [renewed, altered] = [namesOf(done, 'create', 'swap', 'retire'), namesOf(done, 'create', 'alter')];
  return {
    ...scope,
    justBuilt: [...namesOf(done, 'create', 'replace')],
    force: scope.force?.filter((name) => !renewed.has(formatName(name))),
    rotate: scope.rotate?.filter((name) => !altered.has(formatName(name))),
  };
}

function namesOf(steps: readonly Step[], ...actions: Step['action'][]): Set<string> {
  return new Set(
    steps.filter((step) => actions.includes(step.action) && !isSetting(step)).map(({ name }) => name),
  );
}

/** How the parts of one apply, such as dbt's nodes or Terraform's resources, answer for its failure. */
export interface Accountability<Part> {
  readonly resourcesOf: (part: Part) => readonly Resource[];
  /** Whether `part` is left out once `other` has failed. */
  readonly needs?: (part: Part, other: Part) => boolean;
  /** Who is at fault where the error names none of the parts. */
  readonly suspects?: (error: HeadwaterError, parts: readonly Part[]) => readonly Part[];
  /** Give up after the first failure. */
  readonly failFast?: boolean;
  /**
   * Each part gets a verdict of its own: a suspect is tried alone after the others, and nothing is thrown.
   * Without this, a refusal, a stop or a bug ends all, and a failure that is nobody's is everybody's.
   */
  readonly isolate?: boolean;
}

export interface Verdicts<Part, Result> {
  readonly applied: { readonly parts: readonly Part[]; readonly result: Result }[];
  /** `message` is as much of the error as concerns the part. A part that was left out is in neither list. */
  readonly failures: Map<Part, { readonly error: unknown; readonly message: string }>;
}

/** Applies the parts as one plan. When that fails, it goes on without those at fault. What has run is not run again. */
export async function applyParts<Part, Result>(
  parts: readonly Part[],
  attempt: (parts: readonly Part[]) => Promise<Result>,
  rules: Accountability<Part>,
): Promise<Verdicts<Part, Result>> {
  const { applied, failures }: Verdicts<Part, Result> = { applied: [], failures: new Map() };
  const queue = [parts];
  for (const group of queue) {
    const left = group.filter((part) => ![...failures.keys()].some((failed) => rules.needs?.(part, failed)));
    if (left.length === 0 || (rules.failFast && failures.size > 0)) continue;
    try {
      applied.push({ parts: left, result: await attempt(left) });
    } catch (error) {
      const endsAll =
        !(error instanceof HeadwaterError) || error instanceof RefusedError || error instanceof StoppedError;
      if (endsAll && !rules.isolate) throw error;
      const blamed = blame(error, left, rules);
      const others = left.filter((part) => !blamed.has(part));
      queue.push(others);
      // Trying each part alone would only wait for a lost server as many times.
      if (rules.isolate && left.length > 1 && !(error instanceof ConnectionError))
        queue.push(...[...blamed.keys()].map((part) => [part]));
      else for (const [part, message] of blamed) failures.set(part, { error, message });
    }
  }
  return { applied, failures };
}

function blame<Part>(error: unknown, parts: readonly Part[], rules: Accountability<Part>): Map<Part, string> {
  const message = error instanceof Error ? error.message : String(error);
  const own = parts.flatMap((part): [Part, string][] => {
    const resources = rules.resourcesOf(part);
    if (error instanceof StepError) return isAbout(error.step, resources) ? [[part, message]] : [];
    const problems = error instanceof ProjectError ? problemsOf(resources, error) : [];
    return problems.length > 0 ? [[part, problems.join('\n')]] : [];
  });
  if (own.length > 0) return new Map(own);
  const suspects = (error instanceof HeadwaterError && rules.suspects?.(error, parts)) || [];
  return new Map((suspects.length > 0 ? suspects : parts).map((part) => [part, message]));
}

/** What the check refuses is the fault of the edits that lead to it, so a reader that would break stops its input. */
function problemsOf(resources: readonly Resource[], error: ProjectError): string[] {
  const isOwn = (name: Name): boolean => resources.some((it) => isObject(it) && sameName(it.name, name));
  if (error instanceof CheckError)
    return error.failures.filter(({ causes }) => causes.some(isOwn)).map(({ message }) => message);
  return error.problems.filter((problem) =>
    resources.some(({ origin }) => origin !== undefined && problem.startsWith(`${origin}: `)),
  );
}

/** Whether a step acts on one of the resources, or on a column of one. */
export function isAbout(step: Step, resources: readonly Resource[]): boolean {
  return resources.some((resource) => {
    if (isObject(resource)) {
      const name = formatName(resource.name);
      return step.name === name || (resource.name.length === 3 && step.name.startsWith(`${name}.`));
    }
    if (resource.kind !== 'grant' || resource.on === 'system') return false;
    return step.kind === 'grant' && step.name === formatName(resource.on.name);
  });
}

/** `isAbout` for many sets of resources, each of which then looks only at the steps under its own names. */
export function stepsAbout(steps: readonly Step[]): (resources: readonly Resource[]) => Step[] {
  const byPrefix = groupBy(steps, ({ name }) =>
    [...name.matchAll(/\.|$/g)].map(({ index }) => name.slice(0, index)),
  );
  return (resources) => {
    const names = resources.flatMap((resource) =>
      isObject(resource) ? resource : (subjectOf(resource) ?? []),
    );
    const candidates = new Set(names.flatMap(({ name }) => byPrefix.get(formatName(name)) ?? []));
    return [...candidates].filter((step) => isAbout(step, resources));
  };
}
