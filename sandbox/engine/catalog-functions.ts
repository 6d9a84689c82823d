import type { Call, Phrase } from '../../core/sql';

/** A function that Postgres would answer from its own catalog, as a query over ours. */
interface Lookup {
  readonly arity: number;
  /** Gives the result first, then the keys that the leading arguments must equal. `from` names a system relation. */
  readonly query: (from: (relation: string) => string) => string;
  readonly keys: number;
}

const LOOKUPS = new Map<string, Lookup>(
  Object.entries({
    pg_get_userbyid: { arity: 1, keys: 1, query: (from) => `SELECT rolname, oid FROM ${from('pg_roles')}` },
    pg_table_is_visible: {
      arity: 1,
      keys: 1,
      query: (from) => `SELECT nspname = ANY (current_schemas(true)), class.oid
                        FROM ${from('pg_class')} AS class JOIN ${from('pg_namespace')} AS schema ON schema.oid = relnamespace`,
    },
    obj_description: {
      arity: 2,
      keys: 1,
      query: (from) => `SELECT description, objoid FROM ${from('pg_description')} WHERE objsubid = 0`,
    },
    col_description: {
      arity: 2,
      keys: 2,
      query: (from) =>
        `SELECT description, objoid, objsubid FROM ${from('pg_description')} WHERE objsubid > 0`,
    },
    has_system_privilege: {
      arity: 1,
      keys: 1,
      query:
        () => `SELECT value::bool, spelling FROM jsonb_each_text(pg_catalog.current_setting('mz.session')::jsonb -> 'powers'),
                      LATERAL (VALUES (lower(key)), (key)) AS spellings (spelling)`,
    },
  } satisfies Record<string, Lookup>),
);

/** The cast to text of a value that may be an `mz_aclitem`, which then has its roles' names. An array keeps the ids. */
export function privilegesAsText(value: Phrase, roles: string): Phrase {
  const nameOf = (part: string): string =>
    `(SELECT name FROM ${roles} WHERE id = mz_aclitem_${part}("#text"))`;
  const named = `coalesce(${nameOf('grantee')}, '') || '=' || mz_aclitem_privileges("#text") || '/' || ${nameOf('grantor')}`;
  return [
    `(SELECT CASE "#type" WHEN 'mz_aclitem'::regtype THEN ${named} ELSE "#text" END AS privileges FROM (SELECT `,
    [value, '::text, pg_catalog.pg_typeof(', value, ')'],
    ') AS "#cast" ("#text", "#type"))',
  ];
}

/** A subquery that stands for the call, if it is one of these functions. */
export function catalogLookup({ name, args }: Call, from: (relation: string) => string): Phrase | undefined {
  const bare = name.parts.at(-1) ?? '';
  const lookup = LOOKUPS.get(bare);
  if (lookup?.arity !== args.length) return undefined;
  const keys = args.slice(0, lookup.keys).map((argument, index) => ({ column: `"#key ${index}"`, argument }));
  const columns = ['"#result"', ...keys.map(({ column }) => column)].join();
  return [
    `(SELECT "#result" AS ${bare} FROM (${lookup.query(from)}) AS "#lookup" (${columns}) WHERE true`,
    keys.map(({ column, argument }) => [` AND ${column} = (`, argument, ')']),
    ')',
  ];
}
