import { fail } from '../errors';
import { Namespace } from '../library/globals';
import { checkTextLength, spend } from '../limits';
import type { Body, Callable, Loop, Statement, Target } from '../syntax/tree';
import { defineFunction } from '../values/functions';
import { toText } from '../values/printing';
import { iterate } from '../values/sequences';
import { HostObject, Tuple, Undefined, isTruthy } from '../values/value';
import type { Keywords, Value } from '../values/value';
import { evaluate, evaluateCall, evaluateFilter } from './evaluate';
import { Scope, inFrame } from './frame';
import { LoopState } from './loop';

export class Output {
  text = '';
  private writes = 0;
  private last: Value = '';

  write(value: Value): void {
    this.text += toText(value);
    checkTextLength(this.text.length);
    this.writes++;
    this.last = value;
  }

  /** The value itself if only one was written, and otherwise the text. */
  get value(): Value {
    return this.writes === 1 ? this.last : this.text;
  }
}

type Jump = 'break' | 'continue' | undefined;

export function execute(body: Body, scope: Scope, output: Output): Jump {
  spend(body.length);
  for (const statement of body) {
    scope.frame.at = statement.at;
    const jump = executeStatement(statement, scope, output);
    if (jump) return jump;
  }
  return undefined;
}

function executeStatement(node: Statement, scope: Scope, output: Output): Jump {
  switch (node.kind) {
    case 'data':
      output.write(node.text);
      break;
    case 'output':
      output.write(evaluate(node.value, scope));
      break;
    case 'do':
      evaluate(node.value, scope);
      break;
    case 'if': {
      const taken = node.branches.find(([condition]) => isTruthy(evaluate(condition, scope)));
      return execute(taken?.[1] ?? node.otherwise, scope, output);
    }
    case 'for':
      return executeLoop(node, evaluate(node.items, scope), scope, output, 0);
    case 'break':
    case 'continue':
      return node.kind;
    case 'set':
      assign(node.target, evaluate(node.value, scope), scope);
      break;
    case 'capture': {
      const captured = new Output();
      const jump = execute(node.body, scope.child(), captured);
      if (jump) return jump;
      const value = node.filters.reduce<Value>(
        (text, filter) => evaluateFilter(filter, text, scope),
        captured.text,
      );
      if (node.target) assign(node.target, value, scope);
      else output.write(value);
      break;
    }
    case 'with': {
      const inner = scope.child();
      for (const [target, value] of node.bindings) assign(target, evaluate(value, scope), inner);
      return execute(node.body, inner, output);
    }
    case 'call':
      output.write(evaluateCall(node.call, scope, new Macro(node.caller, scope)));
      break;
    case 'definition':
      if (node.tag === 'macro') scope.variables.set(node.callable.name, new Macro(node.callable, scope));
  }
  return undefined;
}

function executeLoop(node: Loop, subject: Value, scope: Scope, output: Output, depth: number): Jump {
  const { condition, target } = node;
  const scopeFor = (item: Value): Scope => {
    const inner = scope.child();
    assign(target, item, inner);
    return inner;
  };
  const recurse = (children: Value): string =>
    inFrame({ ...scope.frame, macro: undefined }, () => {
      const nested = new Output();
      executeLoop(node, children, scope, nested, depth + 1);
      return nested.text;
    });
  scope.frame.at = node.items.at;
  const all = iterate(subject);
  const items = condition ? all.filter((item) => isTruthy(evaluate(condition, scopeFor(item)))) : all;
  if (items.length === 0) return execute(node.otherwise, scope.child(), output);
  // As in Python, the loop sees what its body appends to the list.
  for (
    const loop = new LoopState(items, depth, node.recursive ? recurse : undefined);
    loop.index < items.length;
    loop.index++
  ) {
    const inner = scopeFor(items[loop.index] ?? null);
    inner.variables.set('loop', loop);
    if (execute(node.body, inner, output) === 'break') break;
  }
  return undefined;
}

function assign(target: Target, value: Value, scope: Scope): void {
  if (target.kind === 'name') {
    scope.variables.set(target.name, value);
    return;
  }
  scope.frame.at = target.at;
  if (target.kind === 'member') {
    const namespace = scope.get(target.namespace);
    if (!(namespace instanceof Namespace))
      fail(`'${target.namespace}' is not a namespace(), so its attributes cannot be set`);
    namespace.members.set(target.name, value);
    return;
  }
  const items = iterate(value);
  if (items.length !== target.targets.length) {
    fail(`expected ${target.targets.length} values to unpack, but got ${items.length}`);
  }
  target.targets.forEach((inner, index) => assign(inner, items[index] ?? null, scope));
}

/** Carries a value from `return()` to the macro around it. There is only one, since a stack trace is slow to make. */
const returning = Object.assign(new Error('return() was called outside a macro'), { value: null as Value });
let runningMacros = 0;

/** Ends the nearest macro, whose result is then the argument and not its text. */
export const RETURN = defineFunction('return', ['data'], (value) => {
  if (runningMacros === 0) fail(returning.message);
  spend(40);
  returning.value = value;
  throw returning;
});

export class Macro extends HostObject {
  readonly typeName = 'macro';

  constructor(
    private readonly callable: Callable,
    private readonly closure: Scope,
  ) {
    super();
  }

  override attribute(name: string): Value | undefined {
    if (name === 'arguments') return new Tuple(this.callable.parameters.map((parameter) => parameter.name));
    return name === 'name' ? this.callable.name : undefined;
  }

  override toString(): string {
    return `<Macro '${this.callable.name}'>`;
  }

  override call(args: readonly Value[], kwargs: Keywords): Value {
    // The body of a `call` block has no result of its own to return.
    if (this.callable.name === 'caller') return this.render(args, kwargs);
    runningMacros++;
    try {
      return this.render(args, kwargs);
    } catch (error) {
      if (error === returning) return returning.value;
      throw error;
    } finally {
      runningMacros--;
    }
  }

  private render(args: readonly Value[], kwargs: Keywords): string {
    const { name, parameters, body, at } = this.callable;
    const { environment } = this.closure.frame;
    const scope = new Scope({ environment, macro: name, at }, this.closure);
    spend(5);
    this.bind(scope.variables, args, kwargs);
    return inFrame(scope.frame, () => {
      for (const { name, fallback } of parameters) {
        if (scope.variables.has(name)) continue;
        const missing = `the argument '${name}' was not given`;
        scope.variables.set(
          name,
          fallback ? evaluate(fallback, scope) : new Undefined(missing, environment.forgiving),
        );
      }
      const output = new Output();
      execute(body, scope, output);
      return output.text;
    });
  }

  private bind(variables: Map<string, Value>, args: readonly Value[], kwargs: Keywords): void {
    const { name, parameters, mentions } = this.callable;
    const isSpecial = (special: string): boolean =>
      mentions.has(special) && !parameters.some((parameter) => parameter.name === special);
    const extra = new Map(kwargs);
    parameters.forEach((parameter, index) => {
      const value = index < args.length ? args[index] : extra.get(parameter.name);
      if (index >= args.length) extra.delete(parameter.name);
      if (value !== undefined) variables.set(parameter.name, value);
    });
    if (isSpecial('caller')) {
      variables.set(
        'caller',
        extra.get('caller') ?? new Undefined(`macro '${name}' was not called from a 'call' block`),
      );
      extra.delete('caller');
    }
    if (isSpecial('varargs')) variables.set('varargs', new Tuple(args.slice(parameters.length)));
    else if (args.length > parameters.length) {
      fail(`macro '${name}' takes at most ${parameters.length} argument(s), but got ${args.length}`);
    }
    const [unknown] = extra.keys();
    if (isSpecial('kwargs')) variables.set('kwargs', extra);
    else if (unknown !== undefined) {
      fail(
        `macro '${name}' ${variables.has(unknown) ? 'got two values for' : 'has no argument'} '${unknown}'`,
      );
    }
  }
}
