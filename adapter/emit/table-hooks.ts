import { type Edit, Unrewritable } from '../../core/emit';
import { type Export, lastPart, type Name, sameReference } from '../../core/model';
import { type Argument, ModelText } from './model-text';
import { withoutElements } from './source-clauses';

/** The post-hooks of a source's model that grant, comment on or index one of its subsources, and the edits that take them out. */
export function subsourceHooks(
  model: ModelText,
  tables: readonly Export[],
): { readonly hooksOf: (table: Export) => string[]; readonly edits: Edit[] } {
  const setting = model.setting('post_hook');
  const isList = setting?.tokens[0]?.type === 'symbol' && setting.tokens[0].text === '[';
  const hooks: Argument[] = isList ? model.argumentsIn(setting.tokens) : setting ? [setting] : [];
  const owners = new Map<Argument, Export>();
  const indexes = new Map<string, Export>();
  for (const hook of hooks) {
    const [only, ...more] = hook.tokens;
    const about = only?.type === 'string' && more.length === 0 ? subjectOf(only.text) : undefined;
    const [table, another] = tables.filter(({ name }) => about && sameReference(name, about.name));
    const owner = another ? undefined : (table ?? indexes.get(about?.name.at(-1) ?? ''));
    if (owner) owners.set(hook, owner);
    if (owner && about?.index !== undefined) indexes.set(about.index, owner);
  }
  const moved = [...owners.keys()];
  const hooksOf = (table: Export): string[] =>
    moved.filter((hook) => owners.get(hook) === table).map((hook) => onTable(model.slice(hook)));
  if (!setting || moved.length === 0) return { hooksOf, edits: [] };
  const isAll = moved.length === hooks.length;
  return {
    hooksOf,
    edits: isAll ? withoutElements(setting.siblings, [setting.whole]) : withoutElements(hooks, moved),
  };
}

const COMMENT_ON_SOURCE = /(?<=\bcomment(?:\s|\\n)+on(?:\s|\\n)+)source\b/gi;

export function commentsOnSource(hook: string): boolean {
  return onTable(hook) !== hook;
}

/** The server refuses `COMMENT ON SOURCE` for a table. */
function onTable(hook: string): string {
  return hook.replace(COMMENT_ON_SOURCE, (word) => (word === 'source' ? 'table' : 'TABLE'));
}

/** For a model that becomes a table: the edits that have its hooks comment on it as one. */
export function ownCommentHooks(model: ModelText, name: Name): Edit[] {
  const setting = model.setting('post_hook', 'post-hook');
  if (!setting) return [];
  const text = model.slice(setting);
  return [...text.matchAll(COMMENT_ON_SOURCE)].flatMap(({ 0: word, index }) => {
    const subject = /^.*?(?=\s+is\b)/is.exec(text.slice(index + word.length))?.[0] ?? '';
    // A name that goes on after `this`, as `{{ this }}_progress` does, is another object's.
    const last = /([\w$]+)(?:\s*\}\}|[\s~'"\\])*$/.exec(subject)?.[1];
    const start = setting.start + index;
    const edit = { start, end: start + word.length, text: word === 'source' ? 'table' : 'TABLE' };
    return last === 'this' || last === lastPart(name) || /this\.(name|identifier)\s*\}\}"?$/.test(subject)
      ? [edit]
      : [];
  });
}

/** The name after `ON`, from its last part in Jinja on, and that of the index if the hook creates one. */
function subjectOf(hook: string): { name: Name; index?: string } | undefined {
  let words: string[];
  try {
    words = new ModelText(hook).tokens.map(({ kind, value }) =>
      kind === 'keyword' ? value.toLowerCase() : value,
    );
  } catch (error) {
    if (error instanceof Unrewritable) return undefined;
    throw error;
  }
  const on = words.indexOf('on') + 1;
  if (
    on === 0 ||
    !['grant', 'comment', 'create'].includes(words[0] ?? '') ||
    words.slice(0, -1).includes(';')
  )
    return undefined;
  const kind =
    words[on + 1] !== '.' && /^(table|source|column|index)$/.test(words[on] ?? '') ? words[on] : undefined;
  let end = on + (kind ? 2 : 1);
  while (words[end] === '.') end += 2;
  if (words[end] === ',') return undefined;
  const parts = words
    .slice(kind ? on + 1 : on, kind === 'column' ? end - 2 : end)
    .filter((_, at) => at % 2 === 0);
  const name = parts.slice(parts.findLastIndex((part) => /^_{4,}$/.test(part)) + 1);
  const index = words[1] === 'index' ? words[words[2] === 'if' ? 5 : 2] : undefined;
  return name.length > 0 ? { name, index } : undefined;
}
