import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { isDdl } from './statements';
import { onMessages } from './wire';

/** What goes wrong: the connection is cut before a statement or before its answer, or a refusal takes its place. */
export const FAULTS = ['cut before', 'cut after', '40001', '25006'] as const;

export type Fault = (typeof FAULTS)[number];

const REFUSALS = {
  40001: 'object state changed while transaction was in progress',
  25006: 'cannot write in read-only mode',
};

function message(type: string, body: string) {
  const bytes = Buffer.from(`${type}\0\0\0\0${body}`);
  bytes.writeInt32BE(bytes.length - 1, 1);
  return bytes;
}

/** A proxy on loopback, without TLS, in which the `nth` statement that writes meets a fault. After `silence`, nothing passes. */
export async function startFaultProxy(
  target: { host: string; port: number },
  fault: Fault | 'silence',
  nth: number,
) {
  const delivered: string[] = [];
  let seen = 0;
  const proxy = createServer({ noDelay: true }, (client) => {
    const server = connect({ host: target.host, port: target.port, noDelay: true });
    /** While set, the server's answer is held back, and this runs at its end. */
    let instead: (() => void) | undefined;
    for (const [one, other] of [
      [client, server],
      [server, client],
    ])
      one.on('error', () => undefined).on('close', () => other.end());

    onMessages(server, true, (bytes) => {
      if (!instead) return void client.write(bytes);
      if (bytes.toString('latin1', 0, 1) !== 'Z') return;
      instead();
      instead = undefined;
    });
    let isSilent = false;
    onMessages(client, false, (bytes) => {
      const sql = bytes.toString('latin1', 0, 1) === 'Q' ? bytes.toString('utf8', 5, bytes.length - 1) : '';
      const strikes = sql !== '' && isDdl(sql) && ++seen === nth;
      if ((isSilent ||= strikes && fault === 'silence')) return;
      if (strikes && fault === 'cut before') return void client.destroy();
      if (strikes && fault !== 'cut after') {
        const refusal = message('E', `SERROR\0C${fault}\0M${REFUSALS[fault]}\0\0`);
        instead = () => client.write(Buffer.concat([refusal, message('Z', 'I')]));
        return void server.write(message('Q', 'ROLLBACK\0'));
      }
      if (strikes) instead = () => client.destroy();
      if (sql !== '' && isDdl(sql)) delivered.push(sql);
      server.write(bytes);
    });
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  return {
    address: { host: '127.0.0.1', port: proxy.address().port, ssl: { mode: 'disable' } },
    /** The statements that write and reached the server. */
    delivered,
    hasStruck: () => seen >= nth,
    stop: () => void proxy.close(),
  };
}
