/**
 * A qualified name, outermost part first: `[database, schema, item]`, `[database, schema]`, `[cluster, replica]`,
 * or one part. Names are identity here; catalog ids change with every migration and swap.
 */
export type Name = readonly string[];

const PLAIN = /^[a-z_][a-z0-9_]*$/;

/** Every lookup by name formats it, and a plan makes dozens for each object. */
const formatted = new WeakMap<Name, string>();

/** The spelling for plans, messages and consent: a part is quoted unless it is plain, so no two names look alike. */
export function formatName(name: Name): string {
  let text = formatted.get(name);
  if (text === undefined) {
    text = name.map((part) => (PLAIN.test(part) ? part : `"${part.replaceAll('"', '""')}"`)).join('.');
    formatted.set(name, text);
  }
  return text;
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
