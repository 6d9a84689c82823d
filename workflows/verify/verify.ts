import { formatName } from '../../core/model';
import { type CaptureOptions, obtainCapture } from '../clone/clone';
import { compareDumps, type Surprise } from '../preview/compare/compare';
import { movedBetween } from '../preview/moved';
import type { Moved } from '../preview/report';
import { openProject, projectKind, type ProjectOptions } from '../project/project';
import { dumpBefore, dumpCapture, oldSyntaxSources } from './captured';

export const VERIFICATION_FORMAT_VERSION = 1;

export interface VerifyOptions extends CaptureOptions, ProjectOptions {
  /** The file with a capture from before the migration. */
  readonly before: string;
}

/** How a server compares with what its migration should have made of an earlier capture. */
export interface Verification {
  readonly formatVersion: typeof VERIFICATION_FORMAT_VERSION;
  readonly verdict: 'verified' | 'needs-repair' | 'differs' | 'not-migrated';
  /** The sources that had the old syntax, and those that still have it. */
  readonly sources: readonly string[];
  readonly unmigrated: readonly string[];
  /** What followed an id to another name, and has not been put back. */
  readonly moved: readonly Moved[];
  readonly unexpected: readonly (Surprise & { readonly relation: string })[];
}

/** The target is only read. A project is optional, and only names the target. */
export async function verifyMigration(options: VerifyOptions): Promise<Verification> {
  const { projectDir } = options;
  const before = await dumpBefore(options.before);
  const project = projectKind(projectDir) && (await openProject(options));
  const after = await dumpCapture(await obtainCapture(options, project?.settings ?? { projectDir }));

  const sources = oldSyntaxSources(before.catalog);
  const unmigrated = oldSyntaxSources(after.catalog).map(({ name }) => formatName(name));
  const moved = sources.flatMap((source) => movedBetween(source, before.catalog, after.catalog));
  // What is attached to these is judged by name, in `moved`, so that a repair is no surprise.
  const traded = sources
    .filter(({ primary }) => !primary)
    .flatMap(({ name, progress = name }) => [name, progress].map(formatName));
  const isAttachment = (relation: string, { row, column }: Surprise): boolean =>
    relation.endsWith('.mz_comments')
      ? traded.some((name) => row.startsWith(`${name} / `))
      : (column === 'privileges' || column === 'owner_id') && traded.includes(row);
  const unexpected = (unmigrated.length > 0 ? [] : compareDumps(before, after)).flatMap(
    ({ relation, unexpected }) =>
      unexpected.filter((each) => !isAttachment(relation, each)).map((each) => ({ relation, ...each })),
  );

  const facts = { sources: sources.map(({ name }) => formatName(name)), unmigrated, moved, unexpected };
  return { formatVersion: VERIFICATION_FORMAT_VERSION, verdict: verdictOf(facts), ...facts };
}

function verdictOf(facts: Omit<Verification, 'formatVersion' | 'verdict'>): Verification['verdict'] {
  if (facts.unmigrated.length > 0) return 'not-migrated';
  if (facts.unexpected.length > 0) return 'differs';
  return facts.moved.length > 0 ? 'needs-repair' : 'verified';
}
