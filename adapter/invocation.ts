import { randomUUID } from 'node:crypto';

/** The release of dbt-core whose behaviour this adapter follows. Packages test `dbt_version` against it. */
export const DBT_VERSION = '1.11.7';

export interface Reporter {
  info(message: string): void;
  warn(message: string): void;
}

/** One run of one command. */
export interface Invocation {
  readonly id: string;
  readonly startedAt: Date;
  readonly command: string;
  /** From `--vars`. */
  readonly vars: Readonly<Record<string, unknown>>;
  readonly fullRefresh: boolean;
  readonly storeFailures: boolean;
  readonly reporter: Reporter;
}

export function startInvocation(settings: Omit<Invocation, 'id' | 'startedAt'>): Invocation {
  return { ...settings, id: randomUUID(), startedAt: new Date() };
}
