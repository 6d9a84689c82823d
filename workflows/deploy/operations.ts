import { z } from 'zod';
import { type LoadedProject, parseMapping } from '../../adapter';
import { BUILTIN_PACKAGE } from '../../adapter/project/macros';
import { HeadwaterError } from '../../core/errors';
import { durationOf } from '../../core/sql/duration';
import type { DeploymentOptions } from './deployment';

const seconds = z
  .string()
  .transform((text) => (durationOf(text) ?? NaN) / 1000)
  .pipe(z.number("expected an interval, such as '10s'").nonnegative());

/** Polling and retries pace themselves, and a promotion always waits, so those arguments have nothing to set. */
const idle = z.unknown();
const waiting = { poll_interval: idle, lag_threshold: seconds };

const ARGUMENTS = {
  deploy_init: { ignore_existing_objects: z.boolean() },
  deploy_await: waiting,
  deploy_promote: {
    ...waiting,
    wait: idle,
    max_retries: idle,
    retry_backoff: idle,
    dry_run: z.boolean(),
    skip_tests: z.boolean(),
  },
  deploy_cleanup: {},
};

export type Operation = keyof typeof ARGUMENTS;

/** The operation of dbt-materialize's that a macro's name means, unless the project has a macro of that name. */
export function deployOperation(macro: string, { macros }: LoadedProject): Operation | undefined {
  const isOwn = [...macros].some(([pkg, defined]) => pkg !== BUILTIN_PACKAGE && defined.has(macro));
  const name = macro.replace(/^dbt(_materialize)?\./, '');
  return !isOwn && Object.hasOwn(ARGUMENTS, name) ? (name as Operation) : undefined;
}

export function operationOptions(
  operation: Operation,
  args: string | undefined,
): DeploymentOptions & { ignoresExisting: boolean } {
  const { data, error } = z
    .strictObject(ARGUMENTS[operation])
    .partial()
    .safeParse(parseMapping('--args', args));
  if (!data) {
    const [issue] = error.issues;
    const known = Object.keys(ARGUMENTS[operation]).join(', ') || 'none';
    throw new HeadwaterError(
      `${['--args', ...(issue?.path ?? [])].join(': ')}: ${issue?.message ?? ''}. The arguments of ${operation} are: ${known}.`,
    );
  }
  const given: {
    lag_threshold?: number;
    dry_run?: boolean;
    skip_tests?: boolean;
    ignore_existing_objects?: boolean;
  } = data;
  return {
    maxLagSeconds: given.lag_threshold,
    dryRun: given.dry_run,
    skipTests: given.skip_tests,
    ignoresExisting: given.ignore_existing_objects === true,
  };
}
