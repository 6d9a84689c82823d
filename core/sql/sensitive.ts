const REDACTED = '<sensitive>';

/** Text that must reach the server and nothing else: printing, logging or serializing it shows a placeholder. */
export class Sensitive {
  readonly #text: string;

  constructor(text: string) {
    this.#text = text;
  }

  reveal(): string {
    return this.#text;
  }

  toString(): string {
    return REDACTED;
  }

  toJSON(): string {
    return REDACTED;
  }
}
