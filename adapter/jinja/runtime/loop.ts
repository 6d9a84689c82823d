import { fail } from '../errors';
import { equals } from '../values/comparing';
import { HostObject, Tuple, Undefined } from '../values/value';
import type { Value } from '../values/value';

/** The `loop` variable. */
export class LoopState extends HostObject {
  readonly typeName = 'loop';
  index = 0;
  private lastSeen: Value = null;

  constructor(
    private readonly values: readonly Value[],
    private readonly depth: number,
    private readonly recurse: ((items: Value) => string) | undefined,
  ) {
    super();
  }

  override call([items = null]: readonly Value[]): Value {
    return this.recurse ? this.recurse(items) : fail("only a loop marked 'recursive' can be called");
  }

  override attribute(name: string): Value | undefined {
    const { index, values } = this;
    switch (name) {
      case 'index':
        return index + 1;
      case 'index0':
        return index;
      case 'revindex':
        return values.length - index;
      case 'revindex0':
        return values.length - index - 1;
      case 'first':
        return index === 0;
      case 'last':
        return index === values.length - 1;
      case 'length':
        return values.length;
      case 'depth':
        return this.depth + 1;
      case 'depth0':
        return this.depth;
      case 'previtem':
        return index > 0 ? values[index - 1] : new Undefined('there is no previous item');
      case 'nextitem':
        return index + 1 < values.length ? values[index + 1] : new Undefined('there is no next item');
      case 'cycle':
        return (args) =>
          args.length > 0 ? (args[index % args.length] ?? null) : fail('cycle() needs items');
      case 'changed':
        return (args) => this.changed(new Tuple(args));
      default:
        return undefined;
    }
  }

  private changed(seen: Tuple): boolean {
    const differs = !equals(seen, this.lastSeen);
    this.lastSeen = seen;
    return differs;
  }
}
