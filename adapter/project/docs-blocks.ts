import { didYouMean } from '../../core/suggest';
import { defineFunction, fail, toText } from '../jinja';
import type { Value } from '../jinja';
import { isRecord } from './config';
import type { Config } from './config';
import type { DocsBlock } from './macros';

/** The docs blocks as the properties files of one package see them. */
export class DocsBlocks {
  constructor(
    private readonly blocks: ReadonlyMap<string, DocsBlock>,
    private readonly nearest: readonly string[],
  ) {}

  /** `doc(name)` and `doc(package, name)` */
  readonly function: Value = defineFunction('doc', ['name', 'block?'], (first, second) => {
    const name = toText(second ?? first);
    const block = this.blocks.get(this.#keyOf(name, second === undefined ? undefined : toText(first)) ?? '');
    const known = (): string[] => [...this.blocks.values()].map((other) => other.name);
    return block?.text ?? fail(`there is no docs block '${name}'.${didYouMean(name, known())}`);
  });

  /** An entry with `doc_blocks` beside each description that quotes some. */
  noteUses(entry: Config): Config {
    const calls = typeof entry.description === 'string' ? [...entry.description.matchAll(DOC_CALL)] : [];
    const keys = calls.flatMap(([, pkg, name = '']) => this.#keyOf(name, pkg) ?? []);
    const nested = ['columns', 'tables', 'versions'].flatMap((key): [string, unknown][] => {
      const items: unknown = entry[key];
      return Array.isArray(items)
        ? [[key, items.map((item: unknown) => (isRecord(item) ? this.noteUses(item) : item))]]
        : [];
    });
    return {
      ...entry,
      ...Object.fromEntries(nested),
      ...(keys.length > 0 && { doc_blocks: keys.map((key) => `doc.${key}`) }),
    };
  }

  #keyOf(name: string, pkg: string | undefined): string | undefined {
    const near = (pkg === undefined ? this.nearest : [pkg])
      .map((one) => `${one}.${name}`)
      .find((key) => this.blocks.has(key));
    return (
      near ??
      (pkg === undefined ? [...this.blocks.keys()].find((key) => key.endsWith(`.${name}`)) : undefined)
    );
  }
}

const DOC_CALL = /\bdoc\(\s*(?:['"](\w+)['"]\s*,\s*)?['"](\w+)['"]\s*\)/g;
