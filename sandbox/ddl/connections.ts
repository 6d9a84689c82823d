import { generateKeyPairSync } from 'node:crypto';
import type {
  AlterAction,
  ConnectionType,
  CreateConnection,
  ItemName,
  Option,
  OptionValue,
  ValidateConnection,
} from '../../core/sql';
import { definitionOf, redefined } from '../catalog/definition';
import type { ItemEntry } from '../catalog/entries';
import { resolveItem } from '../catalog/names';
import { findOption, optionFlag, optionText, textOption, withoutOptions } from '../catalog/options';
import { requireFeature } from '../catalog/parameters';
import { requireUsage } from '../catalog/privileges';
import { secretValue } from '../catalog/sources';
import { fail } from '../catalog/sql-error';
import { endpointOf } from '../upstream';
import type { Endpoint } from '../upstream';
import { checkConnectionOptions, PUBLIC_KEYS, requireAllowedOptions } from './connection-rules';
import { type Draft, SINCE } from './context';
import { addItem, bindNames, putItem } from './new-item';
import { claim, placeOf } from './places';
import { checkServiceAccount } from './service-accounts';

const FIXED_OPTIONS = ['PROGRESS TOPIC', 'PROGRESS TOPIC REPLICATION FACTOR', ...PUBLIC_KEYS];
const ROUTES = ['BROKER', 'BROKERS'];
const TUNNELS = ['AWS PRIVATELINK', 'SSH TUNNEL'];
const LATE_TO_ALTER: readonly ConnectionType[] = ['SQL SERVER', 'AWS GLUE SCHEMA REGISTRY'];
const LINKS: Partial<Record<string, readonly [ConnectionType, string]>> = {
  'SSH TUNNEL': ['SSH TUNNEL', 'an SSH'],
  'AWS PRIVATELINK': ['AWS PRIVATELINK', 'an AWS PRIVATELINK'],
  'AWS CONNECTION': ['AWS', 'an AWS'],
  'GCP CONNECTION': ['GCP', 'a GCP'],
};

export async function createConnection(draft: Draft, written: CreateConnection): Promise<void> {
  const place = placeOf(draft, written.name);
  if (!claim(draft, place, 'connection', written.ifExists)) return;
  const given = PUBLIC_KEYS.find((name) => findOption(written.options, name));
  if (given) fail(`the ${given} option cannot be explicitly specified`);
  const keys =
    written.connectionType === 'SSH TUNNEL'
      ? PUBLIC_KEYS.map((name) => textOption(name, newPublicKey()))
      : [];
  const statement = checked(draft, written, [...written.options, ...keys]);
  checkServiceAccount(draft.catalog, addItem(draft, place, 'connection', statement));
  await validate(draft, statement, written.withOptions);
}

export async function alterConnection(
  draft: Draft,
  item: ItemEntry,
  current: CreateConnection,
  { changes, withOptions }: Extract<AlterAction, { type: 'change-connection' }>,
): Promise<void> {
  if (changes.some((change) => change.type === 'rotate-keys')) {
    if (changes.length > 1) fail('cannot specify any other actions alongside ALTER CONNECTION...ROTATE KEYS');
    if (withOptions.length > 0) fail('ALTER CONNECTION...ROTATE KEYS does not support WITH (VALIDATE)');
    if (current.connectionType !== 'SSH TUNNEL') fail(`${current.name.join('.')} is not an SSH connection`);
    const [first, second] = PUBLIC_KEYS;
    const keys = [
      textOption(first, optionText(current.options, second) ?? newPublicKey()),
      textOption(second, newPublicKey()),
    ];
    draft.catalog.put(
      redefined(item, checked(draft, current, [...withoutOptions(current.options, first, second), ...keys])),
    );
    return;
  }
  const set = changes.flatMap((change) => (change.type === 'set' ? [change.option] : []));
  const dropped = changes.flatMap((change) => (change.type === 'drop' ? [change.name] : []));
  const names = [...set.map((option) => option.name), ...dropped];
  const fixed = names.find((name) => FIXED_OPTIONS.includes(name));
  if (fixed) fail(`cannot ALTER ${current.connectionType} option ${fixed}`);
  requireAllowedOptions(current.connectionType, names);
  const both = dropped.filter((name) => findOption(set, name));
  if (both.length > 0) fail(`cannot both SET and DROP/RESET options ${both.join(', ')}`);
  // Naming one of a set of exclusive options clears the others.
  const cleared = [ROUTES, TUNNELS].filter((group) => group.some((name) => names.includes(name))).flat();
  const statement = checked(draft, current, [
    ...withoutOptions(current.options, ...names, ...cleared),
    ...set,
  ]);
  if (!isCompatible(draft, current, statement))
    fail(`storage error: ${item.id} cannot be altered in the requested way`);
  const altered = redefined(item, statement);
  checkServiceAccount(draft.catalog, altered);
  putItem(draft, altered);
  await validate(draft, statement, withOptions);
}

/** A running source cannot follow its connection to another tunnel or registry. */
function isCompatible({ version }: Draft, current: CreateConnection, next: CreateConnection): boolean {
  const { connectionType } = current;
  if (connectionType === 'ICEBERG CATALOG') return false;
  if (version < SINCE.alterEveryConnection && LATE_TO_ALTER.includes(connectionType)) return false;
  const fixedIn = ({ options }: CreateConnection): string =>
    JSON.stringify([
      optionText(options, 'REGISTRY'),
      ...TUNNELS.map((name) => findOption(options, name)?.value).map(
        (value) => value?.type === 'item' && value.id,
      ),
    ]);
  return connectionType === 'KAFKA' || fixedIn(current) === fixedIn(next);
}

export async function validateConnection(draft: Draft, { connection }: ValidateConnection): Promise<void> {
  const { catalog, scope } = draft;
  const item = resolveItem(catalog, scope, connection);
  requireUsage(catalog, scope.roleId, [item]);
  const definition = definitionOf(item);
  if (definition?.type !== 'create-connection') fail(`"${item.name}" is a ${item.type} not a connection`);
  await validate(draft, definition, [{ name: 'VALIDATE' }]);
}

/** The definition of a bound name, which `complaint` completes an error about if it is of another type. */
export function connectionOf(
  { catalog }: Draft,
  name: ItemName,
  type: ConnectionType,
  complaint: (name: string) => string,
): CreateConnection {
  const definition = definitionOf(catalog.get('item', name.id ?? ''));
  const matches = definition?.type === 'create-connection' && definition.connectionType === type;
  return matches ? definition : fail(complaint(name.parts.join('.')));
}

export function endpointFor({ catalog }: Draft, connection: CreateConnection): Endpoint | undefined {
  return endpointOf(connection, (secret) => secretValue(catalog, secret.id ?? ''));
}

function checked(draft: Draft, connection: CreateConnection, written: readonly Option[]): CreateConnection {
  const options = bindNames(draft, written)
    .map(withUserAsText)
    .toSorted((a, b) => (a.name < b.name ? -1 : 1));
  const statement = { ...connection, options, withOptions: [] };
  checkConnectionOptions(statement);
  for (const { name, value } of options) if (value) checkLinks(draft, name, value);
  return statement;
}

/** The server stores `USER app` as `USER 'app'`, and leaves other bare words as they are. */
function withUserAsText(option: Option): Option {
  return option.name === 'USER' && option.value?.type === 'name'
    ? textOption('USER', option.value.parts.join('.'))
    : option;
}

function checkLinks(draft: Draft, option: string, value: OptionValue): void {
  const link = LINKS[option];
  if (value.type === 'list') for (const element of value.values) checkLinks(draft, option, element);
  if (value.type === 'broker' && value.matching)
    requireFeature(draft.catalog, 'enable_kafka_broker_matching_rules');
  if (value.type === 'broker' && value.tunnel)
    checkLinks(draft, value.tunnel.through, value.tunnel.connection);
  if (value.type === 'item' && link)
    connectionOf(draft, value, link[0], (name) => `${name} is not ${link[1]} connection`);
  if (value.type === 'secret' && draft.catalog.get('item', value.secret.id ?? '').type !== 'secret') {
    fail(`${value.secret.parts.join('.')} is not a secret`);
  }
}

async function validate(
  draft: Draft,
  connection: CreateConnection,
  withOptions: readonly Option[],
): Promise<void> {
  const asked = optionFlag(withOptions, 'VALIDATE');
  if (asked !== undefined) requireFeature(draft.catalog, 'enable_connection_validation_syntax');
  const endpoint = asked === false ? undefined : endpointFor(draft, connection);
  if (endpoint) await draft.upstreams.validate(endpoint);
}

/** In OpenSSH's format. The sandbox opens no tunnel, so the private half is not kept. */
function newPublicKey(): string {
  const key = generateKeyPairSync('ed25519').publicKey.export({ format: 'der', type: 'spki' }).subarray(-32);
  const blob = Buffer.concat([Buffer.from('\0\0\0\x0bssh-ed25519\0\0\0\x20'), key]);
  return `ssh-ed25519 ${blob.toString('base64')} materialize`;
}
