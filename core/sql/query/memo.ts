import type { KeptForms } from '../../kept-forms';

/** Remembers an answer for each text of SQL, and forgets them all when the texts add up to `capacity` characters. */
export class Memo<Answer> {
  readonly #answers = new Map<string, Answer>();
  #size = 0;

  constructor(
    private readonly capacity: number,
    private readonly compute: (sql: string) => Answer,
    /** For answers that are worth keeping between runs. */
    private readonly kept?: KeptForms<Answer>,
  ) {}

  get(sql: string): Answer {
    return this.#answers.get(sql) ?? this.#hold(sql, this.kept?.get(sql)) ?? this.set(sql, this.compute(sql));
  }

  /** For a caller that has come by the answer more cheaply. */
  set(sql: string, answer: Answer): Answer {
    this.kept?.set(sql, answer);
    this.#hold(sql, answer);
    return answer;
  }

  #hold(sql: string, answer: Answer | undefined): Answer | undefined {
    if (answer === undefined) return undefined;
    if (this.#size > this.capacity) {
      this.#answers.clear();
      this.#size = 0;
    }
    this.#answers.set(sql, answer);
    this.#size += sql.length;
    return answer;
  }
}

/** For answers that are about as large as their text: the views of a large environment, a few times over. */
export const MANY_QUERIES = 30_000_000;
