import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { connect as connectTls } from 'node:tls';
import type { Target } from '../core';
import { tlsAttempts } from '../core/client/tls';

interface ProxyOptions {
  /** Holds back all that a client sends, as distance does: what is sent without waiting for an answer pays once. */
  readonly delayMs?: number;
  readonly onStatement?: (sql: string) => void;
}

const SSL_REQUEST = Buffer.from([0, 0, 0, 8, 4, 210, 22, 47]);

/** Gives the same server as a target on loopback, without TLS. The proxy speaks TLS onward if the server does. */
export async function startProxy(
  target: Target,
  { delayMs = 0, onStatement }: ProxyOptions,
): Promise<Target> {
  const proxy = createServer({ noDelay: true }, (client) => {
    client.on('error', () => undefined);
    dial(target).then(
      (server) => {
        const later = (act: () => void): unknown => (delayMs > 0 ? setTimeout(act, delayMs) : act());
        server.on('error', () => client.destroy()).pipe(client);
        client
          .on('data', (bytes) => later(() => server.write(bytes)))
          .on('close', () => later(() => server.end()));
        if (onStatement) client.on('data', statementReader(onStatement));
      },
      () => client.destroy(),
    );
  });
  await once(proxy.listen(0, '127.0.0.1').unref(), 'listening');
  return {
    ...target,
    host: '127.0.0.1',
    port: (proxy.address() as AddressInfo).port,
    ssl: { mode: 'disable' },
  };
}

async function dial({ host, port, ssl }: Target): Promise<Socket> {
  const socket = connect({ host, port, noDelay: true });
  await once(socket, 'connect');
  const [tls, ...fallbacks] = tlsAttempts(ssl);
  if (!tls) return socket;
  socket.write(SSL_REQUEST);
  const [answer] = (await once(socket, 'data')) as [Buffer];
  if (answer.toString() === 'S') return connectTls({ ...tls, socket, host, servername: host });
  if (fallbacks.length > 0) return socket;
  socket.destroy();
  throw new Error('the server does not speak TLS');
}

/** Finds the simple queries among a client's messages. The first message has no type byte. */
function statementReader(onStatement: (sql: string) => void): (bytes: Buffer) => void {
  let pending = Buffer.alloc(0);
  let header = 0;
  return (bytes) => {
    pending = Buffer.concat([pending, bytes]);
    while (pending.length >= header + 4 && pending.length >= header + pending.readInt32BE(header)) {
      const end = header + pending.readInt32BE(header);
      if (header === 1 && pending.toString('latin1', 0, 1) === 'Q')
        onStatement(pending.toString('utf8', 5, end - 1));
      [pending, header] = [pending.subarray(end), 1];
    }
  };
}
