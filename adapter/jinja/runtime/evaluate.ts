import { fail } from '../errors';
import { getAttribute, getItem } from '../library/access';
import { applyFilter } from '../library/filters';
import { GLOBALS } from '../library/globals';
import { holds, operate } from '../library/operators';
import { applyTest } from '../library/tests';
import { checkTextLength, spend } from '../limits';
import type { Argument, Call, Expression, Filter } from '../syntax/tree';
import { dictSet } from '../values/comparing';
import { callValue } from '../values/functions';
import { toText } from '../values/printing';
import { entriesOf, iterate, slice } from '../values/sequences';
import { NO_KEYWORDS, Tuple, Undefined, expectText, isTruthy } from '../values/value';
import type { Dict, Keywords, Value } from '../values/value';
import type { Scope } from './frame';

export function evaluate(node: Expression, scope: Scope): Value {
  const { frame } = scope;
  switch (node.kind) {
    case 'constant':
      return node.value;
    case 'name':
      frame.at = node.at;
      return lookUp(node.name, scope);
    case 'list':
      return node.items.map((item) => evaluate(item, scope));
    case 'tuple':
      return new Tuple(node.items.map((item) => evaluate(item, scope)));
    case 'dict': {
      const dict: Dict = new Map();
      for (const [key, item] of node.entries) dictSet(dict, evaluate(key, scope), evaluate(item, scope));
      return dict;
    }
    case 'attribute': {
      const subject = evaluate(node.subject, scope);
      frame.at = node.at;
      return getAttribute(subject, node.name, frame.environment.forgiving);
    }
    case 'item': {
      const subject = evaluate(node.subject, scope);
      const key = evaluate(node.key, scope);
      frame.at = node.at;
      return getItem(subject, key, frame.environment.forgiving);
    }
    case 'slice': {
      const subject = evaluate(node.subject, scope);
      const [start = null, stop = null, step = null] = node.bounds.map(
        (bound) => bound && evaluate(bound, scope),
      );
      frame.at = node.at;
      return slice(subject, start, stop, step);
    }
    case 'call':
      return evaluateCall(node, scope);
    case 'filter':
      return evaluateFilter(node.filter, evaluate(node.subject, scope), scope);
    case 'test': {
      const subject = evaluate(node.subject, scope);
      const [args, kwargs] = evaluateArguments(node.args, scope);
      frame.at = node.at;
      return applyTest(node.name, subject, args, kwargs);
    }
    case 'not':
      return !isTruthy(evaluate(node.operand, scope));
    case 'negative':
    case 'positive': {
      const operand = evaluate(node.operand, scope);
      frame.at = node.at;
      if (typeof operand === 'string' || Array.isArray(operand) || operand instanceof Tuple)
        fail('only a number has a sign');
      return operate('*', operand, node.kind === 'negative' ? -1 : 1);
    }
    case 'and':
    case 'or': {
      const left = evaluate(node.left, scope);
      return isTruthy(left) === (node.kind === 'or') ? left : evaluate(node.right, scope);
    }
    case 'concat': {
      const text = toText(evaluate(node.left, scope)) + toText(evaluate(node.right, scope));
      frame.at = node.at;
      checkTextLength(text.length);
      return text;
    }
    case 'arithmetic': {
      const left = evaluate(node.left, scope);
      const right = evaluate(node.right, scope);
      frame.at = node.at;
      return operate(node.operator, left, right);
    }
    case 'compare': {
      let left = evaluate(node.first, scope);
      for (const [operator, operand] of node.rest) {
        const right = evaluate(operand, scope);
        frame.at = node.at;
        if (!holds(operator, left, right)) return false;
        left = right;
      }
      return true;
    }
    case 'conditional':
      if (isTruthy(evaluate(node.condition, scope))) return evaluate(node.then, scope);
      return node.otherwise
        ? evaluate(node.otherwise, scope)
        : new Undefined("an inline 'if' was false and has no 'else'");
  }
}

function lookUp(name: string, scope: Scope): Value {
  const value = scope.get(name);
  if (value !== undefined) return value;
  return GLOBALS.get(name) ?? new Undefined(`'${name}' is undefined`, scope.frame.environment.forgiving);
}

export function evaluateCall(node: Call, scope: Scope, caller?: Value): Value {
  const callee = evaluate(node.callee, scope);
  const [args, kwargs] = evaluateArguments(node.args, scope);
  scope.frame.at = node.at;
  spend(1);
  return callValue(callee, args, caller === undefined ? kwargs : new Map(kwargs).set('caller', caller));
}

export function evaluateFilter(filter: Filter, subject: Value, scope: Scope): Value {
  const [args, kwargs] = evaluateArguments(filter.args, scope);
  scope.frame.at = filter.at;
  return applyFilter(filter.name, subject, args, kwargs, scope.frame.environment.filters);
}

function evaluateArguments(written: readonly Argument[], scope: Scope): [Value[], Keywords] {
  let args: Value[] = [];
  let kwargs: Map<string, Value> | undefined;
  for (const argument of written) {
    const value = evaluate(argument.value, scope);
    if (argument.kind === 'positional') args.push(value);
    else if (argument.kind === '*') args = [...args, ...iterate(value)];
    else {
      kwargs ??= new Map();
      for (const [key, item] of argument.kind === 'keyword'
        ? [[argument.name, value] as const]
        : entriesOf(value)) {
        const name = expectText(key, "an argument's name");
        if (kwargs.has(name)) fail(`the argument '${name}' is given twice`);
        kwargs.set(name, item);
      }
    }
  }
  return [args, kwargs ?? NO_KEYWORDS];
}
