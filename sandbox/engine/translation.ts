import { isTerm, postgresExpression, postgresQuery, quoteIdentifier } from '../../core/sql';
import type { Binding, DataType, ItemName, Phrase, PostgresNames, Term } from '../../core/sql';
import type { Catalog } from '../catalog/catalog';
import { isRelation, queryOf } from '../catalog/definition';
import { SYSTEM_ROLE, isBuiltin, type ItemEntry } from '../catalog/entries';
import { fullName, resolveItem, typeInWords, type Scope } from '../catalog/names';
import { fail } from '../catalog/sql-error';
import { asBuiltinType } from '../catalog/types';
import { catalogLookup, privilegesAsText } from './catalog-functions';
import { cannotEvaluate } from './errors';
import { isDescribable, isEvaluable } from './prelude/functions';
import { engineType } from './types';

/** A statement in PGlite's dialect. It calls each relation that it reads by `relationName`. */
export interface Translation {
  readonly sql: string;
  /** What it was translated from. */
  readonly written?: string;
  readonly inputs: readonly ItemEntry[];
  /** The users' types that it names. */
  readonly types: readonly ItemEntry[];
  /** The table that it changes. */
  readonly target?: ItemEntry;
  /** Whether it gives rows. */
  readonly returns: boolean;
  /** What keeps it from being run, though it has the right columns. */
  readonly unevaluable?: string;
}

/** Stored SQL names all that it uses in full, so no session is needed to read it. */
const NO_SESSION: Scope = { roleId: SYSTEM_ROLE, connectionId: 0, database: '', searchPath: [], cluster: '' };

/** Keywords in Postgres, which would answer for its own session. The prelude has a function for each. */
const SESSION_KEYWORDS = /^(current_(catalog|role|schema|timestamp|user)|session_user)$/;

const views = new WeakMap<ItemEntry, Translation>();

export function relationName({ id }: ItemEntry): string {
  return `"#${id}"`;
}

export function translate(catalog: Catalog, sql: string, scope = NO_SESSION): Translation {
  const translator = new Translator(catalog, scope, /\bmz_system_privileges\b/i.test(sql));
  const translated = postgresQuery(sql, translator);
  const { inputs, types, target, unevaluable } = translator;
  return { sql: translated, written: sql, inputs: [...inputs], types, target, unevaluable, returns: !target };
}

export function translateExpression(catalog: Catalog, storedSql: string): string {
  return postgresExpression(storedSql, new Translator(catalog, NO_SESSION));
}

/** Nothing for a relation that has rows of its own. */
export function translateView(catalog: Catalog, item: ItemEntry): Translation | undefined {
  if (isBuiltin(item) || (item.type !== 'view' && item.type !== 'materialized-view')) return undefined;
  let translation = views.get(item);
  if (!translation) {
    const query = queryOf(item);
    translation = query === undefined ? opaqueView(catalog, item) : translate(catalog, query);
    views.set(item, translation);
  }
  return translation;
}

function opaqueView(catalog: Catalog, item: ItemEntry): Translation {
  const types: ItemEntry[] = [];
  const values = item.columns.map(({ dataType }) => `NULL::${storedType(catalog, dataType, types)}`);
  return {
    sql: `SELECT ${values.join()}`,
    inputs: [],
    returns: true,
    types,
    unevaluable: `the definition of "${item.name}"`,
  };
}

/** PGlite's name for a column's type. The row types that it needs are added to `needed`. */
export function storedType(catalog: Catalog, dataType: DataType, needed: ItemEntry[] = []): string {
  const translator = new Translator(catalog, NO_SESSION);
  const name = translator.type(dataType);
  needed.push(...translator.types);
  return name;
}

/** Resolves names as a query is printed, and notes what they stood for. */
class Translator implements PostgresNames {
  readonly inputs = new Set<ItemEntry>();
  readonly types: ItemEntry[] = [];
  target?: ItemEntry;
  unevaluable?: string;

  constructor(
    private readonly catalog: Catalog,
    private readonly scope: Scope,
    /** Types are not known here, and `mz_system_privileges.privileges` is the one column of a single `mz_aclitem`. */
    private readonly readsSystemPrivileges = false,
  ) {}

  relation(name: ItemName, { target }: { readonly target: boolean }): string {
    const item = resolveItem(this.catalog, this.scope, name);
    if (!isRelation(item)) {
      fail(
        `catalog item '${fullName(this.catalog, item)}' is ${item.type === 'index' ? 'an' : 'a'} ${typeInWords(item)} and so cannot be depended upon`,
      );
    }
    if (target) this.target = item;
    else this.inputs.add(item);
    return target ? `data.${item.id}` : relationName(item);
  }

  type(dataType: DataType): string {
    return engineType(dataType, (name) => {
      const item = resolveItem(this.catalog, this.scope, name, 'type');
      this.types.push(item);
      return item;
    });
  }

  function(parts: readonly string[]): string {
    const { name } = resolveItem(this.catalog, this.scope, { parts }, 'function');
    if (!isDescribable(name)) throw cannotEvaluate(`${name}()`);
    if (!isEvaluable(name)) this.unevaluable ??= `${name}()`;
    return quoteIdentifier(name);
  }

  #system(...parts: string[]): string {
    return this.relation({ type: 'item', parts }, { target: false });
  }

  readonly rewrite = (term: Term): Phrase | undefined => {
    switch (term.type) {
      case 'column':
        return term.qualifier.length === 0 ? sessionFunction(term.column) : undefined;
      case 'call':
        if (term.args.length === 0) return sessionFunction(term.name.parts.at(-1));
        return catalogLookup(term, (name) => this.#system('pg_catalog', name));
      case 'cast':
        if (this.readsSystemPrivileges && castsPrivilegesToText(term))
          return privilegesAsText(term.value, this.#system('mz_catalog', 'mz_roles'));
        // Only the cast from text checks a map and puts it in order.
        return term.to.dataType.type === 'map'
          ? ['CAST(CAST(', term.value, ' AS text) AS ', term.to, ')']
          : undefined;
      case 'collect':
        return term.kind === 'MAP'
          ? ['(SELECT map_agg(k, v) AS map FROM (', term.query, ') AS entries (k, v))']
          : undefined;
      case 'recursion':
        this.unevaluable ??= 'WITH MUTUALLY RECURSIVE';
        return withoutRecursion(term.bindings);
      case 'show':
        throw cannotEvaluate('SHOW inside a query');
      default:
        return undefined;
    }
  };
}

function castsPrivilegesToText({ value, to }: Extract<Term, { type: 'cast' }>): boolean {
  return (
    isTerm(value, 'column') && value.column === 'privileges' && asBuiltinType(to.dataType)?.name === 'text'
  );
}

function sessionFunction(name = ''): string | undefined {
  return SESSION_KEYWORDS.test(name) ? `mz."${name}"()` : undefined;
}

/** Each binding as an empty relation with its declared columns, and then their queries, to have them checked. */
function withoutRecursion(bindings: readonly Binding[]): Phrase {
  const list = (phrases: readonly Phrase[]): Phrase =>
    phrases.map((phrase, index) => [index > 0 ? ', ' : '', phrase]);
  const declared = bindings.map(({ name, columns }): Phrase => {
    const values = columns.map((column) => [
      'CAST(NULL AS ',
      column.dataType,
      `) AS ${quoteIdentifier(column.name)}`,
    ]);
    return [`${quoteIdentifier(name)} AS (SELECT `, list(values), ')'];
  });
  const checked = bindings.map(({ query }, index): Phrase => [`"#binding ${index}" AS (`, query, ')']);
  return ['WITH ', list([...declared, ...checked])];
}
