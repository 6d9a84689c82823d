import type { SecureContext } from 'node:tls';
import { fail } from '../catalog/sql-error';
import type { Channel } from './channel';
import type { Body } from './frames';

const PROTOCOL_3 = 3 << 16;
const CANCEL_REQUEST = 80877102;
const SSL_REQUEST = 80877103;
const GSS_REQUEST = 80877104;

export type Opening =
  | { readonly type: 'cancel'; readonly connectionId: number; readonly secret: number }
  | { readonly type: 'login'; readonly user: string; readonly settings: ReadonlyMap<string, string> };

/** Settles encryption, and reads what the client came for. */
export async function readOpening(channel: Channel, tls?: SecureContext): Promise<Opening | undefined> {
  for (;;) {
    const body = await channel.reader.startup();
    if (!body) return undefined;
    const version = body.int32();
    if (version === CANCEL_REQUEST)
      return { type: 'cancel', connectionId: body.int32(), secret: body.int32() };
    if (version === PROTOCOL_3) return readLogin(body);
    if (version !== SSL_REQUEST && version !== GSS_REQUEST) {
      fail("server does not support the client's requested protocol version", { code: '08004' });
    }
    if (version === SSL_REQUEST && tls && !channel.encrypted) {
      channel.encrypt(tls);
    } else {
      channel.send(Buffer.from('N'));
      await channel.flush();
    }
  }
}

function readLogin(body: Body): Opening {
  const parameters = new Map<string, string>();
  for (let name = body.string(); name !== ''; name = body.string()) parameters.set(name, body.string());
  const { user, options = '', ...settings } = Object.fromEntries(parameters);
  if (!user) fail('no user name was given in the startup message', { code: '28000' });
  return { type: 'login', user, settings: new Map([...Object.entries(settings), ...parseOptions(options)]) };
}

/** `--name=value` and `-c name=value`. Text that is neither stays an `options` setting, which earns a notice. */
function parseOptions(options: string): [string, string][] {
  const words = (options.match(/(?:\\.|[^ \\])+/gs) ?? []).map((word) => word.replace(/\\(.)/gs, '$1'));
  const settings: [string, string][] = [];
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const setting = word === '-c' ? words.shift() : /^(?:--|-c)(.+)/s.exec(word)?.[1];
    const [, name, value] = /^([^=]+)=(.*)$/s.exec(setting ?? '') ?? [];
    if (name === undefined || value === undefined) return [['options', options]];
    settings.push([name, value]);
  }
  return settings;
}
