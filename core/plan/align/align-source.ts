import { definitionOf, type LiveExport, type LiveSource } from '../../catalog/live';
import {
  defaultProgressName,
  type Export,
  type Form,
  formatName,
  hasSingleOutput,
  type Name,
  optionNamed,
  type Progress,
  readsDatabase,
  sameName,
  type Source,
} from '../../model';
import type { Context, Declaration } from '../context';
import { compare, needsReplacing } from '../kinds';
import { referenceToSend, RETENTION } from '../kinds/ingestion';
import { expandSelection } from './selection';
import { type Layout, layoutToBuild } from './source-layout';
import type { Option } from '../../sql';

/** A declared source with its declared exports, and the live source that they are. */
export interface Pipeline {
  readonly source: Declaration<Source>;
  readonly exports: readonly Declaration<Export>[];
  readonly live?: LiveSource;
}

export interface AlignedPipeline {
  readonly declarations: readonly Declaration[];
  readonly obsolete: readonly LiveExport[];
  /** Names that the project reads, each with the name under which the server has that data. */
  readonly aliases: readonly (readonly [Name, Name])[];
}

/**
 * Restates a pipeline in the names and forms that the server has, or would give it.
 * After this, the rest of the planner compares like with like, and never hears of syntax.
 */
export function alignPipeline(
  pipeline: Pipeline,
  isRead: (name: Name) => boolean,
  context: Context,
): AlignedPipeline {
  const { live } = pipeline;
  const declared = pipeline.source.resource;
  const replaced = live !== undefined && mustReplace(pipeline, live, context);
  const built = replaced || !live;
  const written = pipeline.exports.map(({ resource }) => resource);
  const { name, syntax, progress }: Layout = built
    ? layoutToBuild(declared, written, live, context.catalog)
    : live;
  const placed: Source = { ...declared, name, syntax, progress, cluster: declared.cluster ?? live?.cluster };

  const expansion = declared.selection && expandSelection(placed, declared.selection, live, built, context);
  const source: Source = { ...placed, selection: expansion?.direct ? declared.selection : undefined };
  const selected = pipeline.source.selected || replaced;
  const implied = [
    ...(expansion?.exports ?? []),
    ...(replaced && live.primary ? [definitionOf(live.primary)] : []),
  ]
    .filter((resource) => !written.some(({ name }) => sameName(name, resource.name)))
    .map((resource): Declaration<Export> => ({ resource, selected }));
  const exports = [...pipeline.exports, ...implied].map((declaration) =>
    alignExport(declaration, source, built, context),
  );

  const { declarations, aliases } = placeAttachments(
    { ...pipeline.source, resource: source, selected, forced: replaced, listing: expansion?.listing },
    // An old Kafka source's name passes to a table only by replacing what has it.
    exports.map((entry) =>
      replaced && sameName(entry.resource.name, live.name) ? { ...entry, selected, forced: true } : entry,
    ),
    declared,
    !built && live.primary !== undefined,
  );
  const progressName = declared.progress ?? defaultProgressName(declared.name);
  const needsProgress =
    declared.progress !== undefined ||
    isRead(progressName) ||
    (live && context.catalog.exportsOf(live.name).length === 0);
  const missing = built || needsProgress ? missingProgress(declared, source, live, context) : undefined;
  const progressAlias = declared.syntax === 'legacy' ? (progress ?? missing?.name ?? name) : undefined;
  return {
    declarations: missing ? [...declarations, { resource: missing, selected }] : declarations,
    obsolete: expansion?.obsolete ?? [],
    aliases: progressAlias ? [...aliases, [progressName, progressAlias]] : aliases,
  };
}

function mustReplace({ source, exports }: Pipeline, live: LiveSource, context: Context): boolean {
  const { catalog } = context;
  if (source.forced) return true;
  if (source.selected && needsReplacing(compare(source.resource, live, catalog))) return true;
  const primary = exports.find(({ resource, selected }) => selected && sameName(resource.name, live.name));
  if (!primary || !live.primary) return false;
  return (
    primary.forced === true ||
    needsReplacing(compare({ ...primary.resource, source: live.name }, live.primary, catalog))
  );
}

function alignExport(
  declaration: Declaration<Export>,
  source: Source,
  sourceIsBuilt: boolean,
  { catalog }: Context,
): Declaration<Export> {
  const reference = referenceToSend(declaration.resource.reference, source.ingestion);
  const resource = { ...declaration.resource, source: source.name, reference };
  const live = catalog.export(resource.name);
  const kept =
    live &&
    !sourceIsBuilt &&
    (!declaration.selected || (!declaration.forced && compare(resource, live, catalog).length === 0));
  const wasTable = live?.form === 'table' && !sourceIsBuilt && sameName(live.source, source.name);
  const form = kept || wasTable ? live.form : formToBuild(resource, source, sourceIsBuilt);
  const withOptions = [
    ...resource.withOptions,
    ...(form === 'table' ? inheritedRetention(resource, source, live) : []),
  ];
  return { ...declaration, resource: { ...resource, form, withOptions } };
}

/** A table that stands for a subsource keeps as much history as that does, or would have if it were made with its source. */
function inheritedRetention(declared: Export, source: Source, live: LiveExport | undefined): Option[] {
  const sources = optionNamed(source.withOptions, RETENTION);
  if (!sources || optionNamed(declared.withOptions, RETENTION)) return [];
  const held = live && live.form !== 'primary' ? optionNamed(live.withOptions, RETENTION) : undefined;
  const isCopied = live ? live.form === 'primary' : declared.form !== 'table';
  return [held ?? (isCopied ? sources : [])].flat();
}

/** A source's own syntax decides. Only where the old syntax cannot add an export does it get a table. */
export function formToBuild({ name }: Export, source: Source, withSource: boolean): Form {
  if (source.syntax === 'tables') return 'table';
  if (hasSingleOutput(source.ingestion)) return sameName(name, source.name) ? 'primary' : 'table';
  return withSource || readsDatabase(source.ingestion) ? 'subsource' : 'table';
}

/** Owners and comments go where the server's migration would take them, or has taken them. */
function placeAttachments(
  source: Declaration<Source>,
  exports: readonly Declaration<Export>[],
  declared: Source,
  holdsData: boolean,
): Pick<AlignedPipeline, 'declarations' | 'aliases'> {
  const { name, progress = name, owner, comment } = source.resource;
  const primary = exports.find(({ resource }) => resource.form === 'primary');
  const others = exports.filter((entry) => entry !== primary);
  const readAs: [Name, Name][] =
    declared.syntax === 'tables'
      ? [[declared.name, source.resource.syntax === 'legacy' ? progress : name]]
      : [];

  // The name is then the data's, even if another Terraform resource declares that.
  if (primary || (holdsData && declared.syntax === 'tables')) {
    const own = declared.syntax === 'legacy' ? { owner, comment } : {};
    const data = primary?.resource;
    const resource = {
      ...source.resource,
      primary: data,
      owner: data?.owner ?? own.owner,
      comment: data?.comment === undefined ? own.comment : data.comment,
    };
    const onProgress: Progress = {
      kind: 'progress',
      name: progress,
      form: 'subsource',
      source: name,
      comment,
    };
    const moved =
      declared.syntax === 'tables' && comment !== undefined
        ? [{ resource: onProgress, selected: source.selected }]
        : [];
    return {
      declarations: [
        { ...source, resource, selected: source.selected || primary?.selected === true },
        ...moved,
        ...others,
      ],
      aliases: readAs,
    };
  }
  if (declared.syntax === 'legacy' && !sameName(declared.name, name)) {
    const heirs = others.map((entry) =>
      sameName(entry.resource.name, declared.name)
        ? { ...entry, resource: { owner, comment, ...entry.resource } }
        : entry,
    );
    return {
      declarations: [{ ...source, resource: { ...source.resource, comment: undefined } }, ...heirs],
      aliases: [],
    };
  }
  return { declarations: [source, ...others], aliases: readAs };
}

/** A source that was made in the new syntax gets a progress view only if the project has a use for one. */
function missingProgress(
  declared: Source,
  source: Source,
  live: LiveSource | undefined,
  context: Context,
): Progress | undefined {
  const viewName =
    declared.syntax === 'legacy' && !hasSingleOutput(source.ingestion)
      ? (declared.progress ?? defaultProgressName(source.name))
      : undefined;
  const name = source.progress ?? viewName;
  if (!name) return undefined;
  const taken = context.catalog.item(name);
  if (!taken)
    return {
      kind: 'progress',
      name,
      form: source.syntax === 'legacy' ? 'subsource' : 'view',
      source: source.name,
      owner: source.owner,
    };
  if (source.progress && !sameName(name, live?.progress)) {
    context.problem(
      declared,
      `The progress of source ${formatName(declared.name)} cannot be named ${formatName(name)}, which is taken. Choose another name.`,
    );
  }
  return undefined;
}
