import { connect } from 'node:net';

export const int32 = (value: number) => Buffer.from(new Int32Array([value]).buffer).reverse();
export const cstring = (text: string) => Buffer.from(`${text}\0`);

export function frame(type: string, ...parts: Buffer[]) {
  const body = Buffer.concat(parts);
  return Buffer.concat([Buffer.from(type, 'latin1'), int32(body.length + 4), body]);
}

export function startup(settings: Record<string, string> = {}) {
  const pairs = Object.entries({ user: 'materialize', welcome_message: 'off', ...settings }).flat();
  return frame('', int32(3 << 16), ...pairs.map(cstring), cstring(''));
}

export const query = (sql: string) => frame('Q', cstring(sql));
export const parse = (sql: string, name = '') => frame('P', cstring(name), cstring(sql), Buffer.alloc(2));
export const bind = (name = '') => frame('B', cstring(''), cstring(name), Buffer.alloc(6));
export const execute = (limit = 0) => frame('E', cstring(''), int32(limit));
export const SYNC = frame('S');
export const TERMINATE = frame('X');

/** Sends bytes, and gives every message that came back before the connection ended. */
export async function exchange(port: number, bytes: Buffer[], { hangUp = false } = {}) {
  const socket = connect(port, '127.0.0.1');
  const chunks: Buffer[] = [];
  socket.on('data', (chunk) => chunks.push(chunk)).on('error', () => undefined);
  socket[hangUp ? 'end' : 'write'](Buffer.concat(bytes));
  await new Promise((resolve) => socket.on('close', resolve));

  const messages: { type: string; text: string }[] = [];
  for (let rest = Buffer.concat(chunks); rest.length >= 5; rest = rest.subarray(1 + rest.readInt32BE(1))) {
    messages.push({
      type: rest.toString('latin1', 0, 1),
      text: rest.toString('utf8', 5, 1 + rest.readInt32BE(1)),
    });
  }
  return messages;
}

/** The messages after login. */
export async function converse(port: number, bytes: Buffer[]) {
  const messages = await exchange(port, [startup(), ...bytes, TERMINATE]);
  return messages.slice(messages.findIndex(({ type }) => type === 'Z') + 1);
}
