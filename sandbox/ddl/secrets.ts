import type { CreateSecret, OptionValue } from '../../core/sql';
import { fail, SqlError } from '../catalog/sql-error';
import type { Draft } from './context';
import { addItem } from './new-item';
import { claim, placeOf } from './places';
import { checkServiceAccount } from './service-accounts';

const MAX_BYTES = 512 * 1024;

export async function createSecret(draft: Draft, statement: CreateSecret): Promise<void> {
  const place = placeOf(draft, statement.name);
  if (!claim(draft, place, 'secret', statement.ifExists)) return;
  const { id } = addItem(draft, place, 'secret', {
    ...statement,
    value: { type: 'string', value: '********' },
  });
  await setSecret(draft, id, statement.value);
}

export async function setSecret(draft: Draft, id: string, value: OptionValue): Promise<void> {
  const bytes = await bytesOf(draft, value);
  if (bytes.length > MAX_BYTES) fail('secrets can not be bigger than 512KiB');
  if (!Buffer.from(bytes.toString()).equals(bytes)) fail('secret value must be valid UTF-8');
  draft.catalog.put({ kind: 'secret-value', id, base64: bytes.toString('base64') });
  for (const user of draft.catalog.dependents(id)) checkServiceAccount(draft.catalog, user);
}

async function bytesOf({ engine }: Draft, value: OptionValue): Promise<Buffer> {
  if (value.type === 'string') return parseBytea(value.value);
  if (value.type !== 'expression') return fail('AS must have type bytea');
  let hex;
  try {
    hex = (await engine.evaluate(`SELECT encode((${value.sql})::bytea, 'hex')`))[0]?.[0];
  } catch (error) {
    // The engine's message may quote the value.
    if (error instanceof SqlError)
      fail('secret value could not be evaluated as type bytea', { code: error.code });
    throw error;
  }
  return Buffer.from(hex ?? fail('secret value can not be null'), 'hex');
}

/** The server reads the literal as a `bytea`, so a backslash in it is an escape. */
function parseBytea(text: string): Buffer {
  const invalid = (): never => fail('invalid input syntax for type bytea', { code: '22P02' });
  if (text.startsWith('\\x'))
    return /^\\x([\da-f]{2})*$/i.test(text) ? Buffer.from(text.slice(2), 'hex') : invalid();
  const unescaped = Buffer.from(text)
    .toString('latin1')
    .replace(/\\(\\|[0-3][0-7]{2})?/g, (_, escape?: string) =>
      escape === '\\' ? escape : String.fromCharCode(parseInt(escape ?? invalid(), 8)),
    );
  return Buffer.from(unescaped, 'latin1');
}
