import type { Socket } from 'node:net';

/** Calls `use` with each whole message of the Postgres protocol. A client's first has no type byte. */
export function onMessages(socket: Socket, typed: boolean, use: (bytes: Buffer) => void) {
  let pending = Buffer.alloc(0);
  socket.on('data', (chunk) => {
    pending = Buffer.concat([pending, chunk]);
    for (let at = Number(typed); pending.length >= at + 4; at = Number(typed)) {
      const end = at + pending.readInt32BE(at);
      if (pending.length < end) return;
      const bytes = pending.subarray(0, end);
      [pending, typed] = [pending.subarray(end), typed || !asksForEncryption(bytes)];
      use(bytes);
    }
  });
}

/** Such a request comes before the first message, and has no type byte either. */
export const asksForEncryption = (bytes: Buffer) =>
  bytes.length === 8 && [80877103, 80877104].includes(bytes.readInt32BE(4));
