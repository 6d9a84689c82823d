import { definitionOf, type LiveObject, type Readable } from '../../catalog/live';
import {
  addressOf,
  formatName,
  hasSingleOutput,
  inputsOf,
  itemKey,
  keyOf,
  type Name,
  retarget,
  sameName,
} from '../../model';
import { selectsStar } from '../../sql';
import { formToBuild } from '../align/align-source';
import { type Changes, type Kept, shown, successorOf } from '../compare/changes';
import type { Build, Context, Desired } from '../context';
import { baseName, isScratch } from '../scratch';
import { clusterCopy } from '../strategies/deploy/sides';
import { documents } from '../kinds/sink';
import { withInputsMoved } from './in-transit';

/** Who is declared, and who is on the way out. */
export interface Declared {
  isDeclared(name: Name): boolean;
  isDropped(live: LiveObject): boolean;
}

/**
 * Readers bind to their inputs by id, so whatever reads a replaced object is built again too: from the project
 * where it is selected, and otherwise as it stands. A sink is the exception, since it can be repointed.
 */
export function rebuildReaders({ builds, kept }: Changes, project: Declared, context: Context): void {
  const { catalog, scope } = context;
  const left = (scope.leave ?? []).flatMap((name) => catalog.item(name) ?? []);
  const staying = new Set(left.map(keyOf));
  // Entries added during the walk are visited too.
  for (const { old } of builds.values()) {
    for (const reader of old?.name.length === 3 ? catalog.readersOf(old.name) : []) {
      const key = keyOf(reader);
      if (!old || builds.has(key) || staying.has(key) || isScratch(reader.name) || project.isDropped(reader))
        continue;
      if (reader.kind === 'unreadable') {
        const blocked = `${formatName(old.name)} cannot be replaced: ${formatName(reader.name)} reads it, and its stored SQL cannot be read (${reader.reason}).`;
        context.problem({}, `${blocked} Drop that reader first, and create it again afterwards.`);
        continue;
      }
      const declared = kept.get(key);
      const stillReads =
        !declared ||
        inputsOf(declared.object).some((name) => sameName(name, old.name)) ||
        declared.mismatches.length === 0;
      if (!stillReads || canFollow(reader, old.name)) continue;
      kept.delete(key);
      builds.set(key, rebuild(withInputsMoved(reader, catalog), old.name, declared, builds, project));
    }
  }
  for (const build of builds.values()) noteShape(build, builds, context);
}

/** Whether a reader is a sink that lets go of an input when it is repointed. */
export function canFollow(reader: LiveObject, input: Name): boolean {
  return reader.kind === 'sink' && sameName(reader.from, input) && !documents(reader, input);
}

/** A sink that was repointed, and still holds on to a retired input for its comments, is created again. */
export function rebuildPinningSinks(
  { builds, kept }: Changes,
  retired: readonly LiveObject[],
  project: Declared,
  { catalog }: Context,
): void {
  for (const { name } of retired) {
    for (const sink of catalog.readersOf(name).filter((reader) => reader.kind === 'sink')) {
      const key = keyOf(sink);
      if (!documents(sink, name) || builds.has(key) || project.isDropped(sink)) continue;
      const { object, ...build } = rebuild(sink, name, kept.get(key), builds, project);
      builds.set(key, { ...build, object: retarget(object, baseName) });
      kept.delete(key);
    }
  }
}

/** A schema or cluster is swapped with all that it holds, so a deploy builds its members whether they differ or not. */
export function rebuildMembers({ builds, kept }: Changes, { catalog, strategy }: Context): void {
  for (const key of strategy.members) {
    const old = catalog.withKey(key);
    if (!old || old.kind === 'unreadable' || builds.has(key)) continue;
    const declared = kept.get(key);
    const object = declared ? successorOf(declared.object, old) : asItStands(old);
    kept.delete(key);
    builds.set(key, {
      object:
        object.kind === 'cluster' && old.kind === 'cluster' ? clusterCopy(object, old, catalog) : object,
      old,
      differences: declared?.mismatches.map(shown) ?? [],
      reason: strategy.movesWithSchema(addressOf(old)) ? 'its schema is swapped' : 'it is part of the deploy',
    });
  }
}

/** A sink cannot be repointed at something that is dropped first, so it is created again with it. */
export function rebuildSinks(
  { builds, kept }: Changes,
  interrupted: ReadonlyMap<string, string>,
  project: Declared,
  { catalog }: Context,
): void {
  for (const { old } of [...builds.values()].filter(({ object }) => interrupted.has(keyOf(object)))) {
    for (const reader of old ? catalog.readersOf(old.name) : []) {
      const key = keyOf(reader);
      if (reader.kind !== 'sink' || builds.has(key) || project.isDropped(reader)) continue;
      builds.set(key, rebuild(reader, reader.from, kept.get(key), builds, project));
      kept.delete(key);
    }
  }
}

function rebuild(
  reader: Readable,
  cause: Name,
  declared: Kept | undefined,
  builds: ReadonlyMap<string, Build>,
  project: Declared,
): Build {
  const reason = documents(reader, cause)
    ? `the server wrote the comments of ${formatName(baseName(cause))} into its Avro schema, so it cannot be moved to the successor`
    : `it reads ${formatName(cause)}, which is replaced`;
  if (declared) {
    const object = fitToSource(successorOf(declared.object, reader), builds);
    return { object, old: reader, differences: declared.mismatches.map(shown), reason };
  }
  // An index and a progress collection are part of what they are on, so they need no consent of their own.
  const isOurs = project.isDeclared(reader.name) || reader.kind === 'index' || reader.kind === 'progress';
  const object = fitToSource(asItStands(reader), builds);
  return { object, old: reader, differences: [], reason, standing: isOurs ? 'declared' : 'undeclared' };
}

export function cannotStay(reader: Name, reason: string): string {
  return `${formatName(reader)} cannot be rebuilt as it stands, and cannot stay as it is: ${reason}. Change it in an apply of its own first.`;
}

export function asItStands(live: Readable): Desired {
  const object = definitionOf(live);
  if (object.kind === 'export') return { ...object, reference: object.reference.slice(-2) };
  return live.primary ? { ...object, primary: definitionOf(live.primary) } : object;
}

/** The successor of a source may have another syntax, or another topic. */
function fitToSource(object: Desired, builds: ReadonlyMap<string, Build>): Desired {
  if (object.kind !== 'export' && object.kind !== 'progress') return object;
  const source = builds.get(itemKey(object.source))?.object;
  if (source?.kind !== 'source') return object;
  if (object.kind === 'progress')
    return { ...object, form: source.syntax === 'legacy' ? 'subsource' : 'view' };
  const reference = hasSingleOutput(source.ingestion) ? [] : object.reference;
  return { ...object, reference, form: formToBuild(object, source, true) };
}

function noteShape({ object, old }: Build, builds: ReadonlyMap<string, Build>, context: Context): void {
  if (!old || !('query' in object) || !selectsStar(object.query)) return;
  const inputs = old.reads.filter((name) => {
    const input = builds.get(itemKey(name));
    return input?.old && (input.object.kind === 'export' || input.differences.length > 0);
  });
  if (inputs.length === 0) return;
  const message = `It selects *, so its columns will follow those of the new ${inputs.map(formatName).join(' and ')}.`;
  context.note('shape-changes', object.name, message);
}
