import type { Name } from '../model';
import {
  builtinTypeName,
  canonicalExpression,
  canonicalQuery,
  isCte,
  type ItemName,
  mapItemNames,
  printName,
  type Rewrite,
  rewriteExpression,
  rewriteQuery,
  SqlSyntaxError,
  tokenize,
} from '../sql';

/** Text, with a hole for each user's relation that it names. A front end fills those with its own references. */
export type Pieces = readonly (string | Name)[];

/** Stands for a relation inside printed SQL, which can hold no NUL of its own. */
function hole(name: Name): string {
  return `\0${JSON.stringify(name)}\0`;
}

/** A stored query as a person would write it: over several lines, and with builtins under their plain names. */
export function readableQuery(query: string): Pieces {
  const tidy = means(canonicalQuery, query, rewriteQuery(query, withPlainBuiltins, 'pretty'));
  const marked = rewriteQuery(
    query,
    (term) => {
      if (term.type !== 'relation' || isCte(term) || term.name.parts.length < 3)
        return tidy ? withPlainBuiltins(term) : undefined;
      return `${term.position === 'table' ? 'TABLE ' : ''}${hole(term.name.parts)}`;
    },
    'pretty',
  );
  return marked.split('\0').map((piece, index) => (index % 2 === 0 ? piece : (JSON.parse(piece) as Name)));
}

export function readableExpression(expression: string): string {
  const tidy = rewriteExpression(expression, withPlainBuiltins, 'readable');
  return means(canonicalExpression, expression, tidy) ? tidy : expression;
}

export function withPlainTypes<T extends object>(holder: T): T {
  // Without its schema, `char` is the keyword for another type.
  const plain = (name: ItemName): ItemName =>
    builtinTypeName(name) && name.parts.at(-1) !== 'char'
      ? { type: 'item', parts: name.parts.slice(-1) }
      : name;
  return mapItemNames(holder, plain);
}

/** Whether its lines may be indented: no line break is part of a string or a name. */
export function isIndentable(pieces: Pieces): boolean {
  const sql = pieces.map((piece) => (typeof piece === 'string' ? piece : printName(piece))).join('');
  return tokenize(sql).every(({ start, end }) => !/[\p{Cc}\p{Zl}\p{Zp}]/u.test(sql.slice(start, end)));
}

const withPlainBuiltins: Rewrite = (term) => {
  if (term.type === 'data-type') return { ...term, dataType: withPlainTypes(term.dataType) };
  if (term.type !== 'call' || !/^(pg|mz)_catalog$/.test(term.name.parts.at(-2) ?? '')) return undefined;
  const parts = term.name.parts.slice(-1);
  // A function's plain name may be a keyword, with a syntax of its own.
  const isSame = means(
    canonicalExpression,
    `${printName(term.name.parts)}(a, b)`,
    `${printName(parts)}(a, b)`,
  );
  return isSame ? { ...term, name: { type: 'item', parts } } : undefined;
};

function means(canonical: (sql: string) => string, original: string, respelled: string): boolean {
  try {
    return canonical(respelled) === canonical(original);
  } catch (error) {
    if (error instanceof SqlSyntaxError) return false;
    throw error;
  }
}
