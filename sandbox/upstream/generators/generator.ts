import type { Column, Decoding, Option } from '../../../core/sql';
import { builtin } from '../types';
import type { Shape } from '../upstream';

/** A row that enters (1) or leaves (-1) an output. */
export type Update = readonly [output: string, row: readonly (string | number | null)[], diff: 1 | -1];

export interface GeneratorOptions {
  readonly options: readonly Option[];
  readonly decoding: Decoding;
  readonly tickMs: number;
  /** When the source reached an offset, in milliseconds since 1970. */
  readonly timeAt: (offset: number) => number;
}

/** What happens at an offset depends on nothing before it, so an export can start or resume anywhere. */
export interface LoadGenerator {
  readonly outputs: Readonly<Record<string, Shape>>;
  /** Whether it goes on after offset 0: always, never, or only when given a `TICK INTERVAL`. */
  readonly ticks: 'always' | 'never' | 'on request';
  readonly at: (offset: number, setting: GeneratorOptions) => Iterable<Update>;
}

/** Columns as `name type`, with `?` after those that may be NULL. */
export function output(columns: string, key: readonly string[] = []): Shape {
  return {
    columns: columns.split(',').map((column): Column => {
      const [name = '', type = ''] = column.replace('?', '').trim().split(' ');
      const dataType = type === 'money' ? builtin('numeric', 39, 2) : builtin(type);
      return { name, dataType, notNull: !column.includes('?') };
    }),
    keys: key.length > 0 ? [key] : [],
  };
}

/** Pseudo-random choices that are the same for the same seeds. */
export class Dice {
  #state = 0;

  constructor(...seeds: number[]) {
    for (const seed of seeds) this.#state = this.#next() ^ seed;
  }

  between(low: number, high: number): number {
    return low + (this.#next() % (high - low + 1));
  }

  pick(choices: readonly string[]): string {
    return choices[this.between(0, choices.length - 1)] ?? '';
  }

  #next(): number {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    const once = Math.imul(this.#state ^ (this.#state >>> 16), 0x85ebca6b);
    const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
    return (twice ^ (twice >>> 16)) >>> 0;
  }
}

export function timestamp(milliseconds: number): string {
  return new Date(milliseconds).toISOString();
}
