import { z } from 'zod';
import type { Catalog } from '../catalog/catalog';
import { definitionOf } from '../catalog/definition';
import type { ItemEntry } from '../catalog/entries';
import { secretValue } from '../catalog/sources';
import { fail } from '../catalog/sql-error';

const TOKEN_URI = 'https://oauth2.googleapis.com/token';

const serviceAccount = z.object({ token_uri: z.string() });

/** The server reads a GCP connection's key whenever either changes, so that it never asks anyone but Google for a token. */
export function checkServiceAccount(catalog: Catalog, item: ItemEntry): void {
  const definition = definitionOf(item);
  if (definition?.type !== 'create-connection' || definition.connectionType !== 'GCP') return;
  for (const { value } of definition.options) {
    const key = value?.type === 'secret' ? secretValue(catalog, value.secret.id ?? '') : undefined;
    if (key !== undefined && tokenUriOf(key) !== TOKEN_URI) fail(`token_uri must be ${TOKEN_URI}.`);
  }
}

function tokenUriOf(key: string): string {
  let json: unknown;
  try {
    json = JSON.parse(key);
  } catch {
    fail('expected value at line 1 column 1');
  }
  const lines = key.trimEnd().split('\n');
  const end = `line ${lines.length} column ${lines.at(-1)?.length ?? 0}`;
  return serviceAccount.safeParse(json).data?.token_uri ?? fail(`missing field \`token_uri\` at ${end}`);
}
