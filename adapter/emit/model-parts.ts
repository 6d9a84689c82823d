import { groupBy } from '../../core/collections';
import type { Pieces } from '../../core/emit';
import {
  type CatalogObject,
  type ColumnComment,
  defaultProgressName,
  type Export,
  type Grant,
  hasSingleOutput,
  type Index,
  isSetting,
  itemKey,
  lastPart,
  type MaterializedView,
  type Name,
  type Resource,
  sameName,
  type Sink,
  type Source,
  subjectOf,
  type Webhook,
} from '../../core/model';
import { createSource, sourceExport, webhook } from '../../core/plan/kinds/ingestion';
import { index as indexRules } from '../../core/plan/kinds/relations';
import { sink } from '../../core/plan/kinds/sink';
import { sqlTarget } from '../../core/plan/server-kind';
import {
  type CreateStatement,
  type Format,
  type OptionValue,
  printName,
  printStatement,
  quoteString,
  tokenize,
} from '../../core/sql';
import type { Config } from '../project/config';
import { asTemplate } from './jinja-text';

/** No name holds a NUL. */
const HOLE = '\0';

/** The body of a source, source table or sink model: its statement, less what the model's config says. */
export function ingestionBody(
  object: Source | Export | Webhook | Sink,
  parts: readonly Export[] = [],
): Pieces {
  const read = object.kind === 'export' ? object.source : object.kind === 'sink' ? object.from : [];
  const printed = printStatement(statementOf(object, parts), { style: 'pretty' });
  const body = printed.replace(/^CREATE\s+\w+\s+model\s*/, '').replace(/^ {4}(?=FROM)/, '');
  return body.split(`"${HOLE}"`).flatMap((text, index) => (index === 0 ? [text] : [read, text]));
}

function statementOf(object: Source | Export | Webhook | Sink, parts: readonly Export[]): CreateStatement {
  const unplaced = { name: ['model'], cluster: undefined };
  switch (object.kind) {
    case 'source': {
      const primary = parts.find(({ form }) => form === 'primary');
      const subsources = parts.filter((part) => part !== primary);
      // Where nothing else marks the old syntax, the progress name does.
      const isMarked = hasSingleOutput(object.ingestion) ? primary?.decoding.format : subsources.length > 0;
      const isUsual = sameName(object.progress, defaultProgressName(object.name));
      const progress = isMarked && isUsual ? undefined : object.progress;
      return createSource(
        { ...object, ...unplaced, progress, primary: primary && unseeded(primary) },
        subsources,
      );
    }
    case 'export':
      return sourceExport.create({ ...unseeded(object), ...unplaced, source: [HOLE] });
    case 'webhook':
      return webhook.create({ ...object, ...unplaced });
    case 'sink':
      return sink.create({ ...object, ...unplaced, from: [HOLE] });
  }
}

/** A seed is the registry's schema as the server found it. */
function unseeded(object: Export): Export {
  const plain = (format: Format): Format =>
    'registry' in format ? { ...format, registry: { ...format.registry, seed: undefined } } : format;
  const { format } = object.decoding;
  const formats = format && { key: format.key && plain(format.key), value: plain(format.value) };
  return { ...object, decoding: { ...object.decoding, format: formats } };
}

/** The config that holds a materialized view's options, or nothing if there is none that can. */
export function optionsConfig({ withOptions }: MaterializedView): Config | undefined {
  const config: Record<string, unknown> = {};
  for (const { name, value } of withOptions) {
    if (name === 'ASSERT NOT NULL') config.contract = { enforced: true };
    else if (name === 'RETAIN HISTORY' && value?.type === 'for') config.retain_history = value.duration;
    else if (name === 'PARTITION BY')
      config.partition_by = columnsIn(value).map((column) => printName([column]));
    else if (value?.type !== 'refresh') return undefined;
    else {
      const [before, added] = [config.refresh_interval ?? {}, refreshConfig(value)];
      if (!added || Object.keys(added).some((key) => Object.hasOwn(before, key))) return undefined;
      config.refresh_interval = { ...before, ...added };
    }
  }
  return config;
}

export function columnsIn(value: OptionValue | undefined): string[] {
  if (value?.type === 'list') return value.values.flatMap(columnsIn);
  if (value?.type === 'string') return [value.value];
  return value?.type === 'name' || value?.type === 'item' ? [lastPart(value.parts)] : [];
}

/** The config takes a time as a string, and no other expression. */
function refreshConfig(value: Extract<OptionValue, { type: 'refresh' }>): Config | undefined {
  if (value.on !== 'time' && value.on !== 'interval')
    return value.on === 'commit' ? { on_commit: true } : { at_creation: true };
  const [time, ...rest] = tokenize((value.on === 'time' ? value.at : value.alignedTo) ?? '');
  if (time && (time.kind !== 'string' || rest.length > 0)) return undefined;
  return value.on === 'interval' ? { every: value.every, aligned_to: time?.value } : { at: time?.value };
}

/** The indexes, grants and column comments of a model's relations. */
export class Attachments {
  readonly #attached: ReadonlyMap<string, readonly Resource[]>;

  constructor(resources: readonly Resource[]) {
    this.#attached = groupBy(resources, (resource) => {
      if (resource.kind === 'index') return itemKey(resource.on);
      const subject = isSetting(resource) ? subjectOf(resource) : undefined;
      return subject?.namespace === 'item' ? itemKey(subject.name) : [];
    });
  }

  on(name: Name): readonly Resource[] {
    return this.#attached.get(itemKey(name)) ?? [];
  }

  columnComments(name: Name): ColumnComment[] {
    return this.on(name).filter((resource) => resource.kind === 'column-comment');
  }

  /** For a model's own relation. What its config cannot say of an index is in hooks. */
  configOf(name: Name): { indexes?: Config[]; grants?: Config; hooks: string[] } {
    const all = this.#indexes(name);
    const plain = all.filter(({ withOptions, comment }) => withOptions.length === 0 && !comment);
    const indexes = plain.map(({ name: own, unnamed, keys, cluster }) => ({
      name: unnamed ? undefined : lastPart(own),
      ...(keys ? { columns: keys } : { default: true }),
      cluster: cluster && printName([cluster]),
    }));
    const grants = [...groupBy(this.#grants(name), ({ privilege }) => privilege.toLowerCase())].map(
      ([privilege, given]): [string, string[]] => [privilege, given.map(({ role }) => grantee(role))],
    );
    return {
      indexes: indexes.length > 0 ? indexes : undefined,
      grants: grants.length > 0 ? Object.fromEntries(grants) : undefined,
      hooks: all.filter((index) => !plain.includes(index)).flatMap(indexHooks),
    };
  }

  /** For a subsource, which has no model of its own. */
  hooksOf(object: Export): string[] {
    const grant = ({ privilege, role }: Grant): string =>
      asTemplate(`GRANT ${privilege} ON ${printName(object.name)} TO ${grantee(role)}`);
    return [
      ...this.commentHooks(object),
      ...this.#grants(object.name).map(grant),
      ...this.#indexes(object.name).flatMap(indexHooks),
    ];
  }

  commentHooks(object: CatalogObject): string[] {
    const onColumn = ({ column, text }: ColumnComment): string =>
      asTemplate(`COMMENT ON COLUMN ${printName([...object.name, column])} IS ${quoteString(text)}`);
    return [...commentHook(object), ...this.columnComments(object.name).map(onColumn)];
  }

  #indexes(name: Name): Index[] {
    return this.on(name).filter((resource) => resource.kind === 'index');
  }

  #grants(name: Name): Grant[] {
    return this.on(name).filter((resource) => resource.kind === 'grant');
  }
}

function grantee(role: string): string {
  return role === 'PUBLIC' ? 'public' : printName([role]);
}

function commentHook(object: CatalogObject): string[] {
  return object.comment
    ? [asTemplate(`COMMENT ON ${sqlTarget(object)} IS ${quoteString(object.comment)}`)]
    : [];
}

function indexHooks(index: Index): string[] {
  return [asTemplate(printStatement(indexRules.create(index))), ...commentHook(index)];
}
