// What a run has parsed or rendered is kept in a file for the next. The file is never the truth: each answer is under a
// key that holds all that it depends on, and a file that is damaged, or from another build, counts as empty.
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

type Answers = Map<string, unknown>;

interface Store {
  readonly file: string;
  readonly build: string;
  /** What the file has and this run has not asked for. It is read at the first question. */
  unused?: Answers;
  readonly used: Answers;
  hasNew: boolean;
}

/** Answers that went unused stay, for a run with another selection, until they outnumber the others by so much. */
const SPARE_ANSWERS = 20_000;

let store: Store | undefined;

/** Until this is called, nothing is kept. `build` changes with our own code. */
export function openKeptForms(file: string, build: string): void {
  store = { file, build, used: new Map(), hasNew: false };
}

/** The file is replaced whole, so of two runs that share it the later one wins. Throws if it cannot be written. */
export function closeKeptForms(): void {
  const closing = store;
  store = undefined;
  if (!closing?.hasNew) return;
  const { file, build, used, unused = new Map<string, unknown>() } = closing;
  const spare = [...unused].slice(0, used.size + SPARE_ANSWERS);
  const body = Buffer.from(JSON.stringify([...used, ...spare]));
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const partial = `${file}.${process.pid}`;
  writeFileSync(partial, checksum(build, body), { mode: 0o600 });
  writeFileSync(partial, body, { flag: 'a' });
  renameSync(partial, file);
}

/** Answers of one kind. Each must be plain JSON that is never changed, and must hold no secret. */
export class KeptForms<Answer> {
  constructor(private readonly kind: string) {}

  get isOpen(): boolean {
    return store !== undefined;
  }

  get(key: string): Answer | undefined {
    if (!store) return undefined;
    const whole = `${this.kind} ${key}`;
    const answer = (store.unused ??= load(store)).get(whole);
    if (answer === undefined) return store.used.get(whole) as Answer | undefined;
    store.unused.delete(whole);
    store.used.set(whole, answer);
    return answer as Answer;
  }

  set(key: string, answer: Answer): Answer {
    if (store && this.get(key) === undefined) {
      store.used.set(`${this.kind} ${key}`, answer);
      store.hasNew = true;
    }
    return answer;
  }

  remember(key: string, compute: () => Answer): Answer {
    return this.get(key) ?? this.set(key, compute());
  }
}

const CHECKSUM_LENGTH = 64;

function checksum(build: string, body: Buffer): string {
  return createHash('sha256').update(build).update(body).digest('hex');
}

function load({ file, build }: Store): Answers {
  let bytes: Buffer;
  try {
    bytes = readFileSync(file);
  } catch {
    return new Map();
  }
  const body = bytes.subarray(CHECKSUM_LENGTH);
  if (bytes.toString('latin1', 0, CHECKSUM_LENGTH) !== checksum(build, body)) return new Map();
  return new Map(JSON.parse(body.toString()) as [string, unknown][]);
}
