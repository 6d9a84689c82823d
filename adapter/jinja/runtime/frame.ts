import { HeadwaterError } from '../../../core/errors';
import { TemplateError, fail } from '../errors';
import type { MacroCall, Place } from '../errors';
import { LIMITS, withBudget } from '../limits';
import type { Source } from '../syntax/source';
import type { Methods } from '../values/functions';
import type { Value } from '../values/value';

/** The names that a template is given. A Map will do. */
export interface Globals {
  get(name: string): Value | undefined;
}

/** What stays the same while a template's code runs. */
export interface Environment {
  readonly source: Source;
  readonly globals: Globals;
  /** The host's filters, which come before ours. */
  readonly filters: Methods<Value> | undefined;
  /** Whether what is undefined may be called and looked into. */
  readonly forgiving: boolean;
}

/** One render, or one call of a macro. */
export interface Frame {
  readonly environment: Environment;
  readonly macro: string | undefined;
  /** The offset of the operation under way: where an error would point. */
  at: number;
}

/** Variables of one block, in front of those of the blocks around it. */
export class Scope {
  readonly variables = new Map<string, Value>();

  constructor(
    readonly frame: Frame,
    private readonly parent?: Scope,
  ) {}

  child(): Scope {
    return new Scope(this.frame, this);
  }

  get(name: string): Value | undefined {
    const own = this.variables.get(name);
    if (own !== undefined) return own;
    return this.parent ? this.parent.get(name) : this.frame.environment.globals.get(name);
  }
}

// Rendering is synchronous, so one stack serves every template, also one that a host function renders.
const stack: Frame[] = [];

const placeOf = (frame: Frame): Place => frame.environment.source.placeAt(frame.at);

/** The place of the call that a host function is serving; nothing outside a render. */
export function currentPlace(): Place | undefined {
  const frame = stack.at(-1);
  return frame && placeOf(frame);
}

/** Runs template code, and gives what goes wrong in it a place and the macros that led there. */
export function inFrame<T>(frame: Frame, run: () => T): T {
  if (stack.length > LIMITS.callDepth) {
    fail(
      `macros call each other more than ${LIMITS.callDepth} levels deep. Look for one that calls itself without end.`,
    );
  }
  stack.push(frame);
  try {
    return withBudget(run);
  } catch (error) {
    const reason = reasonOf(error);
    throw reason === undefined
      ? error
      : new TemplateError(reason, placeOf(frame), macroCalls(), { cause: error });
  } finally {
    stack.pop();
  }
}

function reasonOf(error: unknown): string | undefined {
  if (error instanceof TemplateError) return undefined;
  if (error instanceof HeadwaterError) return error.message;
  // The limits multiply, so together they can still exhaust the stack or the longest string.
  return error instanceof RangeError ? `the template is too deep or too large (${error.message})` : undefined;
}

function macroCalls(): MacroCall[] {
  return stack
    .flatMap(({ macro }, index) => {
      const caller = stack[index - 1];
      return macro === undefined ? [] : [{ macro, calledAt: caller && placeOf(caller) }];
    })
    .reverse();
}
