import type { IResolvable, TerraformMetaArguments } from 'cdktf';
import type { z } from 'zod';
import type { Name } from '../../core/model';
import type { Description } from '../schema';
import type { ServerSet } from '../schema/fields';
import type { NAMING, NAMING_ITEMS, PLURAL, SHORTENED } from '../schema/prop-names';

/** A construct that stands for an object in Materialize. */
export interface Named {
  /** Its whole name, outermost part first. */
  readonly nameParts: Name;
}

/** Another object: its construct, or its name as in SQL. What the name leaves out is `public` in the provider's database. */
export type Reference = Named | string;

type CamelCase<Key> = Key extends `${infer Head}_${infer Tail}`
  ? `${Head}${Capitalize<CamelCase<Tail>>}`
  : Key;

type PropName<Block, Key extends keyof Block> =
  NonNullable<Block[Key]> extends readonly object[]
    ? Key extends keyof typeof PLURAL
      ? (typeof PLURAL)[Key]
      : CamelCase<Key>
    : Key extends keyof typeof SHORTENED
      ? (typeof SHORTENED)[Key] extends keyof Block
        ? CamelCase<Key>
        : (typeof SHORTENED)[Key]
      : CamelCase<Key>;

type KeysOf<Block, Value> = { [Key in keyof Block]-?: Block[Key] extends Value ? Key : never }[keyof Block];

/** What may stand for a whole block: its secret, its text or required attribute, or else the name of a flag to set. */
type Shorthand<Block> =
  | ('secret' extends keyof Block ? Named : never)
  | ('secret' | 'text' extends keyof Block
      ? string
      : [KeysOf<Block, string>] extends [never]
        ? KeysOf<Block, boolean | undefined>
        : string);

type Prop<Key, Value> = Value extends readonly (infer Item)[]
  ? readonly Prop<never, Item>[]
  : Value extends boolean
    ? boolean | IResolvable
    : Value extends string
      ? [Key] extends [never]
        ? string
        : Key extends keyof typeof NAMING
          ? Named | string
          : string
      : Value extends object
        ? string extends keyof Value
          ? Readonly<Value>
          : keyof Value extends 'name' | 'schema_name' | 'database_name'
            ? Reference
            : BlockProps<Value> | Shorthand<Value>
        : Value;

export type BlockProps<Block> = {
  readonly [Key in keyof Block as PropName<Block, Key>]: Prop<Key, Block[Key]>;
};

type Settable<Shape> = Shape extends z.ZodObject
  ? Omit<z.input<Shape>, KeysOf<Shape['shape'], ServerSet>>
  : never;

export type AttributeProps<Described extends Description> = BlockProps<Settable<Described['shape']>>;

export interface ResourceOptions extends Pick<
  TerraformMetaArguments,
  'dependsOn' | 'lifecycle' | 'provider'
> {
  /** Earlier addresses in the state, oldest first, as `TYPE.NAME` or, for the same type, `NAME`. */
  readonly movedFrom?: string | readonly string[];
}

/** `name` defaults to the construct's id, and whatever is in a schema or a database says which. */
type Defaulted<Block> =
  | 'name'
  | ('schema_name' extends keyof Block ? 'database_name' : never)
  | (keyof Block & keyof typeof NAMING_ITEMS extends never ? never : 'schema_name');

type WithDefaults<Block> = Omit<Block, Defaulted<Block>> &
  Partial<Pick<Block, Defaulted<Block> & keyof Block>>;

export type PropsOf<Described extends Description> = BlockProps<WithDefaults<Settable<Described['shape']>>> &
  ResourceOptions;
