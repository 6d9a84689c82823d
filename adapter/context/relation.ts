import { quoteIdentifier } from '../../core/sql/quote';
import {
  HostObject,
  bindArguments,
  boundMethod,
  fromPlain,
  isTruthy,
  isUndefined,
  method,
  methodTable,
  namespaceOf,
  toText,
  unsupported,
} from '../jinja';
import type { HostFunction, Keywords, Value } from '../jinja';
import type { Quoting, RelationName } from '../project/nodes';
import { PARTS, PYTHON_MEMBERS, Parts, RELATION_TYPES, TYPES } from './relation-parts';
import type { Part } from './relation-parts';

interface Description {
  readonly path: Readonly<Partial<Record<Part, string>>>;
  readonly quoting: Quoting;
  /** The parts that are left out when it prints are false. */
  readonly included?: Quoting;
  /** As in dbt, known only of what was found on the server, or was given one. */
  readonly type?: string;
  /** Of `information_schema('columns')`: the view, which prints after the other parts. */
  readonly view?: string;
  /** It prints as a query for none of its rows, which is how `--empty` works. */
  readonly isEmpty?: boolean;
}

const KINDS = 'table view materialized_view cte source source_table sink pointer function'.split(' ');

export const CTE_PREFIX = '__dbt__cte__';

const UNSUPPORTED = `${PYTHON_MEMBERS} Function PointerTable can_be_renamed can_be_replaced create_ephemeral_from
  create_from from_relation get_default_include_policy get_default_quote_policy get_function_config
  get_function_macro_name get_include_policy get_materialized_view_config_change_collection get_path get_quote_policy
  items keys renameable_relations render_event_time_filtered replace replaceable_relations scd_args values`;

/** What `ref()`, `source()` and `this` give: it prints as a name, and has dbt's methods. */
export class Relation extends HostObject {
  readonly typeName = 'Relation';
  override readonly isMapping = true;
  override readonly unsupported = UNSUPPORTED;

  constructor(readonly description: Description) {
    super();
  }

  static of({ quoting, database, schema, identifier }: RelationName, type?: string): Relation {
    return new Relation({ path: { database, schema, identifier }, quoting, type });
  }

  /** An ephemeral model, which its readers hold as a CTE. */
  static cte(name: string): Relation {
    return new Relation({
      path: { identifier: CTE_PREFIX + name },
      quoting: { identifier: false },
      type: 'cte',
    });
  }

  /** A part as the server reads it. */
  folded(part: Part): string | undefined {
    const { path, quoting } = this.description;
    return quoting[part] === false ? path[part]?.toLowerCase() : path[part];
  }

  with(changes: Partial<Description>): Relation {
    return new Relation({ ...this.description, ...changes });
  }

  override attribute(name: string): Value | undefined {
    const { path, type, view } = this.description;
    if (name === 'database' || name === 'schema') return path[name] ?? null;
    if (name === 'identifier' || name === 'name' || name === 'table') return path.identifier ?? null;
    if (name === 'type') return type ?? null;
    if (name === 'information_schema_view') return view ?? null;
    if (name === 'path') return new Parts(path, null);
    if (name === 'metadata') return fromPlain({ type: 'MaterializeRelation' });
    if (name === 'quote_policy') return new Parts(this.description.quoting, true);
    if (name === 'include_policy') return new Parts(this.description.included ?? {}, true);
    if (KINDS.some((kind) => name === `is_${kind}`)) return name === `is_${type ?? ''}`;
    return CONSTANTS.has(name) ? CONSTANTS.get(name) : boundMethod(METHODS, this, name);
  }

  override toString(): string {
    return this.description.isEmpty ? `(select * from ${this.render()} where false limit 0)` : this.render();
  }

  /** The name alone. */
  render(): string {
    const { path, quoting, included, view } = this.description;
    const parts = PARTS.flatMap((part) => {
      const text = path[part];
      if (text === undefined || included?.[part] === false) return [];
      return quoting[part] === false ? text : quoteIdentifier(text);
    });
    return parts.concat(view ?? []).join('.');
  }

  override repr(): string {
    return `<MaterializeRelation ${this.toString()}>`;
  }

  override equals(other: Value): boolean {
    return other instanceof Relation && other.toString() === this.toString();
  }
}

export function textOrNothing(value: Value | undefined): string | undefined {
  return value === null || isUndefined(value) ? undefined : toText(value);
}

function flagsOf(values: readonly (Value | undefined)[]): Quoting {
  return Object.fromEntries(
    PARTS.flatMap((part, index) =>
      textOrNothing(values[index]) === undefined ? [] : [[part, isTruthy(values[index])]],
    ),
  );
}

function policyIn(value: Value): Quoting {
  return flagsOf(
    PARTS.map((part) =>
      value instanceof Map ? value.get(part) : value instanceof Parts ? value.attribute(part) : null,
    ),
  );
}

function withPath(self: Relation, changes: ReadonlyMap<Value, Value>): Relation {
  const changed = PARTS.filter((part) => changes.has(part)).map(
    (part) => [part, textOrNothing(changes.get(part))] as const,
  );
  return self.with({ path: { ...self.description.path, ...Object.fromEntries(changed) } });
}

/** The keyword arguments of `incorporate` and `create`. */
function incorporate(base: Relation, changes: Keywords): Relation {
  return [...changes].reduce((self, [key, value]) => {
    const { quoting, included } = self.description;
    if (key === 'path' && value instanceof Map) return withPath(self, value);
    if (key === 'type') return self.with({ type: textOrNothing(value) });
    if (key === 'quote_policy') return self.with({ quoting: { ...quoting, ...policyIn(value) } });
    if (key === 'include_policy') return self.with({ included: { ...included, ...policyIn(value) } });
    return ['limit', 'quote_character', 'event_time_filter'].includes(key)
      ? unsupported(`setting a relation's '${key}'`)
      : self;
  }, base);
}

function informationSchema({ description: { path, quoting } }: Relation, view?: Value): Relation {
  return new Relation({
    path: { database: path.database, identifier: 'INFORMATION_SCHEMA' },
    quoting: { ...quoting, identifier: false },
    type: 'view',
    view: typeof view === 'string' ? view : undefined,
  });
}

const OPTIONAL_PARTS = ['database?', 'schema?', 'identifier?'] as const;

const METHODS = methodTable<Relation>({
  render: method([], (self) => self.render()),
  render_limited: method([], (self) => self.toString()),
  get: method(['key', 'default?'], (self, key, fallback) => self.attribute(toText(key)) ?? fallback ?? null),
  include: method(OPTIONAL_PARTS, (self, ...flags) =>
    self.with({ included: { ...self.description.included, ...flagsOf(flags) } }),
  ),
  quote: method(OPTIONAL_PARTS, (self, ...flags) =>
    self.with({ quoting: { ...self.description.quoting, ...flagsOf(flags) } }),
  ),
  quoted: method(['identifier'], (_self, identifier) => quoteIdentifier(toText(identifier))),
  matches: method(OPTIONAL_PARTS, (self, ...wanted) =>
    PARTS.every((part, index) =>
      [undefined, self.description.path[part]].includes(textOrNothing(wanted[index])),
    ),
  ),
  without_identifier: method([], (self) => withPath(self, new Map([['identifier', null]]))),
  replace_path: (self, _args, kwargs) => withPath(self, kwargs),
  incorporate: (self, _args, kwargs) => incorporate(self, kwargs),
  information_schema: method(['view_name?'], informationSchema),
  information_schema_only: method([], (self) => informationSchema(self)),
  relation_max_name_length: () => 255,
});

const creating =
  (quoting: Quoting): HostFunction =>
  (args, kwargs) => {
    const parts = new Map([...kwargs].filter(([key]) => PARTS.some((part) => part === key)));
    const [database, schema, identifier, type] = bindArguments(
      'create',
      [...OPTIONAL_PARTS, 'type?'],
      args,
      parts,
    ).map(textOrNothing);
    return incorporate(new Relation({ path: { database, schema, identifier }, quoting, type }), kwargs);
  };

const CONSTANTS = new Map(
  Object.entries<Value>({
    ...TYPES,
    get_relation_type: RELATION_TYPES,
    add_ephemeral_prefix: ([name = '']) => CTE_PREFIX + toText(name),
    create: creating({}),
    quote_character: '"',
    ...{ catalog: null, limit: null, event_time_filter: null, dbt_created: false, require_alias: false },
  }),
);

/** `api.Relation`, whose relations are quoted as the project says. */
export function relationClass(quoting: Quoting): Value {
  const members = { ...Object.fromEntries(CONSTANTS), create: creating(quoting) };
  return namespaceOf('Relation class', members, { unsupported: UNSUPPORTED });
}
