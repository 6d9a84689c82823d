import { isOuterKind, KIND_FACTS, type KindFacts, type ObjectKind } from '../kinds';
import type { Cursor } from './cursor';
import { dottedName, identifier, replicaName } from './names';

export type KindWords = Readonly<Record<string, ObjectKind>>;

/** The kinds by the words that `wordsOf` gives them. A kind that gets none is left out, and a role may have an alias. */
export function kindsBy(wordsOf: (facts: KindFacts) => string | undefined, roleAlias?: string): KindWords {
  const entries = Object.entries(KIND_FACTS).flatMap(([kind, facts]) => {
    const spellings = [wordsOf(facts), kind === 'role' ? roleAlias : undefined];
    return spellings.flatMap((words) => (words === undefined ? [] : [[words, kind as ObjectKind] as const]));
  });
  return Object.fromEntries(entries);
}

export const KINDS = kindsBy(({ keyword }) => keyword, 'USER');

export const PLURAL_KINDS = kindsBy(({ plural }) => plural, 'USERS');

export function takeKind<Kind>(cursor: Cursor, table: Readonly<Record<string, Kind>>): Kind | undefined {
  return Object.entries(table).find(([syntax]) => cursor.take(syntax))?.[1];
}

/** A kind as SQL spells it, such as `MATERIALIZED VIEW`. */
export function kindKeyword(kind: ObjectKind): string {
  return KIND_FACTS[kind].keyword;
}

export function livesInSchema(kind: ObjectKind): boolean {
  return !isOuterKind(kind);
}

export function objectName(cursor: Cursor, kind: ObjectKind): string[] {
  if (kind === 'replica') return replicaName(cursor);
  return kind === 'schema' || livesInSchema(kind) ? dottedName(cursor) : [identifier(cursor)];
}
