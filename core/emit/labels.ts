const MAX_LENGTH = 80;

/** A word that HCL, TypeScript, dbt and every file system take as it is. */
export function slug(text: string): string {
  const plain = text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  const word = (plain.match(/[a-z0-9_]+/g) ?? ['object']).join('_').slice(0, MAX_LENGTH);
  return /^\d/.test(word) ? `_${word}` : word;
}

/** Hands out names for the things of a project, each only once. */
export class Labels {
  readonly #taken: Set<string>;

  constructor(
    reserved: Iterable<string> = [],
    private readonly spell: (text: string) => string = slug,
  ) {
    this.#taken = new Set(reserved);
  }

  /** The first wish that is free, or else the last with a number. */
  take(...wishes: readonly string[]): string {
    const spelled = wishes.map((wish) => this.spell(wish));
    let label = spelled.find((wish) => !this.#taken.has(wish));
    for (let number = 2; label === undefined || this.#taken.has(label); number++)
      label = `${spelled.at(-1) ?? ''}_${number}`;
    this.#taken.add(label);
    return label;
  }
}
