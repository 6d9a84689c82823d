import { fail } from '../errors';
import { checkListLength, spend } from '../limits';
import { defineFunction } from '../values/functions';
import { repr } from '../values/printing';
import { updateDict } from '../values/sequences';
import { HostObject, expectInteger } from '../values/value';
import type { Dict, HostFunction, Value } from '../values/value';

/** The one kind of object whose attributes `set` may change, so that a value can outlive a loop. */
export class Namespace extends HostObject {
  readonly typeName = 'namespace';

  constructor(readonly members: Dict) {
    super();
  }

  override attribute(name: string): Value | undefined {
    return this.members.get(name);
  }

  override toString(): string {
    return `<Namespace ${repr(this.members)}>`;
  }
}

class Cycler extends HostObject {
  readonly typeName = 'cycler';
  private position = 0;

  constructor(private readonly values: readonly Value[]) {
    super();
  }

  override attribute(name: string): Value | undefined {
    const at = (position: number): Value => this.values[position % this.values.length] ?? null;
    if (name === 'current') return at(this.position);
    if (name === 'next') return () => at(this.position++);
    return name === 'reset' ? defineFunction(name, [], () => void (this.position = 0)) : undefined;
  }
}

const range = defineFunction('range', ['start', 'stop?', 'step?'], (first, second, third = 1) => {
  const bound = (value: Value): number => expectInteger(value, 'each argument of range()');
  const [start, stop] = second === undefined ? [0, bound(first)] : [bound(first), bound(second)];
  const step = bound(third) || fail('the step of range() cannot be zero');
  const length = Math.max(0, Math.ceil((stop - start) / step));
  checkListLength(length);
  spend(length);
  return Array.from({ length }, (_, index) => start + index * step);
});

const joiner = defineFunction('joiner', ['sep?'], (separator = ', ') => {
  let calls = 0;
  return () => (calls++ === 0 ? '' : separator);
});

export const GLOBALS: ReadonlyMap<string, HostFunction> = new Map<string, HostFunction>([
  ['range', range],
  ['joiner', joiner],
  ['dict', (args, kwargs) => updateDict(new Map(), args, kwargs)],
  ['namespace', (args, kwargs) => new Namespace(updateDict(new Map(), args, kwargs))],
  ['cycler', (args) => new Cycler(args)],
]);
