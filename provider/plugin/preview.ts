import {
  type Catalog,
  type Findings,
  formatName,
  HeadwaterError,
  isObject,
  isSetting,
  type LiveObject,
  observe,
  type Readable,
  sameName,
  type Name,
  type Note,
  plan,
  type Plan,
  type Resource,
  type Step,
} from '../../core';
import { reachable } from '../../core/collections';
import { columnEntries } from '../../core/plan/render/columns';
import { type Change, scopeOf } from './change';
import type { ResourceContext } from './context';
import { warning } from './diagnostics';
import type { Diagnostic } from './protocol/messages';

/** The plan of one resource's change, or why there is none until other resources have been applied. */
export type PlanOutcome = Plan | HeadwaterError;

export function preview(
  change: Change,
  catalog: Catalog,
  { declared }: ResourceContext,
  findings?: Findings,
): PlanOutcome {
  const readers = change.drop.flatMap((resource) => readersOf(resource, catalog));
  const scope = { ...scopeOf(change, declared), drop: [...change.drop, ...readers], assumeInputs: true };
  try {
    const whole = plan({ resources: change.resources }, catalog, { ...scope, findings });
    const others = new Set(readers.map(({ name }) => formatName(name)));
    return { ...whole, steps: whole.steps.filter(({ name }) => !others.has(name)) };
  } catch (error) {
    if (error instanceof HeadwaterError) return error;
    throw error;
  }
}

/**
 * Terraform destroys readers before what they read, each with its own plan. So they are assumed gone here,
 * or their presence would hide this drop's hazards. Any that remain at apply still stop it.
 */
function readersOf(dropped: Resource, catalog: Catalog): Readable[] {
  const live =
    isObject(dropped) && dropped.name.length === 3
      ? observe({ resources: [dropped] }, catalog)[0]?.live
      : undefined;
  if (!live || isSetting(live)) return [];
  const isOwn = (object: LiveObject): boolean =>
    sameName('source' in object ? object.source : object.name, live.name) || sameName(object.name, live.name);
  const all = reachable<LiveObject>([live], ({ name }) => catalog.readersOf(name));
  return [...all].filter((reader) => reader.kind !== 'unreadable').filter((reader) => !isOwn(reader));
}

export function stepsWarning(subject: string, steps: readonly Step[]): Diagnostic[] {
  if (steps.length === 0) return [];
  const lines = steps.flatMap(({ action, name, sql, hazards, reason, differences = [] }) => [
    ...differences.map(
      ({ property, live, declared }) =>
        `-- ${name}: ${property} is ${live ?? 'not set'}, and becomes ${declared ?? 'not set'}`,
    ),
    ...(reason ? [`-- ${action === 'wait' ? 'wait for ' : ''}${name}: ${reason}`] : []),
    ...hazards.map(({ type, object }) => `-- hazard ${type}:${object}`),
    ...sql.map((statement) => `${statement};`),
  ]);
  // Terraform wraps every line of a detail that does not start with a space.
  return [warning(`SQL for ${subject}`, lines.join('\n').replace(/^/gm, '  '))];
}

export function columnsWarning(subject: string, planned: Plan): Diagnostic[] {
  const lines = columnEntries(planned).flatMap((entry) => [
    entry.subject,
    ...entry.lines.map(({ mark, text }) => `  ${mark} ${text}`),
  ]);
  return lines.length > 0
    ? [warning(`Columns change with ${subject}`, lines.join('\n').replace(/^/gm, '  '))]
    : [];
}

export function deferredWarning(subject: string, why: string): Diagnostic {
  return warning(
    `The SQL for ${subject} is decided at apply`,
    `${why}\n\nIt is planned again once the resources before it have been applied. Consent is checked then, before any statement.`,
  );
}

/** Notes of one kind share a summary, so Terraform shows one and counts the rest. */
export function noteWarnings(notes: readonly Note[]): Diagnostic[] {
  return notes.map(({ code, object, message }) => warning(`Note: ${code}`, `${object}: ${message}`));
}

export function releaseWarning(subject: string, released: readonly Name[]): Diagnostic[] {
  if (released.length === 0) return [];
  const detail = [
    `These are no longer declared by the source. Nothing is dropped, and they go on ingesting:\n`,
    ...released.map((name) => `  ${formatName(name)}`),
    '\nA source table resource of the same name adopts one, with no DDL. To drop one, run `headwater apply --prune`.',
  ];
  return [
    warning(
      `${subject} releases ${released.length === 1 ? 'an export' : `${released.length} exports`}`,
      detail.join('\n'),
    ),
  ];
}

export function subjectOf(resource: Resource, type: string): string {
  if (isObject(resource)) return formatName(resource.name);
  const { kind, ...fields } = resource;
  const words = Object.values(fields).flatMap((value: unknown) => {
    if (typeof value === 'string') return value;
    const name: unknown = Array.isArray(value) ? value : (value as { name?: unknown } | undefined)?.name;
    return Array.isArray(name) && name.length > 0 ? formatName(name as string[]) : [];
  });
  return `${type} (${words.join(', ')})`;
}
