import { randomUUID } from 'node:crypto';

/** The release of dbt-core whose behaviour this adapter follows. Packages test `dbt_version` against it. */
export const DBT_VERSION = '1.11.7';

export interface Reporter {
  readonly info: (message: string) => void;
  /** `name` is dbt's name for the warning, by which `--warn-error-options` knows it. */
  readonly warn: (message: string, name?: string) => void;
  readonly debug?: (message: string) => void;
  /** What a template gives to `print()`, which is shown even when all else is quiet. */
  readonly print?: (message: string) => void;
  /** The id that its log gives to the invocation. */
  readonly invocationId?: string;
}

/** One run of one command. */
export interface Invocation {
  readonly id: string;
  readonly startedAt: Date;
  readonly command: string;
  /** From `--vars`. */
  readonly vars: Readonly<Record<string, unknown>>;
  /** The flags, under dbt's names: what `invocation_args_dict` and run_results.json hold. */
  readonly args: Readonly<Record<string, unknown>>;
  readonly fullRefresh: boolean;
  /** `--empty`: models and tests read no rows of what they refer to. */
  readonly empty?: boolean;
  readonly storeFailures: boolean;
  readonly reporter: Reporter;
}

export function startInvocation(settings: Omit<Invocation, 'id' | 'startedAt'>): Invocation {
  return { ...settings, id: settings.reporter.invocationId ?? randomUUID(), startedAt: new Date() };
}

/** What a CI job wants written into the artifacts: its variables `DBT_ENV_CUSTOM_ENV_NAME`, by NAME. */
export function metadataVariables(): Record<string, string> {
  const prefix = 'DBT_ENV_CUSTOM_ENV_';
  return Object.fromEntries(
    Object.entries(process.env)
      .filter(([name]) => name.startsWith(prefix))
      .map(([name, value = '']) => [name.slice(prefix.length), value]),
  );
}
