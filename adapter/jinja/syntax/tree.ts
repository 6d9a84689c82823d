import type { ArithmeticOperator } from '../values/numbers';
import type { Value } from '../values/value';

/** `at` is the offset that an error in the node points to. */
type Node<Kind extends string, Fields = unknown> = Readonly<{ kind: Kind; at: number } & Fields>;

export type Comparison = '==' | '!=' | '<' | '<=' | '>' | '>=' | 'in' | 'not in';

export type Expression =
  | Node<'constant', { value: Value }>
  | Node<'name', { name: string }>
  | Node<'list' | 'tuple', { items: readonly Expression[] }>
  | Node<'dict', { entries: readonly (readonly [Expression, Expression])[] }>
  | Node<'attribute', { subject: Expression; name: string }>
  | Node<'item', { subject: Expression; key: Expression }>
  | Node<'slice', { subject: Expression; bounds: readonly (Expression | undefined)[] }>
  | Call
  | Node<'filter', { subject: Expression; filter: Filter }>
  | Node<'test', { subject: Expression; name: string; args: readonly Argument[] }>
  | Node<'not' | 'negative' | 'positive', { operand: Expression }>
  | Node<'and' | 'or' | 'concat', { left: Expression; right: Expression }>
  | Node<'arithmetic', { operator: ArithmeticOperator; left: Expression; right: Expression }>
  | Node<'compare', { first: Expression; rest: readonly (readonly [Comparison, Expression])[] }>
  | Node<'conditional', { condition: Expression; then: Expression; otherwise: Expression | undefined }>;

export type Call = Node<'call', { callee: Expression; args: readonly Argument[] }>;

export type Argument =
  | { readonly kind: 'positional' | '*' | '**'; readonly value: Expression }
  | { readonly kind: 'keyword'; readonly name: string; readonly value: Expression };

export interface Filter {
  readonly name: string;
  readonly args: readonly Argument[];
  readonly at: number;
}

export type Target =
  | Node<'name', { name: string }>
  | Node<'member', { namespace: string; name: string }>
  | Node<'unpack', { targets: readonly Target[] }>;

export type Body = readonly Statement[];

export type Statement =
  | Node<'data', { text: string }>
  | Node<'output' | 'do', { value: Expression }>
  | Node<'if', { branches: readonly (readonly [Expression, Body])[]; otherwise: Body }>
  | Loop
  | Node<'break' | 'continue'>
  | Node<'set', { target: Target; value: Expression }>
  /** Renders its body through the filters: into the target of a `set`, or else into the output. */
  | Node<'capture', { target: Target | undefined; filters: readonly Filter[]; body: Body }>
  | Node<'with', { bindings: readonly (readonly [Target, Expression])[]; body: Body }>
  | Node<'call', { call: Call; caller: Callable }>
  | Node<'definition', { tag: string; callable: Callable; end: number }>;

export type Loop = Node<
  'for',
  {
    target: Target;
    items: Expression;
    condition: Expression | undefined;
    recursive: boolean;
    body: Body;
    otherwise: Body;
  }
>;

export interface Parameter {
  readonly name: string;
  readonly fallback: Expression | undefined;
}

/** A macro, or the body of a `call` block. */
export interface Callable {
  readonly name: string;
  readonly parameters: readonly Parameter[];
  /** It takes extra arguments only if it mentions `varargs` or `kwargs`, and a `call` block only if `caller`. */
  readonly mentions: ReadonlySet<string>;
  readonly body: Body;
  readonly at: number;
}
