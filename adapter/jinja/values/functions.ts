import { fail } from '../errors';
import { HostObject, NO_KEYWORDS, Undefined, refuse, typeName } from './value';
import type { HostFunction, Keywords, Value } from './value';

/** One value for each parameter. An optional one, written `name?`, is `undefined` when left out. */
export type Bound<Names extends readonly string[]> = {
  -readonly [Index in keyof Names]: Names[Index] extends `${string}?` ? Value | undefined : Value;
};

/** Matches a call's positional and keyword arguments to parameters, as Python does. */
export function bindArguments<const Names extends readonly string[]>(
  name: string,
  parameters: Names,
  args: readonly Value[],
  kwargs: Keywords,
): Bound<Names> {
  if (args.length > parameters.length) {
    fail(`${name}() takes at most ${parameters.length} argument(s), but got ${args.length}`);
  }
  const bound: (Value | undefined)[] = [...args];
  for (const [keyword, value] of kwargs) {
    const index = parameters.findIndex((parameter) => parameter === keyword || parameter === `${keyword}?`);
    if (index < 0) fail(`${name}() has no argument '${keyword}'`);
    if (index < args.length) fail(`${name}() got two values for '${keyword}'`);
    bound[index] = value;
  }
  const missing = parameters.find(
    (parameter, index) => bound[index] === undefined && !parameter.endsWith('?'),
  );
  if (missing !== undefined) fail(`${name}() needs the argument '${missing}'`);
  return bound as Bound<Names>;
}

/** A function for templates, with named parameters. A body that returns nothing gives None. */
export function defineFunction<const Names extends readonly string[]>(
  name: string,
  parameters: Names,
  body: (...values: Bound<Names>) => Value | undefined,
): HostFunction {
  return (args, kwargs) => body(...bindArguments(name, parameters, args, kwargs)) ?? null;
}

/** A method or a filter: a function of one subject, kept in a table under its name. */
export type Method<Self> = (self: Self, args: readonly Value[], kwargs: Keywords, name: string) => Value;

export function method<Self, const Names extends readonly string[]>(
  parameters: Names,
  body: (self: Self, ...values: Bound<Names>) => Value,
): Method<Self> {
  return (self, args, kwargs, name) => body(self, ...bindArguments(name, parameters, args, kwargs));
}

export type Methods<Self> = ReadonlyMap<string, Method<Self>>;

/** A Map, so that no name can reach `Object.prototype`. */
export function methodTable<Self>(methods: Record<string, Method<Self>>): Methods<Self> {
  return new Map(Object.entries(methods));
}

export function boundMethod<Self>(
  methods: Methods<Self>,
  self: Self,
  name: string,
): HostFunction | undefined {
  const found = methods.get(name);
  return found && ((args, kwargs) => found(self, args, kwargs, name));
}

export function isCallable(value: Value): boolean {
  return typeof value === 'function' || (value instanceof HostObject && value.call !== undefined);
}

export function callValue(callee: Value, args: readonly Value[], kwargs: Keywords = NO_KEYWORDS): Value {
  if (typeof callee === 'function') return callee(args, kwargs);
  if (callee instanceof HostObject && callee.call) return callee.call(args, kwargs);
  if (callee instanceof Undefined && callee.forgiving) return callee;
  return refuse(callee, `a value of type ${typeName(callee)} cannot be called`);
}

class Members extends HostObject {
  constructor(
    readonly typeName: string,
    private readonly members: ReadonlyMap<string, Value>,
    call: HostFunction | undefined,
    override readonly unsupported: string,
  ) {
    super();
    if (call) this.call = call;
  }

  override attribute(name: string): Value | undefined {
    return this.members.get(name);
  }
}

/** A read-only object with these members, like a Python module. With `call`, like a class. */
export function namespaceOf(
  name: string,
  members: Record<string, Value>,
  { call, unsupported = '' }: { call?: HostFunction; unsupported?: string } = {},
): HostObject {
  return new Members(name, new Map(Object.entries(members)), call, unsupported);
}
