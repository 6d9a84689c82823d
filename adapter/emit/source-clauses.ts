import { type Edit, removal, Unrewritable } from '../../core/emit';
import type { Span, Token } from '../../core/sql';
import type { ModelText } from './model-text';

/** Where the parts of a source model's SQL are. */
export interface SourceClauses {
  /** The names for its columns, before `FROM`. */
  readonly columns?: Span;
  /** From the start of the statement, or from after `columns`, to the end of the connector's options. */
  readonly ingestion: Span;
  /** The connector's options with their brackets, each of them, and those that list columns of subsources. */
  readonly options?: {
    readonly whole: Span;
    readonly all: readonly Span[];
    readonly ofColumns: readonly Span[];
  };
  readonly decoding?: Span;
  readonly tables?: Span;
  readonly progress?: Span;
  readonly withOptions?: Span;
}

/** A token, or a pair of brackets with the tokens between them. */
interface Term extends Span {
  readonly word: string;
  readonly inside: readonly Term[];
}

function termsOf(tokens: readonly Token[]): Term[] {
  const open: { start: number; terms: Term[] }[] = [{ start: 0, terms: [] }];
  for (const { kind, value, start, end } of tokens) {
    const word = kind === 'keyword' || kind === 'punctuation' ? value : '';
    if (word === '(') open.push({ start, terms: [] });
    else {
      const closed = word === ')' && open.length > 1 ? open.pop() : undefined;
      open.at(-1)?.terms.push({
        start: closed?.start ?? start,
        end,
        word: closed ? '()' : word,
        inside: closed?.terms ?? [],
      });
    }
  }
  return open[0]?.terms ?? [];
}

function across(terms: readonly Span[]): Span | undefined {
  const [first, last] = [terms[0], terms.at(-1)];
  return first && last && { start: first.start, end: last.end };
}

const STARTS = {
  decoding: /^(FORMAT|KEY FORMAT|INCLUDE|ENVELOPE) /,
  tables: /^FOR /,
  progress: /^EXPOSE /,
  withOptions: /^WITH \(\)/,
};

export function clausesOf(model: ModelText): SourceClauses {
  const terms = termsOf(model.tokens).filter(({ word }) => word !== ';');
  const from = terms.findIndex(({ word }) => word === 'FROM');
  if (from < 0 || terms.findLastIndex(({ word }) => word === 'FROM') !== from)
    throw new Unrewritable('Jinja decides what its statement is');
  const starts = Object.values(STARTS).map((pattern) =>
    terms.findIndex(({ word }, at) => at > from && pattern.test(`${word} ${terms[at + 1]?.word ?? ''} `)),
  );
  const until = (start: number): Term[] =>
    terms.slice(start, Math.min(...starts.filter((other) => other > start), terms.length));
  const [decoding, tables, progress, withOptions] = starts.map((start) =>
    start < 0 ? undefined : across(until(start)),
  );
  const columns = terms.slice(0, from).find(({ word }) => word === '()');
  const connector = until(from);
  const head = terms.slice(columns ? terms.indexOf(columns) + 1 : 0, from);
  const brackets = connector.find(({ word }) => word === '()');
  const clauses = {
    columns,
    ingestion: across([...head, ...connector]) ?? { start: 0, end: 0 },
    options: brackets && optionsIn(brackets),
    decoding,
    tables,
    progress,
  };
  const cuts = [columns, decoding, tables, progress, ...(clauses.options?.ofColumns ?? [])];
  if (!cuts.every((span) => !span || model.isFree(span)))
    throw new Unrewritable('its tables or their format are inside a Jinja block');
  return { ...clauses, withOptions };
}

function optionsIn(brackets: Term): SourceClauses['options'] {
  const options: Term[][] = [[]];
  for (const term of brackets.inside) {
    if (term.word === ',') options.push([]);
    else options.at(-1)?.push(term);
  }
  const spans = options.map(across);
  const ofColumns = spans.filter((_, index) => options[index]?.[1]?.word === 'COLUMNS');
  return {
    whole: brackets,
    all: spans.flatMap((span) => span ?? []),
    ofColumns: ofColumns.flatMap((span) => span ?? []),
  };
}

/** Takes some elements out of a list, each with a comma. At least one must stay. */
export function withoutElements(all: readonly Span[], gone: readonly Span[]): Edit[] {
  const lastKept = all.findLastIndex((element) => !gone.includes(element));
  const leading = all
    .slice(0, lastKept)
    .flatMap((element, index) =>
      gone.includes(element)
        ? { start: element.start, end: all[index + 1]?.start ?? element.end, text: '' }
        : [],
    );
  const tail = across(all.slice(lastKept + 1));
  return tail ? [...leading, removal({ start: all[lastKept]?.end ?? tail.start, end: tail.end })] : leading;
}
