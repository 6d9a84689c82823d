import type { Socket } from 'node:net';
import { SqlError } from '../catalog/sql-error';

const MAX_MESSAGE_BYTES = 2 << 20;
/** Until a client has logged in it may send this little. */
const MAX_STARTUP_BYTES = 10_000;
const UTF8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/** Input after which the next message cannot be found, so the connection ends. */
export class ProtocolError extends SqlError {
  constructor(message: string) {
    super(message, { code: '08P01' });
  }
}

export function decodeText(bytes: Uint8Array): string {
  try {
    return UTF8.decode(bytes);
  } catch {
    throw new SqlError('invalid byte sequence for encoding "UTF8"', { code: '22021' });
  }
}

/** The content of one message, read from front to back. */
export class Body {
  #offset = 0;

  constructor(private readonly content: Buffer) {}

  bytes(length: number): Buffer {
    if (length < 0 || this.#offset + length > this.content.length) {
      throw new ProtocolError('message is shorter than its content');
    }
    return this.content.subarray(this.#offset, (this.#offset += length));
  }

  rest(): Buffer {
    return this.bytes(this.content.length - this.#offset);
  }

  character(): string {
    return this.bytes(1).toString('latin1');
  }

  uint16(): number {
    return this.bytes(2).readUInt16BE();
  }

  int32(): number {
    return this.bytes(4).readInt32BE();
  }

  string(): string {
    const end = this.content.indexOf(0, this.#offset);
    if (end < 0) throw new ProtocolError('string in message is not terminated');
    return decodeText(this.bytes(end + 1 - this.#offset).subarray(0, -1));
  }

  /** A length, then that many bytes; the length -1 is NULL. */
  value(): Buffer | null {
    const length = this.int32();
    return length === -1 ? null : this.bytes(length);
  }

  /** A count, then that many elements. */
  list<Element>(read: () => Element): Element[] {
    return Array.from({ length: this.uint16() }, read);
  }
}

export interface Frame {
  readonly type: string;
  readonly body: Body;
}

/** Cuts a socket's bytes into messages. Its methods give nothing once the client has gone. */
export class FrameReader {
  #chunks: Buffer[] = [];
  #length = 0;
  #ended = false;
  #wake?: () => void;

  constructor(private readonly socket: Socket) {
    socket.on('data', this.#onData);
    socket.on('close', () => {
      this.#ended = true;
      this.#wake?.();
    });
  }

  /** The first message of a connection, which has no type. */
  startup(): Promise<Body | undefined> {
    return this.#body(MAX_STARTUP_BYTES);
  }

  async next(): Promise<Frame | undefined> {
    const type = await this.#take(1);
    const body = type && (await this.#body(MAX_MESSAGE_BYTES));
    return body && { type: type.toString('latin1'), body };
  }

  /** Hands the socket over to TLS. Bytes sent ahead of the handshake could pass for encrypted ones. */
  release(): void {
    if (this.#length > 0) throw new ProtocolError('received unencrypted data after SSL request');
    this.socket.off('data', this.#onData).pause();
  }

  readonly #onData = (chunk: Buffer): void => {
    this.#chunks.push(chunk);
    this.#length += chunk.length;
    if (this.#length > 2 * MAX_MESSAGE_BYTES) this.socket.pause();
    this.#wake?.();
  };

  async #body(limit: number): Promise<Body | undefined> {
    const header = await this.#take(4);
    if (!header) return undefined;
    const length = header.readInt32BE() - 4;
    if (length < 0) throw new ProtocolError('invalid frame length');
    if (length > limit) throw new ProtocolError(`frame size too big: ${length} bytes, at most ${limit}`);
    const content = await this.#take(length);
    return content && new Body(content);
  }

  async #take(length: number): Promise<Buffer | undefined> {
    while (this.#length < length) {
      if (this.#ended) return undefined;
      this.socket.resume();
      await new Promise<void>((resolve) => (this.#wake = resolve));
    }
    const [first = Buffer.alloc(0)] = this.#chunks;
    const all = this.#chunks.length > 1 ? Buffer.concat(this.#chunks) : first;
    this.#length -= length;
    this.#chunks = this.#length > 0 ? [all.subarray(length)] : [];
    return all.subarray(0, length);
  }
}
