import { readFileSync, writeFileSync } from 'node:fs';
import { z } from 'zod';
import { HeadwaterError, messageOf } from '../../core/errors';
import { type Plan, PLAN_FORMAT_VERSION } from '../../core/plan/plan-types';
import { redactSql } from '../../core/sql';
import { decodeText } from '../../core/text';

/** The flags that choose what is planned. Applying a plan plans again with them, and runs only if the result is the same. */
const choosingFlags = z
  .object({
    prune: z.boolean(),
    newColumns: z.boolean(),
    replace: z.array(z.string()),
    stack: z.string(),
    provider: z.string(),
    ...{ profile: z.string(), target: z.string(), vars: z.string(), fullRefresh: z.boolean() },
    ...{ select: z.array(z.string()), exclude: z.array(z.string()), selector: z.string() },
    ...{ state: z.string(), defer: z.boolean(), deferState: z.string(), favorState: z.boolean() },
  })
  .partial();

/** The target is a server, or `sandbox`, whose port changes. */
const request = z.object({ target: z.string(), flags: choosingFlags });

const savedPlan = z.object({
  formatVersion: z.literal(PLAN_FORMAT_VERSION),
  basis: z.record(z.string(), z.string()),
  steps: z.array(z.object({ action: z.string(), name: z.string(), sql: z.array(z.string()) })),
  request,
  /** Absent in the plans of earlier releases, which loaded the rows of seeds after the steps. */
  hasSeedRows: z.boolean().optional(),
});

export type SavedPlan = z.output<typeof savedPlan>;

export function savePlan(file: string, plan: Plan, target: string, flags: object): void {
  const asked = request.parse({ target, flags });
  try {
    writeFileSync(file, `${JSON.stringify({ ...plan, request: asked, hasSeedRows: true }, null, 2)}\n`);
  } catch (error) {
    throw new HeadwaterError(
      `The plan cannot be written to ${file} (${messageOf(error)}). Give --out another place.`,
    );
  }
}

export function readSavedPlan(file: string): SavedPlan {
  const unusable = (why: string): HeadwaterError =>
    new HeadwaterError(
      `${file} is not a plan that can be applied: ${why}. Make one with \`headwater plan --out ${file}\`.`,
    );
  let json: unknown;
  try {
    json = JSON.parse(decodeText(readFileSync(file), file));
  } catch (error) {
    throw unusable(error instanceof SyntaxError ? 'it is not JSON' : messageOf(error));
  }
  const { data: header } = z.object({ formatVersion: z.number() }).safeParse(json);
  if (header && header.formatVersion > PLAN_FORMAT_VERSION) throw unusable('a newer headwater wrote it');
  const { data, error } = savedPlan.safeParse(json);
  if (!data) throw unusable(`its ${error.issues[0]?.path.join('.') ?? 'content'} is missing or malformed`);
  // Version 0.1 saved a hook with its secrets.
  const steps = data.steps.map((step) =>
    step.action === 'hook' ? { ...step, sql: step.sql.map(redactSql) } : step,
  );
  return { ...data, steps };
}
