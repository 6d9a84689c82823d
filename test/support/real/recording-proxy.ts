import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import { redact } from '../../../sandbox/session/statement-log';
import { asksForEncryption, onMessages } from '../wire';

/** The SQL of a Query or a Parse message. */
function sqlOf(bytes: Buffer) {
  const position = { Q: 0, P: 1 }[bytes.toString('latin1', 0, 1)];
  return position === undefined ? undefined : bytes.toString('utf8', 5).split('\0')[position];
}

/** Stands on loopback before the server at `url`, and keeps what the sandbox's statement log would. */
export async function startRecordingProxy(url: string, record: (sql: string) => void) {
  const { hostname, port } = new URL(url);
  const open = new Set<Socket>();
  const proxy = createServer({ noDelay: true }, (client) => {
    const server = connect({ host: hostname, port: Number(port), noDelay: true });
    open.add(client);
    client.on('error', () => undefined).on('close', () => (open.delete(client), server.end()));
    server.on('error', () => client.destroy()).pipe(client);
    onMessages(client, false, (bytes) => {
      if (asksForEncryption(bytes)) return void client.write('N');
      const sql = sqlOf(bytes);
      if (sql !== undefined) record(redact(sql));
      server.write(bytes);
    });
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  return {
    port: proxy.address().port as number,
    stop() {
      proxy.close();
      for (const client of open) client.destroy();
    },
  };
}
