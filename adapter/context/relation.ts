import { quoteIdentifier } from '../../core/sql/quote';
import {
  HostObject,
  boundMethod,
  fromPlain,
  isTruthy,
  isUndefined,
  method,
  methodTable,
  namespaceOf,
  toText,
} from '../jinja';
import type { Keywords, Value } from '../jinja';
import type { Quoting, RelationName } from '../project/nodes';

const PARTS = ['database', 'schema', 'identifier'] as const;

type Part = (typeof PARTS)[number];

interface Description {
  readonly path: Readonly<Partial<Record<Part, string>>>;
  readonly quoting: Quoting;
  /** The parts that are left out when it prints are false. */
  readonly included?: Quoting;
  readonly type?: string;
}

const KINDS = ['table', 'view', 'materialized_view', 'cte', 'source', 'sink'];

export const CTE_PREFIX = '__dbt__cte__';

/** What `ref()`, `source()` and `this` give: it prints as a name, and has dbt's methods. */
export class Relation extends HostObject {
  readonly typeName = 'Relation';
  override readonly isMapping = true;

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
    const { path, type } = this.description;
    if (name === 'database' || name === 'schema') return path[name] ?? null;
    if (name === 'identifier' || name === 'name' || name === 'table') return path.identifier ?? null;
    if (name === 'type') return type ?? null;
    if (name === 'path') return fromPlain(path);
    if (name === 'metadata') return fromPlain({ type: 'MaterializeRelation' });
    if (name === 'quote_policy') return fromPlain(policyOf(this.description.quoting));
    if (name === 'include_policy') return fromPlain(policyOf(this.description.included));
    if (KINDS.some((kind) => name === `is_${kind}`)) return name === `is_${type ?? ''}`;
    return boundMethod(METHODS, this, name);
  }

  override toString(): string {
    const { path, quoting, included } = this.description;
    return PARTS.flatMap((part) => {
      const text = path[part];
      if (text === undefined || included?.[part] === false) return [];
      return quoting[part] === false ? text : quoteIdentifier(text);
    }).join('.');
  }

  override repr(): string {
    return `<MaterializeRelation ${this.toString()}>`;
  }

  override equals(other: Value): boolean {
    return other instanceof Relation && other.toString() === this.toString();
  }
}

function policyOf(policy: Quoting = {}): Quoting {
  return { database: true, schema: true, identifier: true, ...policy };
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

function withPath(self: Relation, changes: ReadonlyMap<Value, Value>): Relation {
  const changed = PARTS.filter((part) => changes.has(part)).map(
    (part) => [part, textOrNothing(changes.get(part))] as const,
  );
  return self.with({ path: { ...self.description.path, ...Object.fromEntries(changed) } });
}

const OPTIONAL_PARTS = ['database?', 'schema?', 'identifier?'] as const;

const METHODS = methodTable<Relation>({
  render: method([], (self) => self.toString()),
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
  incorporate: (self, _args, kwargs) => {
    const path = kwargs.get('path');
    const moved = path instanceof Map ? withPath(self, path) : self;
    return kwargs.has('type') ? moved.with({ type: textOrNothing(kwargs.get('type')) }) : moved;
  },
});

function create(args: readonly Value[], kwargs: Keywords): Relation {
  const [database, schema, identifier, type] = [...PARTS, 'type'].map((key, index) =>
    textOrNothing(args[index] ?? kwargs.get(key)),
  );
  const policy = kwargs.get('quote_policy');
  const quoting = policy instanceof Map ? flagsOf(PARTS.map((part) => policy.get(part))) : {};
  return new Relation({ path: { database, schema, identifier }, quoting, type });
}

/** `api.Relation` */
export const RELATION_CLASS = namespaceOf('Relation', {
  create,
  add_ephemeral_prefix: ([name = '']) => CTE_PREFIX + toText(name),
  Table: 'table',
  View: 'view',
  MaterializedView: 'materialized_view',
  CTE: 'cte',
});
