import type { z } from 'zod';
import type { Name } from '../../core/model/name';
import type { Resource } from '../../core/model/resources';

/** A value that Terraform will know only at apply. */
export const UNKNOWN: unique symbol = Symbol.for('headwater.unknown');

/**
 * A value as Terraform holds it: `null` where nothing is set, and every nested block a list, even a single one.
 * An integer beyond 2^53 is a bigint.
 */
export type Value = null | string | number | bigint | boolean | typeof UNKNOWN | readonly Value[] | Values;

export interface Values {
  readonly [attribute: string]: Value;
}

/** In Terraform's own JSON spelling of types. */
export type AttributeType =
  | 'string'
  | 'number'
  | 'bool'
  | readonly ['list' | 'map', AttributeType]
  | readonly ['object', Readonly<Record<string, AttributeType>>];

export interface Attribute {
  readonly type: AttributeType;
  readonly description: string;
  readonly required: boolean;
  readonly optional: boolean;
  /** Also true where there is a default, since the provider is what fills it in. */
  readonly computed: boolean;
  readonly sensitive: boolean;
  readonly writeOnly: boolean;
  /** The catalog cannot show it, so a refresh keeps what the state has. */
  readonly unreadable: boolean;
  readonly default?: string | number | boolean;
  /** An environment variable that comes before the default. */
  readonly env?: string;
  readonly choices?: readonly string[];
  /** `""` cannot be its value, and so means what it does in the official provider: not set. */
  readonly blankIsUnset?: boolean;
  /** The official provider does not have it. */
  readonly extra: boolean;
}

export interface NestedBlock extends Block {
  readonly description: string;
  readonly nesting: 'list' | 'set';
  readonly minItems: number;
  /** 0 for no limit. */
  readonly maxItems: number;
  /** At most one is allowed, and outside Terraform it is an object and not a list. */
  readonly single: boolean;
  /** It holds the name of another object, and nothing else. */
  readonly reference: boolean;
  readonly unreadable: boolean;
  readonly extra: boolean;
}

export interface Block {
  readonly attributes: Readonly<Record<string, Attribute>>;
  readonly blocks: Readonly<Record<string, NestedBlock>>;
}

export interface Problem {
  /** Attribute names, and positions in lists of blocks. Empty for the resource as a whole. */
  readonly path: readonly (string | number)[];
  readonly message: string;
}

export interface Description<Shape extends z.ZodType = z.ZodType> {
  /** The type in Terraform, such as `materialize_view`. */
  readonly type: string;
  readonly summary: string;
  readonly shape: Shape;
  readonly block: Block;
  /** Everything that is wrong with a configuration. What is unknown is taken to be right. */
  validate(config: Values): Problem[];
}

export interface ModelContext {
  /** Where the resource is declared, for messages. */
  readonly origin?: string;
  /** The exports of a source that other resources declare. */
  readonly exportsOf?: (source: Name) => readonly Name[];
}

export type Query = (sql: string, params?: unknown[]) => Promise<readonly Record<string, unknown>[]>;

/** A resource of the model, and then its parts: the exports of a legacy source, or a table's column comments. */
export type DeclaredResources = readonly [Resource, ...Resource[]];

export interface ResourceDescription<Shape extends z.ZodType = z.ZodType> extends Description<Shape> {
  readonly kind: Resource['kind'];
  /** What known values declare. Throws a `ProjectError` if they are invalid. */
  toModel(values: Values, context?: ModelContext): DeclaredResources;
  /** Whether a resource of this type can stand for it, in whichever form it is live. */
  accepts(resource: Resource): boolean;
  /** The inverse of `toModel`. `id`, `region`, details and unreadable attributes are null, or their default. */
  fromModel(declaration: DeclaredResources): Values;
  /** Computed attributes that the model does not hold, such as a tunnel's public keys, by catalog id. */
  readonly details?: (query: Query, id: string) => Promise<Values>;
}

export interface DataSourceDescription extends Description {
  /** The whole state but for `id` and `region`, which are null. */
  read(config: Values, query: Query): Promise<Values>;
}
