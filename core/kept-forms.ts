// What a run has parsed or rendered is kept in a file for the next. The file is never the truth: each answer is under a
// key that holds all that it depends on, and a file that is damaged, or from another build, counts as empty.
//
// The file has a line for each answer, which is the digest of its key and then its JSON, and ends with a checksum.
// An answer stays as bytes until it is asked for, so a large project's forms take little room.
import { createHash, hash } from 'node:crypto';
import { appendFileSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

const DIGEST_LENGTH = 22;
const CHECKSUM_LENGTH = 64;
const NEWLINE = 10;
const LINES_PER_WRITE = 5000;

/** Answers that a run did not ask for stay, for a run with another selection. Past this many, the oldest go. */
const SPARE_ANSWERS = 20_000;

class Store {
  readonly #loaded: Buffer;
  /** By digest, oldest first: where the JSON starts in the file, or for a new answer the JSON itself. */
  readonly #answers = new Map<string, number | string>();
  #questions = 0;
  #hasNew = false;

  constructor(
    private readonly file: string,
    private readonly build: string,
  ) {
    const lines = (this.#loaded = this.#read());
    for (let at = 0; at < lines.length; at = lines.indexOf(NEWLINE, at) + 1)
      this.#answers.set(lines.toString('latin1', at, at + DIGEST_LENGTH), at + DIGEST_LENGTH);
  }

  get(digest: string): unknown {
    this.#questions++;
    const found = this.#answers.get(digest);
    return found === undefined ? undefined : JSON.parse(this.#jsonOf(found));
  }

  set(digest: string, answer: unknown): void {
    this.#questions++;
    if (this.#answers.has(digest)) return;
    this.#answers.set(digest, JSON.stringify(answer));
    this.#hasNew = true;
  }

  /** The file is replaced whole, so of two runs that share it the later one wins. */
  save(): void {
    if (!this.#hasNew) return;
    const answers = [...this.#answers].slice(-(2 * this.#questions + SPARE_ANSWERS));
    const [partial, checksum] = [`${this.file}.${process.pid}`, createHash('sha256').update(this.build)];
    mkdirSync(dirname(partial), { recursive: true, mode: 0o700 });
    writeFileSync(partial, '', { mode: 0o600 });
    while (answers.length > 0) {
      const lines = answers
        .splice(0, LINES_PER_WRITE)
        .map(([digest, found]) => `${digest}${this.#jsonOf(found)}\n`);
      const bytes = Buffer.from(lines.join(''));
      checksum.update(bytes);
      appendFileSync(partial, bytes);
    }
    appendFileSync(partial, checksum.digest('hex'));
    renameSync(partial, this.file);
  }

  #jsonOf(found: number | string): string {
    return typeof found === 'string'
      ? found
      : this.#loaded.toString('utf8', found, this.#loaded.indexOf(NEWLINE, found));
  }

  #read(): Buffer {
    try {
      const bytes = readFileSync(this.file);
      const lines = bytes.subarray(0, -CHECKSUM_LENGTH);
      const checksum = createHash('sha256').update(this.build).update(lines).digest('hex');
      if (bytes.toString('latin1', lines.length) === checksum) return lines;
    } catch {
      // There is none yet, or it is not ours to read.
    }
    return Buffer.alloc(0);
  }
}

let opened: { readonly file: string; readonly build: string; store?: Store } | undefined;

/** Until this is called, nothing is kept. `build` changes with our own code. The file is read at the first question. */
export function openKeptForms(file: string, build: string): void {
  opened = { file, build };
}

/** Throws if the file cannot be written. */
export function closeKeptForms(): void {
  const store = opened?.store;
  opened = undefined;
  store?.save();
}

function currentStore(): Store | undefined {
  return opened && (opened.store ??= new Store(opened.file, opened.build));
}

/** Answers of one kind. Each must be plain JSON, and must hold no secret. Of a key, only its digest is written down. */
export class KeptForms<Answer> {
  constructor(private readonly kind: string) {}

  get isOpen(): boolean {
    return opened !== undefined;
  }

  get(key: string): Answer | undefined {
    return currentStore()?.get(this.#digestOf(key)) as Answer | undefined;
  }

  set(key: string, answer: Answer): Answer {
    currentStore()?.set(this.#digestOf(key), answer);
    return answer;
  }

  remember(key: string, compute: () => Answer): Answer {
    return this.get(key) ?? this.set(key, compute());
  }

  #digestOf(key: string): string {
    return hash('sha256', `${this.kind} ${key}`, 'base64').slice(0, DIGEST_LENGTH);
  }
}
