/** Runs work one piece at a time, in the order in which it came. */
export class Mutex {
  readonly #waiting = new Set<() => void>();
  #held = false;

  get contended(): boolean {
    return this.#waiting.size > 0;
  }

  /** `signal` gives up the wait; it does not stop work that has begun. */
  async run<T>(work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    signal?.throwIfAborted();
    if (this.#held) await this.#turn(signal);
    this.#held = true;
    try {
      return await work();
    } finally {
      const [next] = this.#waiting;
      if (next) next();
      else this.#held = false;
    }
  }

  #turn(signal?: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        this.#waiting.delete(leave);
        signal?.removeEventListener('abort', leave);
        if (signal?.aborted) reject(signal.reason as Error);
        else resolve();
      };
      this.#waiting.add(leave);
      signal?.addEventListener('abort', leave);
    });
  }
}
