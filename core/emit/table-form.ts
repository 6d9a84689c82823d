import type { Catalog } from '../catalog/catalog';
import { groupBy } from '../collections';
import {
  defaultProgressName,
  type Export,
  formatName,
  generatorOutputs,
  hasSingleOutput,
  inputsOf,
  isObject,
  itemKey,
  type Name,
  type Project,
  type Resource,
  sameName,
  type Source,
  subjectOf,
} from '../model';
import { Context } from '../plan/context';
import { resolve } from '../plan/resolve/resolve';
import { expandSelection } from '../plan/align/selection';
import { findLiveSource, progressNames } from '../plan/align/source-layout';

/** A legacy source of a project, and the same pipeline in the table form. */
export interface TableForm {
  readonly legacy: Source;
  /** A Kafka or counter source gives its name to its table, and takes the one that the server's migration gives it. */
  readonly source: Source;
  readonly tables: readonly Export[];
  /** The progress collection of the legacy form, whose rows the source itself has now. */
  readonly progress: Name;
  readonly isLive: boolean;
}

/** The table form of each legacy source, or a note where there is none yet. Names in them, and in `resources`, are whole. */
export function tableForms(
  project: Project,
  catalog: Catalog,
): { forms: TableForm[]; notes: string[]; resources: Resource[] } {
  const context = new Context(catalog, {});
  const resources = resolve(project, context).map(({ resource }) => resource);
  const exports = groupBy(
    resources.filter((resource) => resource.kind === 'export'),
    ({ source }) => itemKey(source),
  );
  const notes: string[] = [];
  const forms = resources.flatMap((legacy): TableForm[] => {
    if (legacy.kind !== 'source' || legacy.syntax !== 'legacy') return [];
    const declared = exports.get(itemKey(legacy.name)) ?? [];
    const names = declared.map(({ name }) => name);
    const live = findLiveSource(legacy.name, names, progressNames(legacy), catalog);
    if (legacy.selection && !live && !generatorOutputs(legacy.ingestion)) {
      notes.push(
        `${legacy.origin ?? ''}: only the server knows the tables of ${formatName(legacy.name)}, and it is not there yet. Apply it first, or list them.`,
      );
      return [];
    }
    const selected =
      legacy.selection && expandSelection(legacy, legacy.selection, live, !live, context).exports;
    const own = [
      ...declared.filter(({ form }) => form !== 'table'),
      ...(selected ?? []).filter(({ name }) => !names.some((other) => sameName(other, name))),
    ];
    const progress = legacy.progress ?? defaultProgressName(legacy.name);
    const single = hasSingleOutput(legacy.ingestion);
    const name = single ? (live ? (live.progress ?? live.name) : progress) : legacy.name;
    const comment = single ? undefined : legacy.comment;
    return [
      {
        legacy,
        source: { ...legacy, name, comment, syntax: 'tables', progress: undefined, selection: undefined },
        tables: own.map((table) => ({
          ...table,
          form: 'table',
          source: name,
          owner: legacy.owner,
          comment: table.comment ?? (single ? legacy.comment : undefined),
        })),
        progress,
        isLive: live !== undefined,
      },
    ];
  });
  return { forms, notes, resources };
}

/** The items that an object reads, or that a setting is about. */
export function readsOf(resource: Resource): Name[] {
  if (isObject(resource)) return inputsOf(resource);
  const subject = subjectOf(resource);
  return subject?.namespace === 'item' ? [subject.name] : [];
}
