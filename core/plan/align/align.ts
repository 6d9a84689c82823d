import { definitionOf, type LiveExport } from '../../catalog/live';
import { groupBy } from '../../collections';
import {
  attachTo,
  defaultProgressName,
  type Export,
  formatName,
  type Index,
  inputsOf,
  isSetting,
  itemKey,
  lastPart,
  type Name,
  retarget,
  sameName,
  type Source,
  subjectOf,
} from '../../model';
import { alignPipeline, type Pipeline } from './align-source';
import { type Context, type Declaration, declaresObject } from '../context';
import { noteForms } from './form-notes';
import { compare, needsReplacing } from '../kinds';
import { isPrimary } from '../resolve/resolve';
import { freeName, isScratch } from '../scratch';
import { findLiveSource, progressNames } from './source-layout';

export interface Alignment {
  readonly declarations: readonly Declaration[];
  /** Live exports that go because their source no longer selects them. */
  readonly obsolete: readonly LiveExport[];
}

/** Restates the project in the server's names and forms. */
export function align(resolved: readonly Declaration[], context: Context): Alignment {
  const declarations = markForced(resolved, context);
  const objects = declarations.filter(declaresObject);
  const read = new Set(objects.flatMap(({ resource }) => inputsOf(resource).map(itemKey)));
  const { pipelines, sourceless } = pipelinesOf(declarations, context);
  const aligned = pipelines.map((pipeline) => {
    const result = alignPipeline(pipeline, (name) => read.has(itemKey(name)), context);
    noteForms(pipeline, result.declarations, context);
    return result;
  });
  context.check();

  const aliases = new Map(
    aligned.flatMap(({ aliases }) =>
      aliases.filter(([from, to]) => !sameName(from, to)).map(([from, to]) => [itemKey(from), to]),
    ),
  );
  const alias = (name: Name): Name => aliases.get(itemKey(name)) ?? name;
  const others = declarations
    .filter(({ resource }) => resource.kind !== 'source' && resource.kind !== 'export')
    .map((declaration): Declaration => {
      const { resource } = declaration;
      if (isSetting(resource)) {
        // A grant stays on a source that is live under its declared name.
        const subject = subjectOf(resource);
        const moves = subject?.namespace === 'item' && context.catalog.item(subject.name)?.kind !== 'source';
        return moves ? { ...declaration, resource: attachTo(resource, alias(subject.name)) } : declaration;
      }
      const object = aliases.size > 0 ? retarget(resource, alias) : resource;
      return {
        ...declaration,
        resource: object.kind === 'index' && object.unnamed ? nameIndex(object, context) : object,
      };
    });
  return {
    declarations: [...aligned.flatMap(({ declarations }) => declarations), ...sourceless, ...others],
    obsolete: aligned.flatMap(({ obsolete }) => obsolete),
  };
}

/** A source whose connection is replaced is marked too, since its successor's layout is decided here. */
function markForced(declarations: readonly Declaration[], { catalog, scope }: Context): Declaration[] {
  const forced = new Set(scope.force?.map(itemKey));
  for (const { resource, selected } of declarations) {
    const live = resource.kind === 'connection' && selected ? catalog.item(resource.name) : undefined;
    if (
      resource.kind === 'connection' &&
      live?.kind === 'connection' &&
      needsReplacing(compare(resource, live, catalog))
    ) {
      forced.add(itemKey(resource.name));
    }
  }
  return declarations.map((declaration) => {
    const { resource, selected } = declaration;
    if (isSetting(resource) || !selected) return declaration;
    const causes = [resource.name, ...(resource.kind === 'source' ? inputsOf(resource) : [])];
    return causes.some((name) => forced.has(itemKey(name))) ? { ...declaration, forced: true } : declaration;
  });
}

function pipelinesOf(
  declarations: readonly Declaration[],
  context: Context,
): { pipelines: Pipeline[]; sourceless: Declaration[] } {
  const { catalog, scope } = context;
  const sources = declarations.filter(
    (entry): entry is Declaration<Source> => entry.resource.kind === 'source',
  );
  const exportsBySource = groupBy(
    declarations.filter((entry): entry is Declaration<Export> => entry.resource.kind === 'export'),
    ({ resource }) => itemKey(resource.source),
  );
  const sourceKeys = new Set(sources.map(({ resource }) => itemKey(resource.name)));
  const namesOf = (exports: readonly Declaration<Export>[]): Name[] =>
    exports.map(({ resource }) => resource.name);

  const pipelines = sources.map((source): Pipeline => {
    const { name, exportNames = [] } = source.resource;
    const exports = exportsBySource.get(itemKey(name)) ?? [];
    exportsBySource.delete(itemKey(name));
    const found = findLiveSource(
      name,
      [...namesOf(exports), ...exportNames],
      progressNames(source.resource),
      catalog,
    );
    // A source that is declared under its own name is not this one under another.
    const isAnother =
      found && !sameName(found.name, name) && (sourceKeys.has(itemKey(found.name)) || isScratch(found.name));
    const live = isAnother ? undefined : found;
    if (
      live?.syntax === 'tables' &&
      sameName(live.name, name) &&
      exports.some(({ resource }) => isPrimary(resource))
    ) {
      const advice = `Declare it with a table of another name, or rename it to ${lastPart(defaultProgressName(name))} so that a table can have this name.`;
      context.problem(
        source.resource,
        `Source ${formatName(name)} is live in the new syntax, where a source holds no data. ${advice}`,
      );
    }
    return { source, exports, live };
  });

  // The source of the remaining exports is declared out of sight, if at all, so it is taken as it stands.
  const sourceless: Declaration[] = [];
  for (const exports of exportsBySource.values()) {
    const name = exports[0]?.resource.source ?? [];
    const found = findLiveSource(name, namesOf(exports), [], catalog);
    const isAnother =
      found &&
      !sameName(found.name, name) &&
      (sourceKeys.has(itemKey(found.name)) || (!found.primary && scope.declared?.(found.name)));
    if (found && !isAnother) {
      const resource = { ...definitionOf(found), owner: undefined, comment: undefined };
      pipelines.push({ source: { resource, selected: false }, exports, live: found });
    } else {
      sourceless.push(
        ...exports.map((entry) => ({ ...entry, resource: { ...entry.resource, form: 'table' as const } })),
      );
    }
  }
  return { pipelines, sourceless };
}

/** An index with no name of its own is any equal index that is there. */
function nameIndex(index: Index, { catalog }: Context): Index {
  const equal = catalog
    .readersOf(index.on)
    .filter((live) => live.kind === 'index')
    .filter(
      (live) =>
        !isScratch(live.name) && (index.keys !== undefined || /_primary_idx\d*$/.test(lastPart(live.name))),
    )
    .find((live) => !needsReplacing(compare(index, live, catalog)));
  const isOthers = (name: Name): boolean => {
    const live = catalog.item(name);
    return live !== undefined && (live.kind !== 'index' || !sameName(live.on, index.on));
  };
  return { ...index, name: equal?.name ?? freeName(index.name, isOthers) };
}
