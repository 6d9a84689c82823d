import {
  closeSync,
  fdatasyncSync,
  fstatSync,
  ftruncateSync,
  openSync,
  readSync,
  writeFileSync,
} from 'node:fs';
import { decodeRecord, encodeRecord, FORMAT, StoreError, upgrade } from './records';
import type { Commit, LogRecord, Opening } from './records';

const NEWLINE = 0x0a;

/**
 * The log on disk. Writers only append, and whoever opened it last is its writer: a commit from an earlier
 * one may still reach the file, but every reader passes over it. That is the whole of fencing.
 */
export class LogFile {
  readonly #path: string;
  readonly #reading: number;
  #appending?: number;
  #offset = 0;
  #lines = 0;
  #position = 0;
  #opening?: Opening;

  constructor(path: string) {
    this.#path = path;
    this.#reading = openSync(path, 'r');
  }

  /** The latest one that has been read. */
  get opening(): Opening | undefined {
    return this.#opening;
  }

  /** The bytes after the last whole record that was read: a write under way, or a torn one. */
  get unread(): number {
    return fstatSync(this.#reading).size - this.#offset;
  }

  /** The commits that count, among the records not read before. */
  *read(): Generator<Commit> {
    let bytes = Buffer.alloc(Math.max(this.unread, 0));
    bytes = bytes.subarray(0, readSync(this.#reading, bytes, 0, bytes.length, this.#offset));
    for (let end = bytes.indexOf(NEWLINE); end >= 0; end = bytes.indexOf(NEWLINE)) {
      const line = bytes.subarray(0, end);
      bytes = bytes.subarray(end + 1);
      // A power cut can leave the end of a write on disk, and zeros where its start should be.
      if (bytes.length === 0 && line.includes(0)) return;
      const commit = this.#admit(
        decodeRecord(line.toString()) ?? this.#damaged('does not match its checksum'),
      );
      this.#offset += end + 1;
      this.#lines += 1;
      if (commit) yield commit;
    }
  }

  append(record: LogRecord): void {
    const file = this.#forAppending();
    const before = fstatSync(file).size;
    try {
      writeFileSync(file, encodeRecord(record));
    } catch (error) {
      // On a full disk, half a record would spoil the next one.
      ftruncateSync(file, before);
      throw error;
    }
    fdatasyncSync(file);
  }

  discardUnread(): void {
    ftruncateSync(this.#forAppending(), this.#offset);
  }

  close(): void {
    closeSync(this.#reading);
    if (this.#appending !== undefined) closeSync(this.#appending);
  }

  #forAppending(): number {
    return (this.#appending ??= openSync(this.#path, 'a'));
  }

  #admit(record: LogRecord): Commit | undefined {
    if (record.type === 'open') {
      if (record.format > FORMAT) {
        throw new StoreError(
          `${this.#path} has format ${record.format}, and this headwater reads up to ${FORMAT}. ` +
            'Upgrade headwater, or use another folder. Nothing was changed.',
        );
      }
      this.#opening = record;
      return undefined;
    }
    if (!this.#opening) this.#damaged('comes before any writer');
    if (record.writer !== this.#opening.writer) return undefined;
    if (record.position !== this.#position + 1) this.#damaged(`should be transaction ${this.#position + 1}`);
    this.#position = record.position;
    return upgrade(record, this.#opening.format);
  }

  #damaged(problem: string): never {
    throw new StoreError(
      `${this.#path} is damaged: line ${this.#lines + 1} ${problem}. ` +
        'Restore the folder from a copy, or delete it to start empty. Nothing was changed.',
    );
  }
}
