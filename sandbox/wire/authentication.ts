import { createHash, createHmac, pbkdf2Sync, randomBytes, timingSafeEqual } from 'node:crypto';
import { fail } from '../catalog/sql-error';
import type { Channel } from './channel';
import { ProtocolError, type Body } from './frames';
import { ASK_FOR_PASSWORD, ASK_FOR_SCRAM, scramContinue, scramFinal } from './messages';

/** Self-managed Materialize asks for either; Materialize Cloud for a password. */
export type PasswordMethod = 'scram' | 'password';

interface Verifier {
  readonly iterations: number;
  readonly salt: string;
  readonly storedKey: Buffer;
  readonly serverKey: Buffer;
}

/** Returns once the client has shown that it knows the password behind `storedVerifier`. */
export async function authenticate(
  channel: Channel,
  storedVerifier: string,
  method: PasswordMethod,
): Promise<void> {
  const [, iterations, salt = '', storedKey = '', serverKey = ''] = storedVerifier.split(/[$:]/);
  const verifier = {
    iterations: Number(iterations),
    salt,
    storedKey: Buffer.from(storedKey, 'base64'),
    serverKey: Buffer.from(serverKey, 'base64'),
  };
  await (method === 'scram' ? exchangeScram(channel, verifier) : askForPassword(channel, verifier));
}

async function askForPassword(channel: Channel, verifier: Verifier): Promise<void> {
  const password = (await ask(channel, ASK_FOR_PASSWORD)).string().normalize('NFKC');
  const salted = pbkdf2Sync(
    password,
    Buffer.from(verifier.salt, 'base64'),
    verifier.iterations,
    32,
    'sha256',
  );
  requireKey(hmac(salted, 'Client Key'), verifier);
}

/** RFC 5802, without channel binding. */
async function exchangeScram(channel: Channel, verifier: Verifier): Promise<void> {
  const initial = await ask(channel, ASK_FOR_SCRAM);
  if (initial.string() !== 'SCRAM-SHA-256') throw new ProtocolError('unsupported SASL mechanism');
  const [, clientFirst, clientNonce] =
    /^[ny],[^,]*,(n=[^,]*,r=([^,]+).*)$/.exec(String(initial.value())) ?? [];
  if (clientFirst === undefined || clientNonce === undefined)
    throw new ProtocolError('malformed SASL message');

  const nonce = clientNonce + randomBytes(18).toString('base64');
  const serverFirst = `r=${nonce},s=${verifier.salt},i=${verifier.iterations}`;
  const final = (await ask(channel, scramContinue(serverFirst))).rest().toString();
  const [, clientFinal, echoedNonce, proof = ''] = /^(c=[^,]+,r=([^,]+).*),p=([^,]+)$/.exec(final) ?? [];
  if (clientFinal === undefined || echoedNonce !== nonce) throw new ProtocolError('malformed SASL message');

  const transcript = [clientFirst, serverFirst, clientFinal].join(',');
  const signature = hmac(verifier.storedKey, transcript);
  requireKey(
    Buffer.from(proof, 'base64').map((byte, index) => byte ^ (signature[index] ?? 0)),
    verifier,
  );
  channel.send(scramFinal(`v=${hmac(verifier.serverKey, transcript).toString('base64')}`));
}

async function ask(channel: Channel, request: Buffer): Promise<Body> {
  channel.send(request);
  await channel.flush();
  const answer = await channel.reader.next();
  return answer?.type === 'p' ? answer.body : fail('expected Password message', { code: '28000' });
}

function requireKey(clientKey: Uint8Array, { storedKey }: Verifier): void {
  const digest = createHash('sha256').update(clientKey).digest();
  if (!timingSafeEqual(digest, storedKey)) fail('invalid password', { code: '28P01' });
}

function hmac(key: Buffer, text: string): Buffer {
  return createHmac('sha256', key).update(text).digest();
}
