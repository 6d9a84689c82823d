import {
  applyEdits,
  type Edit,
  type Files,
  insertion,
  removal,
  type TableForm,
  Unrewritable,
} from '../../core/emit';
import { type Export, hasSingleOutput, lastPart, type Name } from '../../core/model';
import type { Span } from '../../core/sql';
import type { Model } from '../project/nodes';
import { configCall } from './jinja-text';
import { modelFile, refTo } from './model-file';
import { ingestionBody } from './model-parts';
import { ModelText } from './model-text';
import type { NewModels, ConfigEntry } from './new-model';
import { clausesOf, type SourceClauses, withoutElements } from './source-clauses';
import { ownCommentHooks, subsourceHooks } from './table-hooks';

/** A legacy source's model, as a bare source and a model for each table. */
export interface SplitModel {
  readonly files: Files;
  /** The model of the source from now on. */
  readonly source: string;
  /** The model that now has each name's rows. */
  readonly models: readonly (readonly [Name, string])[];
  /** Jinja used to work out the tables, and they are now written as they came out. */
  readonly isFrozen: boolean;
}

const SHARED = ['enabled', 'tags'];

export function splitModel(form: TableForm, model: Model, written: string, additions: NewModels): SplitModel {
  const text = new ModelText(written);
  const split = hasSingleOutput(form.legacy.ingestion) ? splitPrimary : splitSubsources;
  return split(form, model, text, clausesOf(text), additions);
}

/** The model stays the source, and loses its list. */
function splitSubsources(
  { tables, legacy, progress }: TableForm,
  model: Model,
  text: ModelText,
  clauses: SourceClauses,
  additions: NewModels,
): SplitModel {
  const { all = [], ofColumns = [], whole } = clauses.options ?? {};
  const hasColumns = tables.some((table) => table.textColumns.length + table.excludeColumns.length > 0);
  if ((!clauses.tables && tables.length > 0) || (hasColumns && ofColumns.length === 0))
    throw new Unrewritable('a macro or a variable writes its tables or their columns');
  const isAll = whole && ofColumns.length > 0 && ofColumns.length === all.length;
  const hooks = subsourceHooks(text, tables);
  const cuts = [clauses.tables ?? [], clauses.progress ?? []].flat().map(removal);
  const optionEdits = isAll ? [removal(whole)] : withoutElements(all, ofColumns);
  const edits = [...cuts, ...optionEdits];
  const comments = edits.flatMap((edit) => text.commentsIn(edit));
  const source = applyEdits(text.text, [...edits, ...hooks.edits]).trimEnd();

  const made = tables.map((table) => {
    const own = lastPart(table.name);
    const { label, path, settings } = additions.beside(
      model,
      text,
      table.name,
      [own, `${model.name}_${own}`],
      SHARED,
    );
    const moved = hooks.hooksOf(table);
    const all: ConfigEntry[] = [
      ['materialized', "'source_table'"],
      ...settings,
      ...(moved.length > 0 ? [['post_hook', `[${moved.join(', ')}]`] as const] : []),
    ];
    const file = modelFile(all, ingestionBody(table), () => refTo(model.name));
    return { table, label, path, file: withAssignments(text, file) };
  });
  return {
    files: {
      [model.file]: `${[source, ...comments].join('\n')}\n`,
      ...Object.fromEntries(made.map(({ path, file }) => [path, file])),
    },
    source: model.name,
    models: [[progress, model.name], ...made.map(({ table, label }) => [table.name, label] as const)],
    isFrozen: [legacy.selection ? [] : (clauses.tables ?? []), ofColumns]
      .flat()
      .some((span) => text.hasJinja(span)),
  };
}

/** The model becomes the table, so that its tests, indexes, grants and readers stay with the rows. The source is new. */
function splitPrimary(
  { tables: [table], legacy, source, progress }: TableForm,
  model: Model,
  text: ModelText,
  clauses: SourceClauses,
  additions: NewModels,
): SplitModel {
  const { ingestion, withOptions, columns } = clauses;
  if (table && decodes(table) && !clauses.decoding)
    throw new Unrewritable('a macro or a variable writes its format');
  if (!text.isFree(ingestion) || (withOptions && !text.isFree(withOptions)))
    throw new Unrewritable('its connector is inside a Jinja block');
  const { label, path, settings } = additions.beside(
    model,
    text,
    source.name,
    [`${model.name}_source`],
    ['cluster', ...SHARED],
  );
  // Before dbt-materialize 1.7.6, a body was the whole statement.
  const head = text.tokens.filter(({ start }) => start < (columns ?? ingestion).end);
  const isWhole = head[0]?.value === 'CREATE';
  const first =
    isWhole && !columns
      ? head.find(({ kind, value }) => kind === 'keyword' && /^(IN|FROM)$/.test(value))
      : undefined;
  const moved = [{ ...ingestion, start: first?.start ?? ingestion.start }, withOptions ?? []].flat();
  const config = configCall([['materialized', "'source'"], ...settings]);
  const edits: Edit[] = [
    ...materialize(text, 'source_table'),
    ...ownCommentHooks(text, legacy.name),
    ...(isWhole && columns ? [removal({ start: head[0]?.start ?? 0, end: columns.start })] : []),
    { ...ingestion, text: `FROM SOURCE ${refTo(label)}` },
    ...[clauses.progress ?? [], withOptions ?? []].flat().map(removal),
  ];
  return {
    files: {
      [model.file]: applyEdits(text.text, edits),
      [path]: withAssignments(text, `${config}\n\n${moved.map((span) => text.slice(span)).join('\n')}\n`),
    },
    source: label,
    models: [[progress, label]],
    isFrozen: false,
  };
}

function decodes({ decoding }: Export): boolean {
  return decoding.format !== undefined || decoding.envelope !== undefined || decoding.include.length > 0;
}

function materialize(text: ModelText, materialization: string): Edit[] {
  const given = text.setting('materialized');
  if (given)
    return [
      { ...given, text: text.slice(given).startsWith('"') ? `"${materialization}"` : `'${materialization}'` },
    ];
  const call = configCall([['materialized', `'${materialization}'`]]);
  const last = text.configs.at(-1);
  return [last ? insertion(last.end, `\n${call}`) : insertion(0, `${call}\n`)];
}

/** A new file, after those of the old one's `{% set %}` tags that it needs. */
function withAssignments(text: ModelText, file: string): string {
  const needed = (whole: string, tag: Span): string => {
    const name = /set\s+(\w+)/.exec(text.slice(tag))?.[1] ?? '';
    const isUsed = new RegExp(String.raw`\{[{%][^]*?(?<!['"\w.])${name}(?!['"\w=])`).test(whole);
    return isUsed ? `${text.slice(tag)}\n${whole}` : whole;
  };
  return text.assignments.reduceRight(needed, file);
}
