import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';

/**
 * A proxy on loopback, without TLS, that fails at the first message that matches. With `silence` it passes nothing
 * more on that connection, and with `blackout` on any. With `reset` only the client hears that the connection is gone.
 */
export async function startSilentProxy(
  target: { host: string; port: number },
  trigger: RegExp,
  fault: 'silence' | 'blackout' | 'reset',
) {
  const sockets: Socket[] = [];
  let hasStruck = false;
  const proxy = createServer({ noDelay: true, allowHalfOpen: true }, (client) => {
    const server = connect({ host: target.host, port: target.port, noDelay: true });
    let isCut = false;
    const passes = () => !isCut && !(hasStruck && fault === 'blackout');
    client.on('data', (bytes) => {
      if (hasStruck || !trigger.test(bytes.toString())) return;
      hasStruck = isCut = true;
      if (fault === 'reset') client.resetAndDestroy();
    });
    for (const [from, to] of [
      [client, server],
      [server, client],
    ]) {
      sockets.push(from);
      from.on('error', () => undefined).on('data', (bytes) => passes() && to.write(bytes));
      from.on('end', () => passes() && to.end()).on('close', () => passes() && to.end());
    }
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  return {
    address: { host: '127.0.0.1', port: proxy.address().port, ssl: { mode: 'disable' } },
    hasStruck: () => hasStruck,
    stop() {
      proxy.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
