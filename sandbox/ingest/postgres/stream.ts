import type { Client, Connection } from 'pg';
import { quoteIdentifier, quoteString } from '../../../core/sql';
import { parseMessages, type RowChange } from './pgoutput';

/** Past this many changes that wait to be applied, the socket is paused. */
const MAX_WAITING = 20_000;
/** Well inside `wal_sender_timeout`, which would end a stream that waits for a long snapshot. */
const STATUS_INTERVAL_MS = 5000;
const POSTGRES_EPOCH_MS = Date.UTC(2000, 0, 1);

export interface Transaction {
  /** Where its commit record starts. A snapshot holds the transactions that start before its own LSN. */
  readonly lsn: bigint;
  readonly changes: readonly RowChange[];
}

/** The committed transactions of a slot, in order. The slot moves only when it is told to. */
export class ReplicationStream {
  readonly #connection: Connection & { sendCopyFromChunk(chunk: Buffer): void };
  readonly #timer = setInterval(() => this.#sendStatus(), STATUS_INTERVAL_MS);
  #transactions: Transaction[] = [];
  #waiting = 0;
  #open?: RowChange[];
  #upTo = 0n;
  #confirmed = 0n;
  #failure?: Error;

  /** `client` is a replication connection. Ending it ends the stream. */
  constructor(client: Client, slot: string, publication: string) {
    this.#connection = client.connection as Connection & { sendCopyFromChunk(chunk: Buffer): void };
    this.#connection.on('copyData', ({ chunk }: { chunk: Buffer }) => this.#receive(chunk));
    const options = `proto_version '1', publication_names ${quoteString(quoteIdentifier(publication))}`;
    client.query(
      `START_REPLICATION SLOT ${quoteIdentifier(slot)} LOGICAL 0/0 (${options})`,
      (error: Error | null) => {
        clearInterval(this.#timer);
        this.#failure = error ?? new Error('stream ended prematurely');
      },
    );
  }

  get upTo(): bigint {
    return this.#upTo;
  }

  /** What has arrived since the last call. Nothing that is still to come commits before `upTo`. */
  take(): { transactions: readonly Transaction[]; upTo: bigint } {
    if (this.#failure) throw this.#failure;
    const transactions = this.#transactions;
    this.#transactions = [];
    this.#waiting = 0;
    this.#connection.stream.resume();
    return { transactions, upTo: this.#upTo };
  }

  /** Lets the upstream forget what came before `lsn`, so call it only once that is stored. */
  confirm(lsn: bigint): void {
    this.#confirmed = lsn;
    this.#sendStatus();
  }

  #receive(chunk: Buffer): void {
    if (chunk.toString('latin1', 0, 1) === 'k') {
      const sent = chunk.readBigUInt64BE(1);
      if (!this.#open && sent > this.#upTo) this.#upTo = sent;
      if (chunk[17] === 1) this.#sendStatus();
      return;
    }
    for (const message of parseMessages(chunk.subarray(25))) {
      if (message.type === 'begin') this.#open = [];
      else if (message.type === 'commit') this.#commit(message.lsn, message.endLsn);
      else this.#open?.push(message);
    }
  }

  #commit(lsn: bigint, endLsn: bigint): void {
    const changes = this.#open ?? [];
    this.#open = undefined;
    this.#transactions.push({ lsn, changes });
    this.#upTo = endLsn;
    this.#waiting += changes.length;
    if (this.#waiting > MAX_WAITING) this.#connection.stream.pause();
  }

  #sendStatus(): void {
    const status = Buffer.alloc(34);
    status.write('r');
    // Written, flushed and applied; then the time.
    for (const offset of [1, 9, 17]) status.writeBigUInt64BE(this.#confirmed, offset);
    status.writeBigInt64BE(BigInt(Date.now() - POSTGRES_EPOCH_MS) * 1000n, 25);
    this.#connection.sendCopyFromChunk(status);
  }
}
