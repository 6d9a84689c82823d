export const ACTIVITIES = ['plan', 'apply', 'deploy', 'cutover'] as const;

export type Activity = (typeof ACTIVITIES)[number];

export interface Finding {
  readonly problem: string;
  /** A statement for an administrator that puts it right, where there is one. */
  readonly fix?: string;
}

export interface Verdict {
  readonly activity: Activity;
  readonly possible: boolean;
  /** What stops it, besides what stops the activity that it builds on. */
  readonly findings: readonly Finding[];
  /** That activity, if it is not possible either. */
  readonly blockedBy?: Activity;
}

export interface Diagnosis {
  readonly formatVersion: 1;
  readonly role: string;
  /** The role is a superuser, or the server checks no privileges. */
  readonly unrestricted: boolean;
  /** Whether the objects are a project's, or all that an import would take. */
  readonly subject: 'project' | 'server';
  readonly objects: number;
  readonly verdicts: readonly Verdict[];
  /** What stops nothing today, and is worth knowing. */
  readonly warnings: readonly string[];
  /** Every fix, in an order in which they run. */
  readonly sql: readonly string[];
}
