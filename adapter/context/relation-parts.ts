import { HostObject, fromPlain, namespaceOf, repr, toText } from '../jinja';
import type { Value } from '../jinja';

export const PARTS = ['database', 'schema', 'identifier'] as const;

export type Part = (typeof PARTS)[number];

/** What each of dbt's data classes has for reading and writing itself. */
export const PYTHON_MEMBERS =
  'ADDITIONAL_PROPERTIES Config from_dict from_msgpack json_schema to_dict to_msgpack validate';

export const TYPES = {
  Table: 'table',
  View: 'view',
  MaterializedView: 'materialized_view',
  CTE: 'cte',
  External: 'external',
};

export const RELATION_TYPES = namespaceOf('RelationType', {
  ...TYPES,
  Source: 'source',
  SourceTable: 'source_table',
  Sink: 'sink',
  MaterializedViewLegacy: 'materializedview',
});

/** One value for each part of a name: a relation's `path`, `quote_policy` or `include_policy`. */
export class Parts extends HostObject {
  readonly typeName = 'path or policy';
  override readonly isMapping = true;
  override readonly unsupported = `${PYTHON_MEMBERS} get_lowered_part incorporate items keys replace replace_dict values`;

  constructor(
    private readonly given: Readonly<Partial<Record<Part, Value>>>,
    private readonly otherwise: Value,
  ) {
    super();
  }

  override attribute(name: string): Value | undefined {
    if (name === 'get' || name === 'get_part')
      return ([key = null, fallback = null]) => this.attribute(toText(key)) ?? fallback;
    const part = PARTS.find((candidate) => candidate === name);
    return part && (this.given[part] ?? this.otherwise);
  }

  override toPlain(): unknown {
    return Object.fromEntries(PARTS.map((part) => [part, this.attribute(part)]));
  }

  override toString(): string {
    return repr(fromPlain(this.toPlain()));
  }
}
