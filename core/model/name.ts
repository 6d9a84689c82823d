/**
 * A qualified name, outermost part first: `[database, schema, item]`, `[database, schema]`, `[cluster, replica]`,
 * or one part. Names are identity here; catalog ids change with every migration and swap.
 */
export type Name = readonly string[];

const PLAIN = /^[a-z_][a-z0-9_]*$/;

/** A name's spellings, and those of the names inside it. Every lookup by name needs one, and a plan makes dozens for each object. */
interface Spelled {
  readonly text: string;
  readonly itemKey: string;
  inner?: Map<string, Spelled>;
}

const NO_NAME: Spelled = { text: '', itemKey: 'item ' };

function spelled(name: Name): Spelled {
  let outer = NO_NAME;
  for (const part of name) {
    let found = outer.inner?.get(part);
    if (!found) {
      const own = PLAIN.test(part) ? part : `"${part.replaceAll('"', '""')}"`;
      const text = outer === NO_NAME ? own : `${outer.text}.${own}`;
      (outer.inner ??= new Map()).set(part, (found = { text, itemKey: `item ${text}` }));
    }
    outer = found;
  }
  return outer;
}

/** The spelling for plans, messages and consent: a part is quoted unless it is plain, so no two names look alike. */
export function formatName(name: Name): string {
  return spelled(name).text;
}

/** The `addressKey` of the item of that name. */
export function itemKey(name: Name): string {
  return spelled(name).itemKey;
}

export function sameName(a: Name | undefined, b: Name | undefined): boolean {
  return a?.length === b?.length && (a ?? []).every((part, index) => part === b?.[index]);
}

export function lastPart(name: Name): string {
  return name.at(-1) ?? '';
}

export function parentOf(name: Name): Name {
  return name.slice(0, -1);
}

/** Another name in the same schema. */
export function sibling(name: Name, part: string): Name {
  return [...parentOf(name), part];
}
