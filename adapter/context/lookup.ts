import { HostObject, Tuple, toText, unsupported } from '../jinja';
import type { Value } from '../jinja';

/** A mapping whose members are found on demand: a package's macros, or the context itself. */
export class Lookup extends HostObject {
  override readonly isMapping = true;
  override readonly unsupported = 'clear copy fromkeys pop popitem setdefault update';

  constructor(
    readonly typeName: string,
    private readonly find: (key: string) => Value | undefined,
    private readonly names = (): string[] => unsupported(`listing the names of '${typeName}'`),
  ) {
    super();
  }

  override attribute(name: string): Value | undefined {
    switch (name) {
      case 'get':
        return ([key = null, fallback = null]) => this.find(toText(key)) ?? fallback;
      case 'keys':
        return () => this.names();
      case 'values':
        return () => this.names().map((key) => this.find(key) ?? null);
      case 'items':
        return () => this.names().map((key) => new Tuple([key, this.find(key) ?? null]));
      default:
        return this.find(name);
    }
  }

  override item(key: Value): Value | undefined {
    return this.find(toText(key));
  }
}
