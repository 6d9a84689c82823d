import type { Socket } from 'node:net';
import { TLSSocket, type SecureContext } from 'node:tls';
import { FrameReader } from './frames';

const FLUSH_AT_BYTES = 1 << 16;

/** One client's socket: whole messages in, and buffered messages out. */
export class Channel {
  #socket: Socket;
  #reader: FrameReader;
  #pending: Buffer[] = [];
  #pendingBytes = 0;

  constructor(socket: Socket) {
    this.#socket = socket.setNoDelay();
    this.#reader = listenTo(socket);
  }

  get reader(): FrameReader {
    return this.#reader;
  }

  get encrypted(): boolean {
    return this.#socket instanceof TLSSocket;
  }

  encrypt(secureContext: SecureContext): void {
    this.#reader.release();
    this.#socket.write('S');
    this.#socket = new TLSSocket(this.#socket, { isServer: true, secureContext });
    this.#reader = listenTo(this.#socket);
  }

  send(message: Buffer): void {
    this.#pending.push(message);
    this.#pendingBytes += message.length;
  }

  /** Flushes when much is waiting, so that a large result goes at the pace of its reader. */
  async pace(): Promise<void> {
    if (this.#pendingBytes >= FLUSH_AT_BYTES) await this.flush();
  }

  flush(): Promise<void> {
    const bytes = this.#takePending();
    if (bytes.length === 0 || !this.#socket.writable) return Promise.resolve();
    return new Promise((resolve) => this.#socket.write(bytes, () => resolve()));
  }

  /** Sends what is waiting, and gives a client that does not hang up a moment to read it. */
  close(): void {
    const socket = this.#socket;
    if (socket.writable) socket.end(this.#takePending());
    setTimeout(() => socket.destroy(), 1000).unref();
  }

  #takePending(): Buffer {
    this.#pendingBytes = 0;
    return Buffer.concat(this.#pending.splice(0));
  }
}

function listenTo(socket: Socket): FrameReader {
  // A reset is one more way for a client to leave, and `close` follows it.
  socket.on('error', () => socket.destroy());
  return new FrameReader(socket);
}
